// What is now at the paths of changes that are to be taken back. What the same changes made gives
// way: a link on the path, a folder in a file's place, or a name that differs only in letter case.
import { readdir } from 'node:fs/promises';
import { foldersAbove, liesBehindLink } from '../../platform/files/entries';
import { decodePath } from '../../platform/git/paths';
import { isFolder } from './folders';
import { fileAt, infoAt } from './names';
import type { FileChange, FileVersion } from './records';
import type { SingleFiles } from './single-files';
import { Spelling } from './spelling';

export class Occupants {
  readonly #cwd: string;
  readonly #spelling: Spelling;

  /** `byPath` has each path's changes in the order in which they were made. */
  constructor(
    private readonly singleFiles: SingleFiles,
    private readonly byPath: ReadonlyMap<string, FileChange[]>,
  ) {
    this.#cwd = singleFiles.store.cwd;
    this.#spelling = new Spelling(this.#cwd);
  }

  /** `undefined` if something else is in its place. The store is known to have those in `stored`. */
  async versionOf(path: string, stored?: FileVersion[]): Promise<FileVersion | null | undefined> {
    if (await liesBehindLink(this.#cwd, path))
      return foldersAbove(path).some((folder) => this.#isToGo(folder)) ? null : undefined;
    const spelt = await this.#spelling.of(path);
    const isRespelt = this.#isToGo(spelt) || (this.#isToGo(path) && this.byPath.has(spelt));
    if (spelt !== path && isRespelt) return null;
    const kept = await this.singleFiles.keep(path, stored);
    if (typeof kept !== 'string')
      return spelt !== path && kept && !isFolder({ path }) ? undefined : kept;
    return kept === 'other' && (await this.holdsOnlyWhatGoes(`${path}/`, true)) ? null : undefined;
  }

  /** Whether a file or a link that stays is where it needs a folder. */
  async isBarred(path: string): Promise<boolean> {
    for (const folder of foldersAbove(path)) {
      const info = await infoAt(this.#cwd, folder);
      if (!info?.isDirectory()) return info !== undefined && !this.#isToGo(folder);
    }
    return false;
  }

  /** `folder` ends in a slash. */
  async holdsOnlyWhatGoes(folder: string, emptyFoldersGo = false): Promise<boolean> {
    const listing = { withFileTypes: true, encoding: 'buffer' } as const;
    const entries = await readdir(fileAt(this.#cwd, folder), listing).catch(() => undefined);
    for (const entry of entries ?? []) {
      const path = folder + decodePath(entry.name);
      const goes = entry.isDirectory()
        ? (emptyFoldersGo || this.#isToGo(`${path}/`)) &&
          (await this.holdsOnlyWhatGoes(`${path}/`, emptyFoldersGo))
        : this.#isToGo(path);
      if (!goes) return false;
    }
    return entries !== undefined;
  }

  #isToGo(path: string): boolean {
    return this.byPath.get(path)?.[0]?.before === null;
  }
}
