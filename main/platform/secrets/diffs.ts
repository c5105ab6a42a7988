import type { Git } from '../git/git';
import { formatOf, secretsIn } from './formats';

/** Whether a diff of this file between the commits could show a secret, as one of `.npmrc` can. */
export async function diffHoldsSecret(git: Git, commits: string[], path: string): Promise<boolean> {
  const format = formatOf(path);
  if (!format) return false;
  const texts = await Promise.all(
    commits.map((commit) => git.ask(['cat-file', 'blob', `${commit}:${path}`])),
  );
  return texts.some((text) => secretsIn(format, text ?? '').length > 0);
}
