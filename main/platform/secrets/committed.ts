// A secret that is committed is not withheld: that would keep nothing from who can ask git for it.
import { relative } from 'node:path';
import { slashed } from '../files/real-path';
import type { Git } from '../git/git';

export interface Committed {
  isTracked: boolean;
  holds: (secret: string) => boolean;
}

export const NOT_COMMITTED: Committed = { isTracked: false, holds: () => false };

/** What HEAD has of the file at this real path. A checkout may have changed its line ends. */
export async function committedAt(git: Git, path: string): Promise<Committed> {
  const route = slashed(relative(git.cwd, path));
  const text = (await git.ask(['cat-file', 'blob', `HEAD:./${route}`]))?.replaceAll('\r', '');
  if (text === undefined) return NOT_COMMITTED;
  return { isTracked: true, holds: (secret) => text.includes(secret.replaceAll('\r', '')) };
}
