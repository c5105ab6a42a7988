import type { ProcessOutcome } from '../core/tools';
import type { Invocation } from './platform';

/** Has `run` start the invocation, or one that wraps it. */
export type Confine = (
  invocation: Invocation,
  run: (confined: Invocation) => Promise<ProcessOutcome>,
) => Promise<ProcessOutcome>;
