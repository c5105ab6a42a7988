import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Git } from '../../platform/git/git';
import { askForPath } from '../../platform/git/history';

/** The gitignore pattern that names this path alone. */
export function patternFor(path: string): string {
  return `/${path.replace(/[*?[\\]/g, '\\$&')}`;
}

/** Has all of the repository's checkouts ignore it. */
export async function exclude(git: Git, pattern: string): Promise<void> {
  const file = await askForPath(git, 'info/exclude');
  await mkdir(dirname(file), { recursive: true });
  await appendFile(file, `\n${pattern}\n`);
}
