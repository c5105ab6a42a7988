// Keeps unsaved text through a restart. A file is too large for local storage, which holds the
// window's other typed text.
import { del, get, set } from 'idb-keyval';
import type { TextContent } from '../backend/contract';

/** The text that the edits start from. Its version is `null` if there was no file. */
export type Base = Pick<TextContent, 'text' | 'encoding' | 'lineEnds'> & { version: string | null };

export interface Unsaved {
  base: Base;
  /** A `ChangeSet`, as JSON. */
  changes: unknown;
  /** The encoding that the user has chosen. */
  encoding: string | undefined;
}

export class UnsavedStore {
  readonly #key: string;
  #isStored = false;
  #isWriting = false;
  #next: { unsaved: Unsaved | undefined } | undefined;

  constructor(key: string) {
    this.#key = `unsaved:${key}`;
  }

  async load(): Promise<Unsaved | undefined> {
    const unsaved = await get<Unsaved>(this.#key);
    this.#isStored = unsaved !== undefined;
    return unsaved;
  }

  /** Of all that comes during a write, only the last is written. */
  async keep(unsaved: Unsaved | undefined): Promise<void> {
    // What another page of this browser has stored for the file stays.
    if (!unsaved && !this.#isStored) return;
    [this.#next, this.#isStored] = [{ unsaved }, unsaved !== undefined];
    if (this.#isWriting) return;
    this.#isWriting = true;
    try {
      for (let next = this.#take(); next; next = this.#take())
        await (next.unsaved ? set(this.#key, next.unsaved) : del(this.#key));
    } finally {
      this.#isWriting = false;
    }
  }

  #take() {
    const next = this.#next;
    this.#next = undefined;
    return next;
  }
}
