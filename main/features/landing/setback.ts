import { CoppiceError } from '../../core/errors';
import type { Cause } from '../worktrees';
import type { Landing } from './journal';

type Outcome = Pick<Landing, 'state' | 'files' | 'output' | 'lacksSetUp'> & { problem: string };

const MOST_FILES = 500;

/** A foreseen reason why a commit or a landing stops. */
export class Setback extends CoppiceError {
  readonly outcome: Outcome;

  constructor(outcome: Outcome) {
    const files = outcome.files?.slice(0, MOST_FILES);
    super('failed', [outcome.problem, ...(files ?? []), outcome.output ?? ''].join('\n').trim());
    this.outcome = { ...outcome, files };
  }
}

export function withCause(outcome: Outcome, cause: Cause | undefined): Outcome {
  if (!cause) return outcome;
  const output = [cause.output, outcome.output].filter(Boolean).join('\n\n');
  return { ...outcome, problem: `${outcome.problem} ${cause.problem}`, output, lacksSetUp: true };
}
