import { randomUUID } from 'node:crypto';
import type { Entry, EntryBody } from './entries';

/** Of a UUID, only digits that are random. Unlike `randomBytes`, it draws from a pool. */
function newId(): string {
  const uuid = randomUUID();
  return uuid.slice(0, 8) + uuid.slice(-8);
}

/** A session's entries, and the branch from the root to the newest. */
export class EntryTree {
  readonly #byId = new Map<string, Entry>();
  #branch: Entry[] = [];

  get branch(): readonly Entry[] {
    return this.#branch;
  }

  /** Of every branch, in the order in which they were written. */
  get all(): Iterable<Entry> {
    return this.#byId.values();
  }

  get(id: string): Entry | undefined {
    return this.#byId.get(id);
  }

  /** The next entry will be a child of this one. */
  moveTo(id: string | null): void {
    this.#branch = id === null ? [] : this.pathTo(id);
  }

  /** Makes a new leaf. */
  grow(body: EntryBody): Entry {
    const id = newId();
    const entry = Object.assign(
      { type: body.type, id, parentId: this.#leafId, at: Date.now() },
      body,
    );
    this.add(entry);
    return entry;
  }

  /** Adds an entry that was read from a file, and returns it if it is new. */
  add(entry: Entry): Entry | undefined {
    // A write that failed half way is made again, so a line can be there twice.
    if (this.#byId.has(entry.id)) return undefined;
    // The child of a lost line is attached to the last line that survived.
    if (entry.parentId !== null)
      entry.parentId = this.#byId.get(entry.parentId)?.id ?? this.#leafId;
    this.#byId.set(entry.id, entry);
    if (entry.parentId === this.#leafId) this.#branch.push(entry);
    else this.#branch = this.pathTo(entry.id);
    return entry;
  }

  get #leafId(): string | null {
    return this.#branch.at(-1)?.id ?? null;
  }

  pathTo(id: string): Entry[] {
    const path: Entry[] = [];
    for (let entry = this.#byId.get(id); entry;) {
      path.push(entry);
      entry = entry.parentId === null ? undefined : this.#byId.get(entry.parentId);
    }
    return path.reverse();
  }
}
