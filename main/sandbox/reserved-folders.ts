import { mkdir, rmdir } from 'node:fs/promises';
import type { PolicySource } from './policy';

/**
 * In a project that is trusted whatever it holds, a command could free itself by making a
 * `.coppice` folder. Linux can guard only what exists, so an empty one is there while commands
 * run. git records no empty folder.
 */
export class ReservedFolders {
  readonly #made = new Set<string>();
  #holders = 0;
  #work: Promise<unknown> = Promise.resolve();

  /** Returns the folders that are reserved. Must be paired with `letGo`. */
  async hold({ configuration: { trust } }: PolicySource): Promise<string[]> {
    this.#holders++;
    const needed = trust.state === 'vouched' && process.platform === 'linux' ? trust.folders : [];
    const make = (folder: string) => mkdir(folder).then(() => this.#made.add(folder));
    await this.#next(() => Promise.allSettled(needed.map(make)));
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
