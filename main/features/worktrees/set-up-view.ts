// What a new worktree would get, for someone who is about to make one.
import { join } from 'node:path';
import { slashed } from '../../platform/files/real-path';
import type { Git } from '../../platform/git/git';
import { findCommit } from '../../platform/git/history';
import { deniedReadGlobs, globMatcher } from '../../platform/permissions/globs';
import type { SetUpView } from './contract';
import { lackOfProgram, wantsSandbox } from './installer';
import { filesInCheckout, filesInCommit } from './installs';
import { includedFiles } from './prepare';
import type { Located } from './repositories';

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
