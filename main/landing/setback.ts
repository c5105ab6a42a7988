import { CoppiceError } from '../core/errors';
import type { Landing } from './journal';

type Outcome = Pick<Landing, 'state' | 'files' | 'output'> & { problem: string };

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
