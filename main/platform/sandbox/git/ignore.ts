import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { writeAtomically } from '../../files/atomic-write';
import { isInside } from '../../files/real-path';
import { shortHash } from './notes';
import { Sightings } from './sightings';

/**
 * Has git pass over what the sandbox has mounted in the workspace, which `git add` cannot read and
 * `git clean` cannot remove.
 */
export class IgnoreList {
  readonly #sightings = new Sightings();

  constructor(private readonly folder: string) {}

  /** The settings that do so. `users` is the list that this one takes the place of. */
  async settings(paths: string[], cwd: string, users: string): Promise<string[]> {
    const patterns = paths
      .filter((path) => path.startsWith(cwd) && isInside(cwd, path) && !path.includes('\n'))
      .map((path) => `**/${relative(cwd, path).replace(/[\\*?[ ]/g, '\\$&')}\n`)
      .join('');
    if (!patterns) return [];
    const file = join(this.folder, `${shortHash(cwd)}.ignore`);
    this.#sightings.begin();
    await this.#sightings.of(patterns, [users, file], async () => {
      const [own, old] = await Promise.all(
        [users, file].map((path) => readFile(path, 'utf8').catch(() => '')),
      );
      const text = `${own}\n${patterns}`;
      if (text !== old) await writeAtomically(file, text);
    });
    return [`core.excludesFile=${file}`];
  }
}
