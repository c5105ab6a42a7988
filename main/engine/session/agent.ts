import type { RunEnd } from '../../core/loop';
import { CoppiceError } from '../../core/text/phrase';
import type { Hosting } from './hosting';
import type { Run } from './run';
import type { Abilities, Session } from './session';

/** What answers in a session. The engine owns the log, the queue, approvals and checkpoints. */
export interface Agent {
  readonly can: Abilities;
  readonly hosting?: Hosting;
  /** Before each run. If it rejects, nothing is logged, and the sender keeps the message. */
  prepare(signal: AbortSignal): Promise<void>;
  /** Takes the waiting messages, ends as `stopped` if they were refused, and does all that follows. */
  run(run: Run): Promise<RunEnd>;
  /** In place of `run`. It is no turn, and leaves the last one's end as it was. */
  compact?(run: Run): Promise<RunEnd>;
  /** Ends a wait before another try. Returns whether there was one. */
  retryNow?(): boolean;
  close?(): Promise<void>;
}

export type AgentFactory = (session: Session) => Agent;

/** The name of the agent behind a session whose header names none. */
export const OWN_AGENT = 'coppice';

/** Lets the session be read, and says why it cannot go on. */
export function missingAgent(name: string): Agent {
  const refuse = () => Promise.reject(noAgent(name));
  return { can: { branch: false, chooseModel: false }, prepare: refuse, run: refuse };
}

export function refuseUnless(isAble: boolean): void {
  if (!isAble) throw CoppiceError.usage`This agent cannot do that.`;
}

export function noAgent(name: string): CoppiceError {
  return CoppiceError.notFound`There is no agent "${name}".`;
}
