import type { ProcessAccess } from '../../core/tools';
import { createProcessAccess } from '../../processes/access';
import { Evidence } from '../../sandbox/blocked';
import { withoutKeys } from '../../secrets/known-keys';
import type { ToolHost } from './tool-host';

/** The processes of one call or job: without keys, and its shell commands inside the sandbox. */
export function toolProcesses(
  host: ToolHost,
  callId: string,
  signal: AbortSignal,
  job?: { id: number; onUnguarded: (path: string) => void },
): ProcessAccess {
  const { id: jobId, onUnguarded } = job ?? {};
  const { cwd, sandbox, configuration, environment } = host.workspace;
  const askAboutDomain = (domain: string, whileRunning: AbortSignal) =>
    host.approvals.askAboutDomain(domain, {
      session: host.handle,
      callId,
      jobId,
      signal: whileRunning,
    });
  const accessFor = (evidence: Evidence) =>
    createProcessAccess({
      cwd,
      signal,
      leavesNothing: jobId !== undefined,
      environment: withoutKeys(environment, configuration),
      shellPath: configuration.settings.shell?.path,
      confine: (invocation, run) =>
        sandbox.confine(invocation, run, {
          evidence,
          signal,
          unkept: host.checkpoints.unkept,
          askAboutDomain,
          onUnguarded,
        }),
    });
  return {
    run: (...invocation) => accessFor(new Evidence('')).run(...invocation),
    shell(command, options) {
      const evidence = new Evidence(command, jobId === undefined ? 'bash' : 'job_start');
      return accessFor(evidence).shell(command, {
        ...options,
        onOutput(text, stream) {
          evidence.addOutput(text);
          return options.onOutput(text, stream);
        },
      });
    },
  };
}
