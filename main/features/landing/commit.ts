// Commits as the user would, but for where the hooks run: they may run an agent's code.
import { readdir, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CoppiceError, msg, type Words } from '../../core/text/phrase';
import type { Worktree } from '../../engine/workspace/worktree-records';
import type { Git } from '../../platform/git/git';
import { askForPath, findId, gitPath, idOf, NO_HOOKS } from '../../platform/git/history';
import { operationsIn } from '../../platform/git/layout';
import type { GitOptions } from '../../platform/git/spawn';
import type { GitSteps } from '../../platform/steps/git-steps';
import { currentCommit, statusOf, withoutPrepared, type Cause } from '../worktrees';
import { filesWithMarkers, untouchedConflicts } from './markers';
import { Setback } from './setback';

export interface Committer {
  /** At the root of the checkout. */
  git: Git;
  /** Absent in a scratch checkout, which is thrown away with its locks. */
  steps?: GitSteps;
  /** Runs a shell command there. Without it, no hook runs. */
  shell?: (command: string) => Promise<{ passed: boolean; output: string; cause?: Cause }>;
  signal: AbortSignal;
}

export type JournalledCommitter = Committer & { steps: GitSteps };

const MOST_NAMED = 10;
const MESSAGE_FILE = 'COMMIT_EDITMSG';
// No path is put into the command, so that none needs quoting.
const MESSAGE_ARGUMENT = `"$(git rev-parse --path-format=absolute --git-path ${MESSAGE_FILE})"`;
const COMMIT_HOOKS = ['pre-commit', 'pre-merge-commit', 'prepare-commit-msg', 'commit-msg'];

/** Commits all of a checkout's work, but not what set-up made. Returns whether there was any. */
export async function commitAll(
  committer: Committer,
  message: () => Promise<string> | string,
  prepared?: Worktree['prepared'],
): Promise<boolean> {
  const { git } = committer;
  const operations = await operationsIn(dirname(await gitPath(git, 'HEAD')));
  // The commit concludes a merge.
  const operation = operations.find((each) => each !== 'merge');
  if (operation)
    throw CoppiceError.failed`A ${operation} is under way in ${git.cwd}. End it first.`;
  const head = await findId(git, 'HEAD');
  const staged = await stagedTree(committer).catch(() => undefined);
  if (head) {
    const snapshot = await currentCommit(git.asUser, prepared);
    const parents = await git.lines(['rev-parse', `${snapshot}^@`]);
    const isSame = (await idOf(git, `${snapshot}^{tree}`)) === (await idOf(git, 'HEAD^{tree}'));
    if (snapshot === head || (isSame && parents.length === 1)) return false;
    const marked = await filesWithMarkers(git, snapshot, parents);
    refuseConflicts([...new Set([...marked, ...(await untouchedConflicts(git))])]);
    await write(committer, ['read-tree', '--reset', snapshot]);
  } else await write(committer, ['add', '--all']);
  try {
    await commitStaged(committer, await message());
  } catch (error) {
    if (staged) await write(committer, ['read-tree', '--reset', staged]).catch(() => undefined);
    throw error;
  }
  return true;
}

export async function stagedTree(committer: Committer): Promise<string> {
  return (await write(committer, ['write-tree'])).trim();
}

/** Runs a command that locks the index or HEAD, with the user's filters and signing. */
export function write({ git, steps }: Committer, args: string[], options?: GitOptions) {
  const run = (held: Git) => held.asUser.run([...NO_HOOKS, ...args], options);
  return steps ? steps.withIndex(git, run) : run(git);
}

export function refuseConflicts(files: string[]): void {
  if (files.length === 0) return;
  const problem = msg`These files have conflicts that are not resolved. Edit or stage them:`;
  throw new Setback({ state: 'conflict', problem, files });
}

export async function commitStaged(
  committer: Committer,
  message: string,
  firstHook: 'pre-commit' | 'pre-merge-commit' = 'pre-commit',
): Promise<string> {
  const { git, signal } = committer;
  const file = await gitPath(git, MESSAGE_FILE);
  // An agent can write there, and may have left a link.
  await rm(file, { force: true });
  await writeFile(file, `${message.trim()}\n`, { flag: 'wx' });
  const runHook = await hooksOf(committer);
  await runHook(firstHook);
  await runHook('prepare-commit-msg', `${MESSAGE_ARGUMENT} message`);
  await runHook('commit-msg', MESSAGE_ARGUMENT);
  signal.throwIfAborted();
  await write(committer, ['commit', '--quiet', '--file', file], { signal });
  const commit = await idOf(git, 'HEAD');
  // As with git, what this one says changes nothing.
  await runHook('post-commit').catch(() => undefined);
  return commit;
}

export async function hasCommitHooks(git: Git): Promise<boolean> {
  return COMMIT_HOOKS.some(await hookFinder(git));
}

async function hookFinder(git: Git): Promise<(name: string) => boolean> {
  const folder = await askForPath(git.asUser, 'hooks');
  const files: string[] = folder ? await readdir(folder).catch(() => []) : [];
  const areConfigured = await git.ask(['config', '--get-regexp', '^hook\\.']);
  return (name) => !!areConfigured || files.includes(name);
}

/** Returns the way to run one of the checkout's hooks, which does nothing if it is not set. */
export async function hooksOf({ git, shell }: Committer) {
  const isSet = shell && (await hookFinder(git));
  return async (name: string, args = ''): Promise<void> => {
    if (!shell || !isSet?.(name)) return;
    const { passed, output, cause } = await shell(
      `git hook run --ignore-missing ${name} -- ${args}`,
    );
    if (passed) return;
    throw new Setback({ state: 'hook_failed', problem: msg`${name} failed.`, output }, cause);
  };
}

/**
 * What a commit of a worktree's work leaves out or takes along, and its author may not expect.
 * `git` is at the root of the worktree, whose work is not yet committed.
 */
export async function remarksOn(git: Git, { prepared, doubtful }: Worktree): Promise<Words[]> {
  const status = await statusOf(git.withFilters, { ignored: true });
  const work = new Set(await withoutPrepared(git, status, prepared));
  const unsure = new Set(doubtful);
  const inDoubt = status.filter(({ code, path }) => code !== '!!' && unsure.has(path));
  const [hidden, leftOut, taken] = [
    [...work].filter(({ isHidden }) => isHidden),
    inDoubt.filter((each) => !work.has(each)),
    inDoubt.filter((each) => work.has(each)),
  ].map((entries) => {
    const names = entries.slice(0, MOST_NAMED).map(({ path }) => path);
    return [...names, ...(entries.length > MOST_NAMED ? ['…'] : [])].join(', ');
  });
  return [
    hidden && msg`Left out, since git is told to overlook their edits: ${hidden}.`,
    leftOut &&
      msg`Left out, since set-up or the check writes them: ${leftOut}. Save one again to have it land.`,
    taken && msg`Taken for work, though set-up or the check also writes them: ${taken}.`,
  ].flatMap((remark) => remark || []);
}
