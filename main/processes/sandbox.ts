import type { ProcessOutcome } from '../core/tools';
import type { Invocation } from './platform';

/** Has `run` start the invocation, or one that wraps it. */
export type Confine = (
  invocation: Invocation,
  run: (confined: Invocation) => Promise<ProcessOutcome>,
) => Promise<ProcessOutcome>;

/** Confines the commands of one workspace. */
export interface Sandbox {
  /** Whether it confines anything. If it does not, the edits mode asks about commands. */
  readonly active: boolean;
  /** Files that the sandbox has put into the workspace for now, relative to it. */
  readonly placeholders: readonly string[];
  /** Finds out whether it works on this machine. Until then it is not `active`. */
  settle(): Promise<void>;
  confine: Confine;
}

export const NO_SANDBOX: Sandbox = {
  active: false,
  placeholders: [],
  settle: () => Promise.resolve(),
  confine: (invocation, run) => run(invocation),
};
