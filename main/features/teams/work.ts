// What is in the members' worktrees.
import { join, relative } from 'node:path';
import { CoppiceError, messageOf } from '../../core/text/phrase';
import type { FileAccess } from '../../core/tools';
import type { Session, Sessions } from '../../engine/session/session';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { changedPaths } from '../../platform/git/history';
import { diffHoldsSecret } from '../../platform/secrets/committed';
import type { ChecksOf } from '../checks';
import {
  baseTip,
  committerIn,
  lastMove,
  tellModel,
  updateFromBase,
  type QueueOf,
} from '../landing';
import { currentCommit, forkPoint, type Repositories, type Repository } from '../worktrees';
import type { Member } from './team';

const MOST_FILES_SHOWN = 200;

export interface TeamNeeds {
  sessions: Sessions;
  repositories: Repositories;
  checksOf: ChecksOf;
  queueOf: QueueOf;
}

export async function repositoryOf({ repositories }: TeamNeeds, { workspace }: Session) {
  return (await repositories.of(workspace)).repository;
}

/** `undefined` if the worktree has been removed. */
export async function findWorktree({ worktrees }: Repository, { worktree }: Member) {
  const found = await worktrees.store.records.find(worktree.name);
  return found?.createdAt === worktree.createdAt ? found : undefined;
}

export async function worktreeOf(repository: Repository, member: Member): Promise<Worktree> {
  const worktree = await findWorktree(repository, member);
  if (worktree) return worktree;
  throw CoppiceError.notFound`The worktree of ${member.name} has been removed.`;
}

/** What has not landed, committed or not. */
export async function changesOf(repository: Repository, member: Member) {
  const worktree = await worktreeOf(repository, member);
  const git = repository.worktrees.store.git.at(worktree.path);
  const to = await currentCommit(git, worktree.prepared);
  const from = await forkPoint(git, worktree, to);
  return { worktree, git, from, to, files: await changedPaths(git, from, to) };
}

/** Leaves out the files that the reader's rules would hide in its own folder, and secrets. */
export async function diffOf(repository: Repository, member: Member, reader: FileAccess) {
  const { worktree, git, from, to, files } = await changesOf(repository, member);
  if (files.length === 0) return `${member.name} has no changes that have not landed.`;
  const shown: string[] = [];
  for (const file of files.slice(0, MOST_FILES_SHOWN)) {
    const inFolder = relative(join(worktree.path, worktree.subfolder), join(worktree.path, file));
    if ((await reader.mayRead(inFolder)) && !(await diffHoldsSecret(git, [from, to], file)))
      shown.push(file);
  }
  const options = ['-r', '-p', '--no-color', '--no-ext-diff', '--no-textconv'];
  const diff =
    shown.length > 0 ? await git.run(['diff-tree', ...options, from, to, '--', ...shown]) : '';
  const rest = files.length - shown.length;
  return diff + (rest > 0 ? `[Not shown: ${rest} of ${files.length} files.]` : '');
}

/** Between the member's own steps, merges what has landed. Returns why it could not. */
export async function bringInBase(needs: TeamNeeds, session: Session, member: Member) {
  try {
    const repository = await repositoryOf(needs, session);
    const { worktrees } = repository;
    const { signal } = worktrees;
    const worktree = await worktrees.scripts.settled(await worktreeOf(repository, member), signal);
    const { path, base, subfolder } = worktree;
    const settings = await worktrees.settings(subfolder);
    const steps = worktrees.store.gitSteps;
    const committer = { ...committerIn(session.workspace, path, settings, signal), steps };
    const { landings } = needs.queueOf(repository);
    const tip = await baseTip(worktrees.store.git, base);
    const update = {
      base: tip,
      last: lastMove(await landings.historyOf(worktree)),
      withMarkers: false,
    };
    const { conflicts } = await landings.updates.recording(worktree, tip, () =>
      updateFromBase(worktrees, worktree, committer, update),
    );
    tellModel(session);
    if (conflicts.length > 0) {
      const cause = `your changes to ${conflicts.join(', ')} conflict with it`;
      return `Your worktree lacks what has landed on ${base}: ${cause}. Tell the lead.`;
    }
    return undefined;
  } catch (error) {
    return `What has landed could not be merged into your worktree: ${messageOf(error)}`;
  }
}
