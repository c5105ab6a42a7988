import type { Readable } from 'node:stream';

/** Splits what a view's shell writes into answers: a command's output, then a mark and a number. */
export class Replies {
  readonly #chunks: AsyncIterator<string, undefined>;
  readonly #start: string;
  #held = '';

  constructor(
    private readonly stream: Readable,
    mark: string,
  ) {
    this.#chunks = stream.setEncoding('utf8')[Symbol.asyncIterator]();
    this.#start = `\0${mark} `;
  }

  /** Hands on the output as it comes, and returns the number, unless the stream ends first. */
  async next(onOutput: (text: string) => void | Promise<void>): Promise<number | undefined> {
    for (;;) {
      const at = this.#markAt();
      const output = this.#held.slice(0, at);
      this.#held = this.#held.slice(at);
      if (output) await onOutput(output);
      const end = this.#held.indexOf('\n');
      if (end >= 0) {
        const number = Number(this.#held.slice(this.#start.length, end));
        this.#held = this.#held.slice(end + 1);
        return number;
      }
      const { value } = await this.#chunks.next().catch(() => ({ value: undefined }));
      if (value === undefined) return undefined;
      this.#held += value;
    }
  }

  close(): void {
    this.stream.destroy();
  }

  /** Where the mark starts, or what may be the first part of it. Else the length. */
  #markAt(): number {
    const whole = this.#held.indexOf(this.#start);
    if (whole >= 0) return whole;
    const last = this.#held.lastIndexOf('\0');
    return last >= 0 && this.#start.startsWith(this.#held.slice(last)) ? last : this.#held.length;
  }
}
