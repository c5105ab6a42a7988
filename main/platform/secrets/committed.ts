// The secrets in commits. Those of HEAD are not withheld, since anyone can ask git for them.
import { relative } from 'node:path';
import { slashed } from '../files/real-path';
import type { Git } from '../git/git';
import { formatOf, secretsIn } from './formats';

/** What HEAD has of the file at this real path, if any. A checkout may have changed its line ends. */
export async function committedAt(git: Git, path: string) {
  const route = slashed(relative(git.cwd, path));
  const text = (await git.ask(['cat-file', 'blob', `HEAD:./${route}`]))?.replaceAll('\r', '');
  if (text === undefined) return undefined;
  return { holds: (secret: string) => text.includes(secret.replaceAll('\r', '')) };
}

/** Whether a diff of this file between the commits could show a secret, as one of `.npmrc` can. */
export async function diffHoldsSecret(git: Git, commits: string[], path: string): Promise<boolean> {
  const format = formatOf(path);
  if (!format) return false;
  const texts = await Promise.all(
    commits.map((commit) => git.ask(['cat-file', 'blob', `${commit}:${path}`])),
  );
  return texts.some((text) => secretsIn(format, text ?? '').length > 0);
}
