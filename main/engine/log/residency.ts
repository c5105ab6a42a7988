import { CoppiceError, msg } from '../../core/text/phrase';
import { linesFrom } from '../../platform/files/lines';
import { parseEntry, type Entry } from './entries';
import { entriesInUse, hasOutline, reduceToOutline } from './outlines';

/** Knows which entries of a log are whole in memory, and where in the file to find the others. */
export class Residency {
  readonly #whole = new Map<Entry, number>();
  readonly #outlines = new Map<Entry, number>();

  constructor(private readonly path: string) {}

  /** The entry stands in the file at this byte. */
  written(entry: Entry, position: number): void {
    if (hasOutline(entry)) this.#whole.set(entry, position);
  }

  /** Reduces what the branch can do without, and returns the outlines that it needs whole. */
  shed(branch: readonly Entry[]): Entry[] {
    const inUse = entriesInUse(branch, (entry) => this.#outlines.has(entry));
    for (const [entry, position] of this.#whole) {
      if (inUse.has(entry)) continue;
      reduceToOutline(entry);
      this.#whole.delete(entry);
      this.#outlines.set(entry, position);
    }
    return [...inUse].filter((entry) => this.#outlines.has(entry));
  }

  /** Makes them whole in place, until the next shedding. */
  async restore(entries: readonly Entry[]): Promise<void> {
    for (const [entry, whole] of await this.#read(entries)) {
      const position = this.#outlines.get(entry);
      if (position === undefined) continue;
      Object.assign(entry, whole);
      this.#outlines.delete(entry);
      this.#whole.set(entry, position);
    }
  }

  /** Copies, which no shedding touches. */
  async copies(entries: readonly Entry[]): Promise<Entry[]> {
    const asTheyAre = entries.map((entry) => ({ ...entry }));
    const read = await this.#read(entries);
    return entries.flatMap((entry, index) => read.get(entry) ?? asTheyAre[index] ?? []);
  }

  async #read(entries: readonly Entry[]): Promise<Map<Entry, Entry>> {
    const wanted = new Map<number, Entry>();
    let first = Infinity;
    for (const entry of entries) {
      const position = this.#outlines.get(entry);
      if (position === undefined) continue;
      wanted.set(position, entry);
      first = Math.min(first, position);
    }
    const read = new Map<Entry, Entry>();
    if (wanted.size === 0) return read;
    for await (const lines of linesFrom(this.path, first)) {
      for (const { start, text } of lines) {
        const entry = wanted.get(start);
        const whole = entry && parseEntry(text);
        if (entry && whole?.id === entry.id)
          read.set(entry, { ...whole, parentId: entry.parentId });
      }
      if (read.size === wanted.size) return read;
    }
    const problem = msg`${this.path} has been changed by another program since it was opened.`;
    throw CoppiceError.storage`${problem} Restart Coppice to read it afresh.`;
  }
}
