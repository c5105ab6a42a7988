// A git folder in which others work meanwhile. No link is followed, not even one that takes the
// place of a folder between two steps, and a file is replaced under the lock that git would take.
import { createHash } from 'node:crypto';
import {
  constants,
  link,
  lstat,
  lutimes,
  mkdir,
  open,
  readdir,
  readFile,
  readlink,
  rename,
  rmdir,
  symlink,
  unlink,
  writeFile,
} from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { codeOf, ignoreMissing, inBatches } from '../../files/entries';
import { linkOrCopy } from '../../steps/git-locks';
import { Sightings } from './sightings';

export interface Content {
  /** Of a link, where it leads. */
  bytes: Buffer;
  isLink?: boolean;
  mode?: number;
  /** git trusts an entry of the index only if it is older than the index. */
  mtimeMs?: number;
}

export interface Listing {
  files: string[];
  folders: string[];
}

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK } = constants;
/** Keeps a folder from a sweep of empty ones. git takes it for a lock, and passes over it. */
export const PLACE_HOLDER = 'coppice-place.lock';
const LARGEST_FILE_BYTES = 2 ** 30;
const OUT_OF_REACH = /^(ENOENT|ENOTDIR|ELOOP|EACCES|ENXIO|EINVAL|ENAMETOOLONG)$/;

export function digestOf(content: Content | undefined): string | undefined {
  if (!content) return undefined;
  const kind = content.isLink ? 'link' : (content.mode ?? 0) & 0o100 ? 'program' : 'file';
  return createHash('sha1').update(kind).update(content.bytes).digest('hex');
}

export function contentOf(text: string): Content {
  return { bytes: Buffer.from(text) };
}

/** Linux only. Paths are relative to `root`, which is a real path. */
export class Folder {
  readonly #locks = new Set<string>();
  #twin: Folder | undefined;

  /** `tag` names the drafts of one writer. In a stand-in, what is in the way of a folder goes. */
  constructor(
    readonly root: string,
    private readonly sightings: Sightings,
    private readonly manner: { tag: string; isStandIn: boolean },
  ) {}

