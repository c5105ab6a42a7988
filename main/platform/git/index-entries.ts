import type { Git } from './git';

export interface IndexEntry {
  path: string;
  id: string;
  /** A submodule, or any other repository that was added whole. */
  isRepository: boolean;
  /** By `--assume-unchanged` or `--skip-worktree`: `git status` says nothing of its changes. */
  isHidden: boolean;
}

/** The entries that `git status` does not look into. */
export async function opaqueEntries(git: Git): Promise<IndexEntry[]> {
  const listing = await git.run(['ls-files', '-z', '-v', '--stage']);
  const records = listing.matchAll(/(?<=^|\0)(?:[a-zS] (\d+)|\w (160000)) (\w+) \d\t([^\0]*)/g);
  return [...records].map(([, hiddenMode, mode = hiddenMode, id = '', path = '']) => ({
    path,
    id,
    isRepository: mode === '160000',
    isHidden: hiddenMode !== undefined,
  }));
}
