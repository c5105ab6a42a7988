// What git is told about the sandbox's own mounts in the workspace.
import { readFile, writeFile } from 'node:fs/promises';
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

/**
 * Settings with which git takes these tracked files for what is staged. Commands see them without
 * a secret that was added since, and must not commit that copy.
 */
export async function takenAsStaged(
  paths: string[],
  { top, users }: { top: string; users: string },
  folder: string,
): Promise<string[]> {
  if (paths.length === 0) return [];
  const patternOf = (path: string) =>
    JSON.stringify(`/${relative(top, path).replace(/[\\*?[]/g, '\\$&')}`);
  const lines = paths.map((path) => `${patternOf(path)} filter=withheld\n`);
  const file = join(folder, 'attributes');
  await writeFile(file, `${await readFile(users, 'utf8').catch(() => '')}\n${lines.join('')}`);
  return [`core.attributesFile=${file}`, 'filter.withheld.clean=git cat-file blob :%f'];
}
