// git replaces a checkout's files one by one, by deleting each and writing it anew. A second link
// to each old file takes no space, and lets a change be rolled back on a full disk too.
import { mkdir, readFile, readlink, rm, rmdir, symlink } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { foldersAbove, inBatches, infoOf, isThere, liesBehindLink } from '../files/entries';
import { renamePatiently } from '../files/rename';
import type { Git } from '../git/git';
import { changedPaths, changesBetween, checkedOutStart } from '../git/history';
import { onDisk, quotedLines } from '../git/paths';
import { linkOrCopy } from './git-locks';

/** From the commit that is checked out to a commit or a tree. */
export interface Change {
  from: string;
  to: string;
}

interface Entry {
  path: string;
  /** What it becomes. */
  blob: string | null;
  /** Where its old self is kept, if it had one. */
  original: string;
}

export class Originals {
  readonly #folder: string;

  /** `git` is at the root of the checkout. */
  constructor(
    private readonly git: Git,
    private readonly change: Change,
    stepFolder: string,
  ) {
    this.#folder = join(stepFolder, 'originals');
  }

  /** Until the originals are kept, no file has been touched. */
  areKept(): Promise<boolean> {
    return isThere(this.#folder);
  }

  async keep(): Promise<void> {
    const partial = `${this.#folder}.partial`;
    await mkdir(partial);
    await inBatches(await this.#entries(partial), async ({ path, original }) => {
      const info = await infoOf(this.git.cwd, path);
      if (info && !info.isDirectory()) await duplicate(join(this.git.cwd, path), original);
    });
    await renamePatiently(partial, this.#folder);
  }

  /** Puts back each file that git had deleted or begun to write. What anyone did since stays. */
  async rollBack(): Promise<void> {
    const root = this.git.cwd;
    const committed = new Set(await changedPaths(this.git, this.change.from, 'HEAD'));
    const entries = (await this.#entries(this.#folder)).filter(({ path }) => !committed.has(path));
    const written = await this.#writtenByGit(entries);
    // Last, since they say how the others were written, and this may have to be done again.
    const rank = (path: string) => Number(posix.basename(path) === '.gitattributes');
    for (const path of written.sort((a, b) => rank(a) - rank(b))) await rm(onDisk(root, path));
    // A folder that held an original was there before, and keeps its permissions.
    const hadOriginal = await inBatches(entries, ({ original }) => isThere(original));
    const old = new Set(
      entries.flatMap(({ path }, at) => (hadOriginal[at] ? foldersAbove(path) : [])),
    );
    const folders = entries
      .flatMap(({ path, blob }) => (blob ? foldersAbove(path) : []))
      .filter((folder) => !old.has(folder));
    for (const folder of [...new Set(folders)].sort().reverse())
      if (!(await liesBehindLink(root, folder)))
        await rmdir(onDisk(root, folder)).catch(() => null);

    for (const { path, original } of entries) {
      const target = join(root, path);
      if (!(await isThere(original)) || (await isThere(target))) continue;
      if (await liesBehindLink(root, path)) continue;
      await mkdir(onDisk(dirname(target)), { recursive: true });
      await duplicate(original, target);
    }
  }

  /** Whatever a rollback did, the originals are not to be put back again. */
  async forget(): Promise<void> {
    if (await this.areKept()) await renamePatiently(this.#folder, `${this.#folder}.spent`);
  }

  async #entries(folder: string): Promise<Entry[]> {
    const changes = await changesBetween(this.git, this.change.from, this.change.to);
    return [...changes].map(([path, { blob, isSubmodule }], index) => ({
      path,
      blob: isSubmodule ? null : blob,
      original: join(folder, String(index)),
    }));
  }

  /** The files that hold what git was to write, or the start of it. Deleting them loses nothing. */
  async #writtenByGit(entries: Entry[]): Promise<string[]> {
    const git = this.git.asUser;
    const [written, files]: [string[], (Entry & { size: number })[]] = [[], []];
    for (const entry of entries) {
      const { path, blob, original } = entry;
      const [now, before] = await Promise.all([infoOf(git.cwd, path), infoOf(original)]);
      const isUntouched = now?.ino === before?.ino && now?.mtimeMs === before?.mtimeMs;
      if (!blob || !now || isUntouched || (await liesBehindLink(git.cwd, path))) continue;
      if (now.isFile()) files.push({ ...entry, size: now.size });
      if (!now.isSymbolicLink()) continue;
      const target = await readlink(onDisk(git.cwd, path), 'buffer');
      if (target.equals(await git.bytes(['cat-file', 'blob', blob]))) written.push(path);
    }
    const input = quotedLines(files.map(({ path }) => path));
    // A filter may fail on a file that is cut off, or on a full disk.
    const ids = (await git.ask(['hash-object', '--stdin-paths'], { input }))?.split('\n');
    for (const [index, file] of files.entries())
      if (ids?.[index] === file.blob || (await isCutOff(git, file))) written.push(file.path);
    return written;
  }
}

async function isCutOff(git: Git, { path, blob, size }: Entry & { size: number }) {
  if (size === 0) return true;
  const whole = await checkedOutStart(git, blob ?? '', path, size);
  return whole.subarray(0, size).equals(await readFile(onDisk(git.cwd, path)));
}

async function duplicate(from: string, to: string): Promise<void> {
  if (!(await infoOf(from))?.isSymbolicLink()) return linkOrCopy(onDisk(from), onDisk(to));
  return symlink(await readlink(onDisk(from), 'buffer'), onDisk(to));
}
