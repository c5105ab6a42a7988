// For someone who is about to make a worktree: what there is to choose from, and what it would get.
import { join } from 'node:path';
import { msg } from '../../core/text/phrase';
import { slashed } from '../../platform/files/real-path';
import type { Git } from '../../platform/git/git';
import { findCommit } from '../../platform/git/history';
import { currentBranch } from '../../platform/git/repository';
import { deniedReadGlobs, globMatcher } from '../../platform/permissions/globs';
import type { RepositoryFacts, SetUpView } from './contract';
import { lackOfProgram, wantsSandbox } from './installer';
import { filesInCheckout, filesInCommit } from './installs';
import { includedFiles } from './prepare';
import type { Located } from './repositories';
import { suggestScripts } from './suggestions';
import { statusOf } from './work';

const MOST_BRANCHES = 500;
const LIST_LATEST = ['for-each-ref', '--sort=-committerdate', `--count=${MOST_BRANCHES}`];
const MOST_OFFERED = 12;
/** Ignored files that a project tends not to run without, and that a new checkout lacks. */
const LOCAL_SETTINGS =
  /(^|\/)(\.env(\.[^/]+)?|\.dev\.vars|[^/]+\.local\.(json|ya?ml|toml|[cm]?[jt]s)|local\.(properties|settings\.json)|local_settings\.py)$/;
/** An agent has no business with what is live, and other agents' settings are not the project's. */
const NOT_OFFERED = /[./]prod(uction)?\b[^/]*$|(^|\/)\.(claude|coppice)\//;

/** Without a branch, for the user's checkout as it is. */
export async function setUpViewOf(located: Located, branch?: string): Promise<SetUpView> {
  const { worktrees, subfolder } = located;
  const settings = await worktrees.settings(subfolder);
  const { setup = null, install = 'sandboxed' } = settings;
  const installs = setup
    ? []
    : await worktrees.scripts.installer.calledFor(
        await filesOf(located, branch),
        subfolder,
        settings,
      );
  const { sandbox } = await worktrees.mainWorkspace(subfolder);
  if (installs.length > 0) await sandbox.settle();
  return {
    setup,
    install,
    hasSandbox: sandbox.active,
    isConfined: sandbox.active && wantsSandbox(settings),
    installs: installs.map((each) => ({
      source: each.source,
      command: each.command,
      problem: each.lacksProgram ? lackOfProgram(each).problem : null,
    })),
    localSettings: await localSettingsOf(located, settings.copy ?? []),
  };
}

async function filesOf({ checkout }: Located, branch: string | undefined) {
  if (branch) {
    const refs = ['for-each-ref', '--count=1', '--format=%(refname)'];
    const ref = await checkout.ask([...refs, `refs/heads/${branch}`, `refs/remotes/*/${branch}`]);
    const commit = ref && (await findCommit(checkout, ref));
    if (commit) return filesInCommit(checkout, commit);
  }
  // Its own packages are no sign that a new checkout has any.
  return { ...(await filesInCheckout(checkout)), hasFolder: () => Promise.resolve(false) };
}

/** A copy would be out of the reach of a read rule that names the original. */
async function localSettingsOf({ worktrees, subfolder }: Located, copy: string[]) {
  const { git, home } = worktrees.store;
  const { configuration, cwd } = await worktrees.mainWorkspace(subfolder);
  const globs = deniedReadGlobs(configuration.settings, cwd, home.userFolder);
  const matchers = globs.map((glob) => globMatcher(glob, { beneath: true, ignoreCase: true }));
  const isDenied = (path: string) => matchers.some((matches) => matches(path));
  const found = await localSettingsIn(git, subfolder);
  const paths = found.filter((path) => !isDenied(slashed(join(git.cwd, path))));
  if (paths.length === 0) return [];
  const own = await worktrees.ownCopyPatterns();
  const others = copy.filter((pattern) => !own.includes(pattern));
  const [fixed, copied] = await Promise.all([includedFiles(git, others), includedFiles(git, copy)]);
  return paths.map((path) => ({
    path,
    isCopied: copied.includes(path),
    isFixed: fixed.includes(path),
  }));
}

/** `git` is at the root, and so are the paths. Folders that are ignored whole are not searched. */
async function localSettingsIn(git: Git, subfolder: string): Promise<string[]> {
  const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const isNear = (path: string) =>
    path.startsWith(subfolder) || subfolder.startsWith(path.replace(/[^/]+$/, ''));
  return (await git.fields(list))
    .filter((path) => LOCAL_SETTINGS.test(path) && !NOT_OFFERED.test(path) && isNear(path))
    .sort((a, b) => a.split('/').length - b.split('/').length)
    .slice(0, MOST_OFFERED);
}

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
