import type { LogFile } from '../../platform/diagnostics/log-file';
import type { AgentSession } from './agent-session';
import type { Sessions } from './sessions';

export function logFailedTurns(sessions: Sessions, log: LogFile): void {
  const running = new WeakSet<AgentSession>();
  sessions.changed.on((session) => {
    if (session.isRunning) return void running.add(session);
    const problem = running.delete(session) && session.summary.problem;
    if (problem) log.write('error', `A turn on ${session.info().model} failed: ${problem}`);
  });
}
