import { mkdir, readdir, rmdir } from 'node:fs/promises';
import { isInside } from '../files/real-path';
import type { PolicySource } from './policy';

/**
 * A command could change the project's settings by making a `.coppice` folder. Linux can guard only
 * what exists, so an empty one is there while commands run. git records no empty folder.
 */
export class ReservedFolders {
  readonly #made = new Set<string>();
  #holders = 0;
  #work: Promise<unknown> = Promise.resolve();

  /** Returns the folders that are reserved. Must be paired with `letGo`. */
  async hold(source: PolicySource): Promise<string[]> {
    this.#holders++;
    const make = (folder: string) => mkdir(folder).then(() => this.#made.add(folder));
    await this.#next(async () => Promise.allSettled((await foldersToReserve(source)).map(make)));
    return [...this.#made];
  }

  async letGo(): Promise<void> {
    this.#holders--;
    await this.#next(async () => {
      if (this.#holders > 0) return;
      // One that the user has put something into meanwhile stays.
      await Promise.allSettled([...this.#made].map((folder) => rmdir(folder)));
      this.#made.clear();
    });
  }

  #next(step: () => Promise<unknown>): Promise<unknown> {
    return (this.#work = this.#work.then(step));
  }
}

async function foldersToReserve({ cwd, configuration: { trust } }: PolicySource) {
  if (process.platform !== 'linux') return [];
  // `git clone URL .` and project generators refuse a folder that is not empty. What they bring
  // waits for trust, unless the project is trusted whatever it holds.
  const isEmpty = (await readdir(cwd).catch(() => [])).every((name) => name === '.git');
  if (isEmpty && trust.state !== 'vouched') return [];
  return trust.folders.filter((folder) => isInside(cwd, folder));
}
