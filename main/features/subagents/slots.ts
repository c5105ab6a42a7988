import { untilAborted } from '../../core/timing';

/** Lets a few pieces of work run at once, and the rest wait in their order. */
export class Slots {
  readonly #line: (() => void)[] = [];

  constructor(private readonly size: () => number) {}

  async use<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    let admit = () => {};
    const admitted = new Promise<void>((resolve) => (admit = resolve));
    this.#line.push(admit);
    this.#admitFirst();
    try {
      await untilAborted(admitted, signal);
      signal.throwIfAborted();
      return await work();
    } finally {
      this.#line.splice(this.#line.indexOf(admit), 1);
      this.#admitFirst();
    }
  }

  #admitFirst(): void {
    for (const admit of this.#line.slice(0, this.size())) admit();
  }
}
