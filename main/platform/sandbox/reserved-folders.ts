import { mkdir, readdir, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { isInside } from '../files/real-path';
import { LINGER_MS } from './enclosure';
import type { PolicySource } from './policy';

/**
 * A command could change the project's settings by making a `.coppice` folder. Linux can guard only
 * what exists, so an empty one is there while commands run. git records no empty folder. It stays
 * as long as the mounts that the next command may use again.
 */
export class ReservedFolders {
  readonly #made = new Set<string>();
  readonly #inTurn = pLimit(1);
  #holders = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Returns the folders that are reserved. Must be paired with `letGo`. */
  async hold(source: PolicySource): Promise<string[]> {
    this.#holders++;
    clearTimeout(this.#timer);
    const make = (folder: string) =>
      mkdir(folder, { mode: 0o700 }).then(() => this.#made.add(folder));
    await this.#inTurn(async () => {
      const wanted = await foldersToReserve(source, this.#made);
      if (wanted.length === 0 && this.#holders === 1) await this.#remove();
      await Promise.allSettled(wanted.map(make));
    });
    return [...this.#made];
  }

  letGo(): void {
    if (--this.#holders === 0) this.#timer = setTimeout(() => void this.clear(), LINGER_MS).unref();
  }

  async clear(): Promise<void> {
    clearTimeout(this.#timer);
    await this.#inTurn(async () => this.#holders === 0 && (await this.#remove()));
  }

  /** A folder that the user has put something into meanwhile stays. */
  async #remove(): Promise<void> {
    await Promise.allSettled([...this.#made].map((folder) => rmdir(folder)));
    this.#made.clear();
  }
}

async function foldersToReserve(
  { cwd, root, home, configuration: { trust, settings } }: PolicySource,
  made: Set<string>,
) {
  if (process.platform !== 'linux') return [];
  // `git clone URL .` and project generators refuse a folder that is not empty. What they bring
  // waits for trust, unless the project is trusted whatever it holds.
  const isEmpty = (await readdir(cwd).catch(() => [])).every(
    (name) => name === '.git' || made.has(join(cwd, name)),
  );
  if (isEmpty && trust.state !== 'vouched') return [];
  // Without that wait, a new `.claude` could bring allow rules and hooks.
  const isRead = trust.state === 'vouched' && settings.otherAgentFiles !== false;
  const claude = isRead ? [...new Set([root, cwd])].map((top) => join(top, '.claude')) : [];
  // Where the home folder is the project, a new `.ssh` could let others sign in.
  return [...trust.folders, ...claude, join(home.userFolder, '.ssh')].filter((folder) =>
    isInside(cwd, folder),
  );
}