  /** The same folder, for looks that are too many to repeat before each command. */
  unwatched(): Folder {
    const twin = (this.#twin ??= new Folder(this.root, new Sightings(), this.manner));
    twin.sightings.begin();
    return twin;
  }

  async list(within = ''): Promise<Listing> {
    const path = join(this.root, within);
    const entries = await this.sightings.of(`list ${path}`, [path], () =>
      this.#inFolder(path, (held) => readdir(held, { withFileTypes: true })),
    );
    const listing: Listing = { files: [], folders: [] };
    for (const entry of entries ?? []) {
      if (entry.isDirectory()) listing.folders.push(entry.name);
      else if (!entry.name.endsWith('.lock')) listing.files.push(entry.name);
      else if (this.manner.isStandIn && entry.name !== PLACE_HOLDER)
        this.#locks.add(join(within, entry.name));
    }
    return listing;
  }

  async hasFile(path: string): Promise<boolean> {
    return (await this.list(dirname(path))).files.includes(basename(path));
  }

  /** The files at any depth. */
  async walk(within: string): Promise<string[]> {
    const { files, folders } = await this.list(within);
    const inner = await inBatches(folders, (name) => this.walk(join(within, name)));
    return [...files.map((name) => join(within, name)), ...inner.flat()];
  }

  /** `undefined` if it is no regular file. `work` gets a path that stays that file. */
  withFile<Result>(path: string, work: (held: string) => Promise<Result>) {
    return this.#beside(path, (name) => withRegularFile(name, work));
  }

  read(path: string): Promise<Content | undefined> {
    return this.#beside(path, readContent);
  }

  /** What `parse` makes of the file. It is read again only once it has changed. */
  parsed<Value>(path: string, parse: (content: Content | undefined) => Value): Promise<Value> {
    const file = join(this.root, path);
    return this.sightings.of(`${parse.name} ${file}`, [file], async () =>
      parse(await this.read(path)),
    );
  }

  digest(path: string): Promise<string | undefined> {
    return this.parsed(path, digestOf);
  }

  /**
   * Without content it removes. False if the file is locked, or its digest is not `expected`.
   * Either way the next round looks again.
   */
  async replace(path: string, content: Content | undefined, expected: string | undefined) {
    this.sightings.doubt();
    const replaceIn = async (folder: string) => {
      const name = join(folder, basename(path));
      const [lock, draft] = [`${name}.lock`, `${name}.${this.manner.tag}.lock`];
      try {
        await writeDraft(draft, lock, content ?? contentOf(''));
        if (!(await this.#takeLock(draft, lock))) return false;
        let isAsExpected = false;
        try {
          isAsExpected = digestOf(await readContent(name)) === expected;
          if (isAsExpected && expected === undefined) await rmdir(name).catch(() => undefined);
          if (isAsExpected && content) return await rename(lock, name).then(() => true);
          if (isAsExpected) await unlink(name).catch(ignoreMissing);
        } catch (error) {
          await unlink(lock).catch(ignoreMissing);
          if (codeOf(error) === 'EISDIR') return false;
          throw error;
        }
        await unlink(lock);
        return isAsExpected;
      } finally {
        await unlink(draft).catch(ignoreMissing);
      }
    };
    const folder = dirname(join(this.root, path));
    const done = await this.#inFolder(folder, replaceIn);
    return (
      done ?? (await this.#make(folder).then(() => this.#inFolder(folder, replaceIn))) ?? false
    );
  }

  /** For a file that git does not write. */
  async put(path: string, text: string): Promise<void> {
    const [content, now] = [contentOf(text), await this.digest(path)];
    if (now !== digestOf(content)) await this.replace(path, content, now);
  }

  makeFolder(within: string): Promise<void> {
    return this.#make(join(this.root, within));
  }

  async unlink(path: string): Promise<void> {
    await this.#beside(path, unlink);
  }

  /** Removes the folder and those above it as far as they are empty, apart from the top `kept`. */
  async prune(within: string, kept = 0): Promise<void> {
    if (within === '.' || within.split('/').length <= kept) return;
    const remove = (name: string) => rmdir(name).then(() => true);
    if (await this.#beside(within, remove).catch(() => false))
      await this.prune(dirname(within), kept);
  }

  /** Removes the locks that `list` has come across. No command may be running. */
  async clearLocks(): Promise<boolean> {
    const locks = [...this.#locks];
    this.#locks.clear();
    await inBatches(locks, (lock) => this.unlink(lock));
    return locks.length > 0;
  }

  /** A copy would follow a link that a command has put in the place of the draft. */
  async #takeLock(draft: string, lock: string): Promise<boolean> {
    const take = this.manner.isStandIn ? link : linkOrCopy;
    return (await take(draft, lock).then(() => true, ignoreExisting)) ?? false;
  }

  #beside<Result>(path: string, work: (name: string) => Promise<Result>) {
    const file = join(this.root, path);
    return this.#inFolder(dirname(file), (held) => work(join(held, basename(file))));
  }

  /** Node has no `openat`, but a name under `/proc/self/fd` does the same. */
  async #inFolder<Result>(path: string, work: (held: string) => Promise<Result>) {
    const handle = await open(path, O_RDONLY | O_DIRECTORY).catch(ignoreOutOfReach);
    if (!handle) return undefined;
    const held = `/proc/self/fd/${handle.fd}`;
    try {
      return (await readlink(held)) === path ? await work(held) : undefined;
    } catch (error) {
      return ignoreOutOfReach(error);
    } finally {
      await handle.close();
    }
  }

  async #make(path: string): Promise<void> {
    // A worktree's git folder that has been put away must not come back as a part of itself.
    if (path === this.root && !this.manner.isStandIn) return;
    if (await this.#inFolder(path, () => Promise.resolve(true))) return;
    await this.#make(dirname(path));
    await this.#inFolder(dirname(path), async (held) => {
      const name = join(held, basename(path));
      if (this.manner.isStandIn) await unlink(name).catch(() => undefined);
      await mkdir(name).catch(ignoreExisting);
    });
  }
}

async function withRegularFile<Result>(
  name: string,
  work: (held: string, info: { size: number; mode: number; mtimeMs: number }) => Promise<Result>,
) {
  const file = await open(name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK).catch(ignoreOutOfReach);
  try {
    const info = await file?.stat();
    return file && info?.isFile() ? await work(`/proc/self/fd/${file.fd}`, info) : undefined;
  } finally {
    await file?.close();
  }
}

async function readContent(name: string): Promise<Content | undefined> {
  const content = await withRegularFile(name, async (held, { size, mode, mtimeMs }) =>
    size > LARGEST_FILE_BYTES ? undefined : { bytes: await readFile(held), mode, mtimeMs },
  );
  if (content) return content;
  const target = await readlink(name, 'buffer').catch(ignoreOutOfReach);
  return target && { bytes: target, isLink: true };
}

/** A draft that is still there was left by a crash, and shows whether the lock was left with it. */
async function writeDraft(draft: string, lock: string, content: Content): Promise<void> {
  const { bytes, isLink, mode = 0o666, mtimeMs } = content;
  try {
    if (isLink) return await symlink(bytes, draft);
    await writeFile(draft, bytes, { flag: 'wx', mode: mode & 0o100 ? 0o777 : 0o666 });
    if (mtimeMs) await lutimes(draft, mtimeMs / 1000, mtimeMs / 1000);
  } catch (error) {
    ignoreExisting(error);
    const [left, held] = await Promise.all([lstat(draft), lstat(lock).catch(ignoreMissing)]);
    if (left.ino === held?.ino) await unlink(lock);
    await unlink(draft);
    await writeDraft(draft, lock, content);
  }
}

export function ignoreExisting(error: unknown): undefined {
  if (codeOf(error) === 'EEXIST') return undefined;
  throw error;
}

function ignoreOutOfReach(error: unknown): undefined {
  if (OUT_OF_REACH.test(codeOf(error) ?? '')) return undefined;
  throw error;
}
