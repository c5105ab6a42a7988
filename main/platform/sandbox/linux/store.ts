// The folder beneath a skeleton. It holds an empty placeholder for each entry that is bound onto it,
// and what commands have made there. They can write in it, so no link in it is followed.
import type { Stats } from 'node:fs';
import {
  lutimes,
  mkdir,
  readlink,
  rename,
  rmdir,
  symlink,
  unlink,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { inBatches, infoOf, isThere, namesIn, succeeds } from '../../files/entries';
import { withLock } from '../../files/lock';
import { onDisk } from '../../git/paths';

export interface Entry {
  name: string;
  isFolder: boolean;
  /** What is bound onto it. */
  from?: string;
  /** Where it leads, if it is a link instead. */
  link?: string;
  /** Changes when it has to be bound anew. */
  identity?: string;
}

/** The time that marks a placeholder. Whatever writes to one takes the mark away. */
const MARK_SECONDS = 1_234_567;

export class Store {
  /** What commands had made when it was last asked. */
  #known: Set<string> | undefined;

  constructor(readonly path: string) {}

  /** `real` are all names of the real folder. Another workspace may show more of them. */
  async furnish(entries: Entry[], real: string[]): Promise<Entry[]> {
    await mkdir(this.path, { recursive: true, mode: 0o700 });
    return withLock(`${this.path}.lock`, async () => {
      if (!this.#known) await this.newNames();
      const kept = new Set(real);
      const gone = (await namesIn(this.path)).filter((name) => !kept.has(name));
      await inBatches(gone, async (name) => {
        const info = await infoOf(this.path, name);
        if (info && isPlaceholder(info)) await this.#clear(name, info);
      });
      return inBatches(entries, (entry) => this.#place(entry));
    });
  }

  /** What commands have made since the last call. */
  async newNames(): Promise<string[]> {
    const names = await namesIn(this.path);
    const infos = await inBatches(names, (name) => infoOf(this.path, name));
    const own = names.filter((_, at) => infos[at] && !isPlaceholder(infos[at]));
    const known = this.#known;
    this.#known = new Set(own);
    return own.filter((name) => !known?.has(name));
  }

  async #place(entry: Entry): Promise<Entry> {
    const { name, isFolder, link } = entry;
    const path = onDisk(this.path, name);
    let info = await infoOf(this.path, name);
    const leadsTo = info?.isSymbolicLink() ? await readlink(path) : undefined;
    if (!info || !isPlaceholder(info) || info.isDirectory() !== isFolder || leadsTo !== link) {
      if (info) await this.#clear(name, info);
      if (link) await symlink(link, path);
      else await (isFolder ? mkdir(path) : writeFile(path, '', { flag: 'wx' }));
      await lutimes(path, MARK_SECONDS, MARK_SECONDS);
      info = await infoOf(this.path, name);
    }
    // A placeholder that is removed takes its mounts with it.
    return { ...entry, identity: `${entry.identity} ${info?.ino} ${info?.birthtimeMs}` };
  }

  /** What a command has made gives way to the user's own, and stays under another name. */
  async #clear(name: string, info: Stats): Promise<void> {
    const path = onDisk(this.path, name);
    if (info.isDirectory() && (await succeeds(rmdir(path)))) return;
    if (!info.isDirectory() && isPlaceholder(info)) return unlink(path);
    await rename(path, onDisk(this.path, await nameAside(this.path, name)));
  }
}

/** A free name for what a command has made, where the user has something under its own. */
export async function nameAside(folder: string, name: string): Promise<string> {
  let aside = `${name}.sandbox`;
  for (let count = 2; await isThere(join(folder, aside)); count++)
    aside = `${name}.sandbox-${count}`;
  return aside;
}

export function isPlaceholder(info: Stats): boolean {
  return info.mtimeMs === MARK_SECONDS * 1000 && !(info.isFile() && info.size > 0);
}
