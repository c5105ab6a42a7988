// A mirror of a `.git` folder, from which history that a command destroys can come back. Objects
// never change, so they are hard links, which take no room. The rest is copied.
import {
  copyFile,
  link,
  lstat,
  mkdir,
  readdir,
  readFile,
  rm,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { basename, join } from 'node:path';
import {
  codeOf,
  filterInBatches,
  ignoreMissing,
  inBatches,
  succeeds,
} from '../../platform/files/entries';
import { slashed } from '../../platform/files/real-path';
import {
  holdsCredential,
  isCredentialPlace,
  LARGEST_CREDENTIAL_BYTES,
} from '../../platform/secrets/credentials';
import { SETTLED_MS } from './folder-listing';
import type { IsDenied } from './single-files';
import { LARGEST_BLOB_BYTES } from './store';

/** Paths are relative to the `.git` folder, with forward slashes. */
export interface Drift {
  /** New in the repository, or replaced. */
  fresh: string[];
  gone: string[];
}

const PASSING = /\.lock$|^tmp_(?:obj|pack|idx|rev)_/;
const TOKENS =
  /(?<=:\/\/)[^/@\s]+@(?=\S)(?<!:\/\/git@)|^\s*(?:extraheader|password|token)\s*=.*\n?/gim;

export function isObject(path: string): boolean {
  return /(?:^|\/)objects\/(?:[\da-f]{2}|pack)\//.test(path) && !/(?:^|\/)refs\//.test(path);
}

/** Without the tokens that git's settings may hold. */
export async function contentToKeep(folder: string, path: string): Promise<Buffer> {
  const content = await readFile(join(folder, path));
  if (!/(?:^|\/)(?:config(?:\.worktree)?|FETCH_HEAD)$/.test(path)) return content;
  return Buffer.from(content.toString('latin1').replace(TOKENS, ''), 'latin1');
}

/** Other programs keep their keys among git's files. */
export async function isSecret(folder: string, path: string): Promise<boolean> {
  if (isObject(path) || /(?:^|\/)(?:refs|logs)\//.test(path)) return false;
  if (/(?:^|\/)(?:git-crypt\/|[^/]*credentials$)/.test(path) || isCredentialPlace(`/${path}`))
    return true;
  if ((await lstat(join(folder, path))).size > LARGEST_CREDENTIAL_BYTES) return false;
  return holdsCredential(`/${path}`, (await contentToKeep(folder, path)).toString());
}

/** Locks and half-written objects are no part of a repository. */
export function isLasting(path: string): boolean {
  return !PASSING.test(basename(path));
}

export class RepositoryMirror {
  /** Credentials, and objects that are too large to copy where the store is on another disk. */
  readonly unkept = new Set<string>();
  /** git replaces its files by renaming, so a folder whose time is the same need not be read. */
  #mirrored = new Map<string, { stamp: string; folders: string[] }>();
  #seen = new Map<string, { stamp: string; folders: string[] }>();
  #identity = '';

  constructor(
    readonly source: string,
    readonly folder: string,
  ) {}

  async drift(): Promise<Drift> {
    // The store may have been deleted, or the mirror set aside.
    if ((await this.#identityNow()) !== this.#identity) this.#mirrored.clear();
    this.#seen = new Map();
    const drift: Drift = { fresh: [], gone: [] };
    for (let level = ['']; level.length > 0;)
      level = (await inBatches(level, (within) => this.#look(within, drift))).flat();
    return drift;
  }

  async follow({ fresh, gone }: Drift, isDenied: IsDenied): Promise<void> {
    await inBatches(gone, (path) => rm(join(this.folder, path), { force: true }));
    for (const parent of new Set(fresh.map((path) => join(this.folder, path, '..'))))
      await mkdir(parent, { recursive: true, mode: 0o700 });
    await inBatches(fresh, (path) => this.#take(path, isDenied).catch(ignoreUnreadable));
    for (const path of this.unkept)
      if (!(await lstat(path).catch(ignoreMissing))) this.unkept.delete(path);
    [this.#mirrored, this.#identity] = [this.#seen, await this.#identityNow()];
  }

  async #identityNow(): Promise<string> {
    const info = await lstat(this.folder).catch(ignoreMissing);
    return `${info?.ino} ${info?.birthtimeMs}`;
  }

  /** Returns the folders in it. */
  async #look(within: string, drift: Drift): Promise<string[]> {
    const [source, mirror] = [join(this.source, within), join(this.folder, within)];
    const info = await lstat(source).catch(() => undefined);
    const stamp = `${info?.ino} ${info?.ctimeMs}`;
    let known = this.#mirrored.get(within);
    // The list of stashes is the one file of worth that git appends to.
    if (known?.stamp !== stamp || within === 'logs/refs/') {
      const [theirs, ours] = await Promise.all([listingOf(source), listingOf(mirror)]);
      const [there, here] = [new Set(theirs.files), new Set(ours.files)];
      const isFresh = async (name: string) => {
        if (!here.has(name) || isObject(within + name)) return !here.has(name);
        const [a, b] = await Promise.all([source, mirror].map((each) => timeOf(join(each, name))));
        return !(Math.abs((a ?? NaN) - (b ?? NaN)) < 1);
      };
      for (const name of await filterInBatches(theirs.files, isFresh))
        drift.fresh.push(within + name);
      for (const name of ours.files) if (!there.has(name)) drift.gone.push(within + name);
      known = { stamp, folders: [...new Set([...theirs.folders, ...ours.folders])] };
    }
    if (!info || Date.now() - info.ctimeMs > SETTLED_MS) this.#seen.set(within, known);
    return known.folders.map((name) => `${within}${name}/`);
  }

  async #take(path: string, isDenied: IsDenied): Promise<void> {
    const [source, copy] = [join(this.source, path), join(this.folder, path)];
    if (isDenied(slashed(source))) return void this.unkept.add(source);
    if (isObject(path) && (await succeeds(link(source, copy)))) return;
    const { size, mode, atime, mtimeMs } = await lstat(source);
    if ((size > LARGEST_BLOB_BYTES && isObject(path)) || (await isSecret(this.source, path)))
      return void this.unkept.add(source);
    await rm(copy, { force: true, recursive: true });
    if (size > LARGEST_BLOB_BYTES) await copyFile(source, copy);
    else await writeFile(copy, await contentToKeep(this.source, path), { mode: mode | 0o200 });
    await utimes(copy, atime, mtimeMs / 1000);
  }
}

async function listingOf(folder: string) {
  const entries = (await readdir(folder, { withFileTypes: true }).catch(ignoreUnreadable)) ?? [];
  const lasting = entries.filter(({ name }) => isLasting(name));
  return {
    files: lasting.filter((entry) => entry.isFile()).map(({ name }) => name),
    folders: lasting.filter((entry) => entry.isDirectory()).map(({ name }) => name),
  };
}

async function timeOf(path: string): Promise<number | undefined> {
  return (await lstat(path).catch(() => undefined))?.mtimeMs;
}

function ignoreUnreadable(error: unknown): undefined {
  return codeOf(error) === 'EACCES' ? undefined : ignoreMissing(error);
}
