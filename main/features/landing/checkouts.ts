// Committing and merging in a worktree that an agent may want to work in at any moment.
import { CoppiceError, msg } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import { taskOf } from '../../engine/session/titles';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Installed, Worktree } from '../../engine/workspace/worktree-records';
import type { WorktreeSettings } from '../../platform/config/schema';
import { isThere } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { changedPaths, findId, idOf, isAncestor } from '../../platform/git/history';
import { currentBranch } from '../../platform/git/repository';
import {
  concerning,
  currentCommit,
  runScript,
  stillLacking,
  suspectedCause,
  tipOf,
  type ProjectWorktrees,
} from '../worktrees';
import { commitAll, stagedTree, type Committer, type JournalledCommitter } from './commit';
import type { Landing } from './journal';
import { baseSide, mergeCommits, mergeInto } from './merging';
import { plainMessage } from './messages';
import { Updates } from './updates';

export interface Update {
  /** The commit of the base to merge. */
  base: string;
  /** The worktree's latest landing or revert. */
  last: Landing | undefined;
  withMarkers: boolean;
}

export async function baseTip(git: Git, base: string): Promise<string> {
  const tip = await tipOf(git, base);
  if (tip) return tip;
  throw CoppiceError.failed`The base branch ${base} is gone. "git branch ${base} COMMIT" brings it back.`;
}

/** Hooks run where the check does. `settings` are those of the project's own checkout. */
export function committerIn(
  workspace: Workspace,
  root: string,
  settings: WorktreeSettings,
  signal: AbortSignal,
  installs: Installed[] = [],
): Committer {
  const options = { sandboxed: settings.sandbox !== false, signal };
  const shell = async (command: string) => {
    // A hook need not run any of the agent's code, and one in a `.venv` could stand in for git.
    await workspace.sandbox.settle();
    const isConfined = options.sandboxed && workspace.sandbox.active;
    const isBare = !isConfined && !settings.setup && settings.install !== 'always';
    const result = await runScript(workspace, command, { ...options, isBare });
    const concerned = concerning(installs, workspace.checkout?.subfolder ?? '', '', result);
    // No trial follows, so what it printed is no evidence.
    return { ...result, cause: suspectedCause(concerned, { ...result, output: '' }) };
  };
  return { git: workspace.git.at(root), shell, signal };
}

/** Refuses while an agent works there. A run that is asked for meanwhile waits. */
export async function whileIdle<Result>(
  project: ProjectWorktrees,
  worktree: Worktree,
  signal: AbortSignal,
  work: (committer: JournalledCommitter, now: Worktree) => Promise<Result>,
): Promise<Result> {
  const { name, path, base, subfolder } = worktree;
  if (worktree.state === 'archived' || !(await isThere(`${path}/.git`))) {
    const remedy = msg`"coppice worktree restore ${name}" brings it back.`;
    throw CoppiceError.failed`${name} is not checked out. ${remedy}`;
  }
  if (((await untilAborted(project.resume(name), signal)) ?? worktree).state === 'preparing')
    throw CoppiceError.failed`${name} is still being set up.`;
  if (await project.isBusy(worktree))
    throw CoppiceError.failed`An agent is working in ${name}. Wait for it, or stop it.`;
  const workspace = await project.workspaceOf(worktree);
  const settings = await project.settings(subfolder);
  const committer = {
    ...committerIn(workspace, path, settings, signal, await stillLacking(worktree)),
    steps: project.store.gitSteps,
  };
  if ((await currentBranch(committer.git)) === base)
    throw CoppiceError.failed`${name} has its own base checked out. Switch it back.`;
  const agent = project.sessionsIn(worktree).find(({ summary }) => summary.title);
  const start = async () => work(committer, await project.scripts.settled(worktree, signal));
  return agent ? agent.whileIdle(start) : start();
}

export async function taskIn(project: ProjectWorktrees, worktree: Worktree) {
  const agent = await project.agentOf(worktree);
  return agent && taskOf(agent);
}

/** Returns the worktree's commit. */
export async function commitWork(
  project: ProjectWorktrees,
  worktree: Worktree,
  committer: Committer,
  message?: string,
): Promise<string> {
  const { git } = committer;
  const plain = async () => {
    if (await findId(git, 'MERGE_HEAD'))
      return `Merge branch '${worktree.base}' into ${worktree.branch}`;
    const files = await changedPaths(git, 'HEAD', await stagedTree(committer));
    return plainMessage(await taskIn(project, worktree), files);
  };
  await commitAll(committer, () => message ?? plain(), worktree.prepared);
  return idOf(git, 'HEAD');
}

/** Commits the work, and merges the base. Without `withMarkers`, a conflict changes nothing. */
export async function updateFromBase(
  project: ProjectWorktrees,
  worktree: Worktree,
  committer: JournalledCommitter,
  { base, last, withMarkers }: Update,
): Promise<{ changed: boolean; conflicts: string[] }> {
  const { git } = committer;
  const tip = await currentCommit(git.withFilters, worktree.prepared);
  if (await isAncestor(git, base, 'HEAD')) return { changed: false, conflicts: [] };
  const side = await baseSide(git, { base, tip, last });
  const trial = await mergeCommits(git, tip, side.commit);
  const foreseen = [...side.conflicts, ...trial.conflicts];
  if (foreseen.length > 0 && !withMarkers) return { changed: false, conflicts: foreseen };
  await commitWork(project, worktree, committer);
  if (await isAncestor(git, base, 'HEAD')) return { changed: true, conflicts: [] };
  const conflicts = await mergeInto(committer, worktree, side);
  if (conflicts.length > 0 || side.parent === base) return { changed: true, conflicts };
  return updateFromBase(project, worktree, committer, { base, last: undefined, withMarkers });
}

/**
 * After a squash or a revert, lets the worktree's history say so, for diffs and forecasts. One
 * that has gone on in the meantime is left alone: its next merge makes up for it.
 */
export async function catchUp(
  project: ProjectWorktrees,
  updates: Updates,
  worktree: Worktree,
  last: Landing,
) {
  await whileIdle(project, worktree, project.signal, async ({ git, steps, signal }, now) => {
    if (!last.commit) return;
    const present = await currentCommit(git.withFilters, now.prepared);
    if (present !== (await idOf(git, 'HEAD'))) return;
    const update = { base: last.commit, last, withMarkers: false };
    await updates.recording(now, last.commit, () =>
      updateFromBase(project, now, { git, steps, signal }, update),
    );
  });
}
