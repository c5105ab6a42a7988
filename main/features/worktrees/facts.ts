import { msg } from '../../core/text/phrase';
import { currentBranch } from '../../platform/git/repository';
import type { RepositoryFacts } from './contract';
import type { Located } from './repositories';
import { suggestScripts } from './suggestions';
import { statusOf } from './work';

const MOST_BRANCHES = 500;
const LIST_LATEST = ['for-each-ref', '--sort=-committerdate', `--count=${MOST_BRANCHES}`];

export const NO_FACTS: RepositoryFacts = {
  problem: null,
  checkedOut: null,
  branches: [],
  remoteBranches: [],
  hasRemote: false,
  hasChanges: false,
  scripts: {},
  suggested: {},
};

/** What someone who is about to make a worktree chooses from. */
export async function factsOf(located: Located): Promise<RepositoryFacts> {
  const { worktrees, subfolder, checkout } = located;
  const { git } = worktrees.store;
  const list = async (prefix: string) => {
    const format = `--format=%(refname:lstrip=${prefix === 'heads' ? 2 : 3})`;
    const names = await git.lines([...LIST_LATEST, format, `refs/${prefix}`]);
    return [...new Set(names)].filter((name) => name !== 'HEAD');
  };
  const [checkedOut = null, branches, remote, remotes, status, { setup, run, check }, suggested] =
    await Promise.all([
      currentBranch(checkout),
      list('heads'),
      list('remotes'),
      git.run(['remote']),
      statusOf(checkout),
      worktrees.settings(subfolder),
      suggestScripts(git.cwd, subfolder),
    ]);
  return {
    problem: branches.length === 0 ? msg`The repository has no commit yet.` : null,
    checkedOut,
    branches,
    remoteBranches: remote.filter((name) => !branches.includes(name)),
    hasRemote: remotes !== '',
    hasChanges: status.length > 0,
    scripts: { setup, run, check },
    suggested,
  };
}
