// Keeps unsaved text through a restart. A file is too large for local storage, which holds the
// window's other typed text.
import { createStore, promisifyRequest } from 'idb-keyval';
import type { TextContent } from '../backend/contract';

/** The text that the edits start from. Its version is `null` if there was no file. */
export type Base = Pick<TextContent, 'text' | 'encoding' | 'lineEnds'> & { version: string | null };

export interface Unsaved {
  base: Base;
  /** A `ChangeSet`, as JSON. */
  changes: string;
  /** The encoding that the user has chosen. */
  encoding: string | undefined;
}

type DraftKey = [folder: string, path: string, time: number, chance: number];

const withDrafts = createStore('unsaved', 'drafts');
/** An array sorts after every other key. */
const startingWith = (...start: string[]) => IDBKeyRange.bound(start, [...start, []]);

export async function unsavedPathsIn(folder: string): Promise<string[]> {
  const keys = await withDrafts('readonly', (drafts) =>
    promisifyRequest(drafts.getAllKeys(startingWith(folder))),
  );
  return (keys as DraftKey[]).map(([, path]) => path);
}

/**
 * One page's hold on a file's drafts. Each write has a new key, and takes the place of only the
 * drafts that it was made from, so what another page has typed meanwhile stays.
 */
export class UnsavedStore {
  #sources: IDBValidKey[] = [];
  /** What the sources hold, if that is one draft. */
  #kept: Unsaved | undefined;
  #isWriting = false;
  #next: { unsaved: Unsaved | undefined } | undefined;

  constructor(
    private readonly folder: string,
    private readonly path: string,
  ) {}

  /** The latest first. There are several if several pages have edited the file. */
  async load(): Promise<Unsaved[]> {
    const [keys, all] = await withDrafts('readonly', (drafts) => {
      const range = startingWith(this.folder, this.path);
      return Promise.all([
        promisifyRequest(drafts.getAllKeys(range)),
        promisifyRequest<Unsaved[]>(drafts.getAll(range)),
      ]);
    });
    [this.#sources, this.#kept] = [keys, all.length === 1 ? all[0] : undefined];
    return all.reverse();
  }

  /** Of all that comes during a write, only the last is written. */
  async keep(unsaved: Unsaved | undefined): Promise<void> {
    this.#next = { unsaved };
    if (this.#isWriting) return;
    this.#isWriting = true;
    try {
      for (let next = this.#take(); next; next = this.#take())
        if (!this.#holds(next.unsaved)) await this.#write(next.unsaved);
    } finally {
      this.#isWriting = false;
    }
  }

  /** A page that only shows a draft makes no copy, which would outlast the other page's save. */
  #holds(unsaved: Unsaved | undefined): boolean {
    if (!unsaved) return this.#sources.length === 0;
    const { base, changes, encoding } = this.#kept ?? {};
    const isSameText = base?.text === unsaved.base.text && changes === unsaved.changes;
    return isSameText && encoding === unsaved.encoding;
  }

  async #write(unsaved: Unsaved | undefined): Promise<void> {
    const key: DraftKey = [this.folder, this.path, Date.now(), Math.random()];
    await withDrafts('readwrite', (drafts) => {
      if (unsaved) drafts.put(unsaved, key);
      for (const source of this.#sources) drafts.delete(source);
      return promisifyRequest(drafts.transaction);
    });
    [this.#sources, this.#kept] = [unsaved ? [key] : [], unsaved];
  }

  #take() {
    const next = this.#next;
    this.#next = undefined;
    return next;
  }
}
