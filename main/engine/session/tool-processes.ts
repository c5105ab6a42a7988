import type { ProcessAccess } from '../../core/tools';
import { createProcessAccess } from '../../platform/processes/access';
import type { Supervision } from '../../platform/sandbox/confiner';
import { withoutKeys } from '../../platform/secrets/known-keys';
import type { ToolHost } from './tool-host';

/** The processes of one call or job: without keys, and its shell commands inside the sandbox. */
export function toolProcesses(
  host: ToolHost,
  callId: string,
  signal: AbortSignal,
  job?: Supervision['job'] & { id: number },
): ProcessAccess {
  const { cwd, sandbox, configuration, environment } = host.workspace;
  const asker = { session: host.handle, callId, jobId: job?.id };
  return createProcessAccess({
    cwd,
    signal,
    leavesNothing: job !== undefined,
    environment: withoutKeys(environment, configuration),
    shellPath: configuration.settings.shell?.path,
    confine: sandbox.confining({
      signal,
      job,
      unkept: () => host.checkpoints.unkept,
      granted: () => host.approvals.grantedWishes,
      ask: (wish, whileRunning) =>
        host.approvals.askToOpen(wish, { ...asker, signal: whileRunning }),
    }),
  });
}
