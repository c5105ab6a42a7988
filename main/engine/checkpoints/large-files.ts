// Files that are too large for git's objects are kept whole: as clones, which take no room, or else
// as copies. A hard link would not do, since it changes with a file that is written in place.
import { execFile } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import type { BigIntStats } from 'node:fs';
import {
  chmod,
  constants,
  copyFile,
  link,
  lstat,
  mkdir,
  open,
  rm,
  stat,
  statfs,
  utimes,
} from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ignoreMissing, namesIn, succeeds } from '../../platform/files/entries';
import { renamePatiently } from '../../platform/files/rename';

type Path = string | Buffer;

const GB = 2 ** 30;
/** Of the large files of one workspace, where they cannot be cloned. */
export const MOST_COPIED_BYTES = 2 * GB;
const MOST_STORED_BYTES = 20 * GB;
const LEFT_FREE_BYTES = GB;
const IDLE_MS = 86_400_000;
const PIECE_BYTES = 4 * 2 ** 20;

/** Stands for one state of one file, with no need to read it. */
export function largeIdOf({ dev, ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return createHash('sha1').update([dev, ino, size, mtimeNs, ctimeNs].join()).digest('hex');
}

export class LargeFiles {
  /** `needed` gives the ids that the changes of checkpoints refer to. */
  constructor(
    private readonly folder: string,
    private readonly needed: () => Promise<ReadonlySet<string>>,
  ) {}

  pathOf(id: string): string {
    return join(this.folder, id);
  }

  ids(): Promise<string[]> {
    return namesIn(this.folder);
  }

  /** Returns whether the file, in the state that `info` describes, is now kept. */
  async keep(source: Path, info: BigIntStats, mayCopy: boolean): Promise<boolean> {
    const id = largeIdOf(info);
    const kept = this.pathOf(id);
    // A new time says that it is still in use.
    const touch = (path: string) => utimes(path, new Date(), new Date());
    if (await succeeds(touch(kept))) return true;

    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const temporary = `${kept}.${randomUUID()}`;
    try {
      if (!(await clone(source, temporary))) {
        if (!mayCopy || !(await this.#makeRoom(Number(info.size)))) return false;
        await copyFile(source, temporary);
      }
      // A copy of a file that was being written is of no use.
      if (largeIdOf(await lstat(source, { bigint: true })) !== id) return false;
      await chmod(temporary, 0o600);
      await Promise.all([touch(temporary), sync(temporary)]);
      await renamePatiently(temporary, kept);
      return true;
    } catch {
      return false;
    } finally {
      await rm(temporary, { force: true });
    }
  }

  /** For a file that is never written in place, as git's are not. Returns its id. */
  async adopt(source: string): Promise<string> {
    const id = createHash('sha1').update(randomUUID()).digest('hex');
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await link(source, this.pathOf(id)).catch(() => copyFile(source, this.pathOf(id)));
    return id;
  }

  async copyTo(id: string, target: Path): Promise<void> {
    const kept = this.pathOf(id);
    if (!(await clone(kept, target))) await copyFile(kept, target);
    await chmod(target, 0o600);
    await sync(target);
  }

  async isSameAs(id: string, path: Path): Promise<boolean> {
    const kept = this.pathOf(id);
    const [ours, theirs] = await Promise.all([
      stat(kept).catch(ignoreMissing),
      stat(path).catch(ignoreMissing),
    ]);
    if (!theirs || ours?.size !== theirs.size) return false;
    const [first, second] = await Promise.all([open(kept), open(path)]);
    try {
      const [a, b] = [Buffer.alloc(PIECE_BYTES), Buffer.alloc(PIECE_BYTES)];
      for (let done = 0; done < theirs.size; done += PIECE_BYTES) {
        await Promise.all([first.read(a, 0, a.length, done), second.read(b, 0, b.length, done)]);
        if (!a.equals(b)) return false;
      }
      return true;
    } finally {
      await Promise.all([first.close(), second.close()]);
    }
  }

  /** Drops the files that no change refers to, and that no snapshot of the last day has held. */
  async dropIdle(): Promise<void> {
    const needed = await this.needed();
    for (const { id, mtimeMs } of await this.#all()) {
      if (!needed.has(id) && Date.now() - mtimeMs > IDLE_MS)
        await rm(this.pathOf(id), { force: true });
    }
  }

  async #makeRoom(bytes: number): Promise<boolean> {
    await this.dropIdle();
    const stored = (await this.#all()).reduce((sum, { size }) => sum + size, 0);
    const { bavail, bsize } = await statfs(this.folder);
    return stored + bytes <= MOST_STORED_BYTES && bavail * bsize - bytes >= LEFT_FREE_BYTES;
  }

  async #all() {
    const describe = async (id: string) => {
      const info = await stat(this.pathOf(id)).catch(ignoreMissing);
      return info ? [{ id, size: info.size, mtimeMs: info.mtimeMs }] : [];
    };
    return (await Promise.all((await this.ids()).map(describe))).flat();
  }
}

function clone(source: Path, target: Path): Promise<boolean> {
  // Node cannot clone on macOS.
  const cloning =
    process.platform === 'darwin'
      ? cloneWithCp(String(source), String(target))
      : copyFile(source, target, constants.COPYFILE_FICLONE_FORCE);
  return succeeds(cloning);
}

async function cloneWithCp(source: string, target: string): Promise<void> {
  const [from, to] = await Promise.all([stat(source), stat(join(target, '..'))]);
  // Between volumes, `cp -c` may copy without a word.
  if (from.dev !== to.dev) throw new Error('EXDEV');
  await promisify(execFile)('/bin/cp', ['-c', source, target]);
}

async function sync(path: Path): Promise<void> {
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}
