import type { OutputCollector, ToolContext } from '../../core/plugin';
import { CodeStripper, LineSettler } from '../../core/text/plain-text';

// The window could show no more anyway.
const SHOWN_CHARACTERS = 16_000;
// Enough to fill the end of a result even if half of it is terminal codes.
const KEPT_CHARACTERS = 32_000;
const SHOW_AFTER_MS = 50;
const FLOOD_STEP_CHARACTERS = 8_000_000;

/** Passes a command's output, as plain text, to the window and to the result. */
export class CommandOutput {
  readonly #collector: OutputCollector;
  readonly #stripper = new CodeStripper();
  readonly #settler = new LineSettler();
  /** The end of a flood, still raw, and how much of the flood has come since the last step. */
  #kept = '';
  #flooded = 0;
  #unshown = '';
  #showing: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly context: ToolContext) {
    this.#collector = context.collectOutput();
  }

  /**
   * Once nothing more is saved, most of a flood is only counted. Cleaning it all would make so much
   * garbage that the heap would grow by over 100 MB.
   */
  add(raw: string): Promise<void> | undefined {
    if (!this.#collector.isFull) return this.#pass(raw);
    this.#kept = (raw.length < KEPT_CHARACTERS ? this.#kept + raw : raw).slice(-KEPT_CHARACTERS);
    this.#flooded += raw.length;
    // What comes in small pieces is no flood any more, and someone may be watching it.
    const isDue = this.#flooded > FLOOD_STEP_CHARACTERS || raw.length < SHOWN_CHARACTERS / 16;
    return isDue ? this.#passKept() : undefined;
  }

  async finish(): Promise<string> {
    await this.#passKept();
    this.#show();
    await this.#collector.write(this.#settler.end());
    return this.#collector.finish();
  }

  #show(): void {
    clearTimeout(this.#showing);
    this.context.progress(this.#unshown.slice(-SHOWN_CHARACTERS));
    [this.#unshown, this.#showing] = ['', undefined];
  }

  #passKept(): Promise<void> {
    const kept = this.#kept;
    this.#collector.skip(this.#flooded - kept.length);
    [this.#kept, this.#flooded] = ['', 0];
    return this.#pass(kept);
  }

  #pass(raw: string): Promise<void> {
    const text = this.#stripper.push(raw);
    this.#unshown = text.length < SHOWN_CHARACTERS ? this.#unshown + text : text;
    this.#showing ??= setTimeout(() => this.#show(), SHOW_AFTER_MS);
    return this.#collector.write(this.#settler.push(text));
  }
}
