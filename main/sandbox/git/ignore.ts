import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { writeAtomically } from '../../files/atomic-write';
import { isInside } from '../../files/real-path';
import type { PolicySource } from '../policy';

/**
 * Settings that have git pass over what the sandbox has mounted in the workspace, which `git add`
 * cannot read and `git clean` cannot remove. The list is kept in `folder`.
 */
export async function ignoring(
  paths: string[],
  source: PolicySource,
  folder: string,
): Promise<string[]> {
  const { cwd, git, home, environment } = source;
  const patterns = paths
    .filter((path) => isInside(cwd, path) && !path.includes('\n'))
    .map((path) => `**/${relative(cwd, path).replace(/[\\*?[ ]/g, '\\$&')}`);
  if (patterns.length === 0) return [];
  const usual = join(environment.XDG_CONFIG_HOME || join(home.userFolder, '.config'), 'git/ignore');
  const users = (await git.ask(['config', '--global', '--path', 'core.excludesFile'])) ?? usual;
  const lines = [await readFile(users, 'utf8').catch(() => ''), ...patterns];
  const file = join(
    folder,
    `${createHash('sha256').update(cwd).digest('hex').slice(0, 16)}.ignore`,
  );
  await writeAtomically(file, `${lines.join('\n')}\n`);
  return [`core.excludesFile=${file}`];
}
