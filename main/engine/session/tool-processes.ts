import type { ProcessAccess } from '../../core/tools';
import { createProcessAccess } from '../../platform/processes/access';
import { withoutKeys } from '../../platform/secrets/known-keys';
import type { RunHost } from './run';
import type { SupervisedJob } from './session';

export function toolProcesses(
  host: RunHost,
  callId: string,
  signal: AbortSignal,
  job?: SupervisedJob,
): ProcessAccess {
  const { cwd, sandbox, configuration, environment } = host.workspace;
  const asker = { session: host, callId, jobId: job?.id };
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
