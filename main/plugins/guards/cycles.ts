// Follows calls that go round in circles: one call, or up to three in turn, with the same results.

export interface Step {
  signature: string;
  /** Missing while the call runs. */
  result?: string;
}

export const NOTED_ROUND = 3;
const REFUSED_ROUND = 5;
const PERIODS = [1, 2, 3];
const REMEMBERED = 40;
const MOST_REFUSED = 30;

export class Cycles {
  #steps: Step[] = [];
  /** The calls of cycles that were broken off, with the result that each kept giving. */
  readonly #refused = new Map<string, string | undefined>();

  /** The step of which this call would be one repetition too many. */
  exhausted(signature: string): Step | undefined {
    const steps = [...this.#steps, { signature }];
    const period = PERIODS.find((each) => roundOf(steps, each) >= REFUSED_ROUND);
    if (period && this.#refused.size >= MOST_REFUSED) this.#refused.clear();
    for (const step of period ? this.#steps.slice(-period) : []) {
      this.#refused.set(step.signature, step.result);
    }
    if (!this.#refused.has(signature)) return undefined;
    return { signature, result: this.#refused.get(signature) };
  }

  begin(signature: string): Step {
    const step = { signature };
    this.#steps = [...this.#steps.slice(1 - REMEMBERED), step];
    return step;
  }

  /** Returns how many times in a row the step has now come round. */
  finish(step: Step, result: string): number {
    step.result = result;
    const steps = this.#steps.slice(0, this.#steps.indexOf(step) + 1);
    return Math.max(...PERIODS.map((period) => roundOf(steps, period)));
  }

  /** Something else has run, which may have changed what the refused calls would give. */
  pardon(): void {
    this.#refused.clear();
  }

  reset(): void {
    this.#steps = [];
    this.pardon();
  }
}

function roundOf(steps: Step[], period: number): number {
  let repeated = 0;
  while (isSame(steps.at(-1 - repeated), steps.at(-1 - repeated - period))) repeated++;
  return Math.ceil(repeated / period) + 1;
}

function isSame(a: Step | undefined, b: Step | undefined): boolean {
  if (!a || a.signature !== b?.signature) return false;
  return a.result === undefined || b.result === undefined || a.result === b.result;
}
