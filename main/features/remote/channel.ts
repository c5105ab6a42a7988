import type { Readable, Writable } from 'node:stream';

const LONGEST_LINE = 128 * 2 ** 20;
const CONGESTED_ABOVE = 4 * 2 ** 20;
// A peer this far behind is cut off. It comes back, and starts again from snapshots.
const LARGEST_BACKLOG = 128 * 2 ** 20;
/** Until the other side has shown who it is. */
const LONGEST_FIRST_LINE = 2 ** 16;
const BEAT_MS = 10_000;
const MOST_SILENT_BEATS = 3;

/** Lines over a pair of streams. Closing it destroys both. */
export class Channel {
  onLine: (line: string) => void = () => undefined;
  onDrain: () => void = () => undefined;
  readonly closed: Promise<void>;
  #isClosed = false;
  #onClosed = () => {};
  #partial = '';
  #longestLine = LONGEST_FIRST_LINE;
  #silentBeats = 0;
  #heart: NodeJS.Timeout | undefined;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
  ) {
    this.closed = new Promise((resolve) => (this.#onClosed = resolve));
    const close = () => this.close();
    input.setEncoding('utf8').on('data', (text: string) => this.#read(text));
    input.on('close', close).on('error', close);
    output.on('error', close).on('drain', () => this.onDrain());
  }

  get isCongested(): boolean {
    return this.output.writableLength > CONGESTED_ABOVE;
  }

  /**
   * Lifts the limit on lines, and starts the heartbeat: an empty line each way. Without it, a link
   * that died in silence would hold back the terminals that it was watching.
   */
  establish(): void {
    if (this.#isClosed) return;
    this.#longestLine = LONGEST_LINE;
    this.#heart ??= setInterval(() => {
      if (++this.#silentBeats > MOST_SILENT_BEATS) this.close();
      else this.#write('\n');
    }, BEAT_MS).unref();
  }

  send(message: object): void {
    this.#write(`${JSON.stringify(message)}\n`);
  }

  close(): void {
    this.#isClosed = true;
    clearInterval(this.#heart);
    this.input.destroy();
    this.output.destroy();
    this.#onClosed();
  }

  #write(text: string): void {
    if (this.output.writableLength > LARGEST_BACKLOG) this.close();
    else if (!this.#isClosed) this.output.write(text);
  }

  #read(text: string): void {
    this.#silentBeats = 0;
    const pieces = text.split('\n');
    for (const [index, piece] of pieces.entries()) {
      if (this.#isClosed) return;
      const line = this.#partial + piece;
      if (line.length > this.#longestLine) return this.close();
      const isWhole = index < pieces.length - 1;
      this.#partial = isWhole ? '' : line;
      if (isWhole && line) this.onLine(line);
    }
  }
}
