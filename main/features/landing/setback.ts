import { CoppiceError, joined, msg, type Words } from '../../core/text/phrase';
import type { Cause } from '../worktrees';
import type { Landing } from './journal';

type Outcome = Pick<Landing, 'state' | 'files' | 'output' | 'lacksSetUp'> & { problem: Words };

const MOST_FILES = 500;

/** A foreseen reason why a commit or a landing stops. */
export class Setback extends CoppiceError {
  readonly outcome: Outcome;

  /** `cause` is what set-up lacks, if that is to blame. */
  constructor(given: Outcome, cause?: Cause) {
    const outcome = cause ? withCause(given, cause) : given;
    const files = outcome.files?.slice(0, MOST_FILES);
    super('failed', joined([outcome.problem, ...(files ?? []), outcome.output || null], '\n'));
    this.outcome = { ...outcome, files };
  }
}

function withCause(outcome: Outcome, cause: Cause): Outcome {
  const output = joined([cause.output, outcome.output].filter(Boolean), '\n\n');
  return {
    ...outcome,
    problem: msg`${outcome.problem} ${cause.problem}`,
    output,
    lacksSetUp: true,
  };
}
