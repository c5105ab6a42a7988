// A conversation belongs to one worktree, and not to a later one that has the same name and path.
import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { CoppiceError, msg } from '../../core/text/phrase';
import type { Home } from '../../platform/config/home';
import { ignoreMissing, isThere } from '../../platform/files/entries';
import { isInside } from '../../platform/files/real-path';
import type { Repository } from '../../platform/git/repository';
import { identityOf, Records, type Worktree } from './worktree-records';

export interface Conversation {
  cwd: string;
  createdAt: number;
  /** Absent in a log of release 0.1.0, and in a subagent's. */
  worktreeCreatedAt?: number;
}

export function belongsTo(conversation: Conversation, { path, createdAt }: Worktree): boolean {
  const { cwd, worktreeCreatedAt } = conversation;
  if (!isInside(path, cwd)) return false;
  return worktreeCreatedAt === undefined
    ? conversation.createdAt >= createdAt
    : worktreeCreatedAt === createdAt;
}

/** Also if it has been removed, or has come back under another name. */
export async function worktreeOf(records: Records, conversation: Conversation) {
  const all = [...(await records.list()), ...(await records.removed())];
  const wasThere = (each: Worktree) =>
    each.formerPaths?.some((path) => belongsTo(conversation, { ...each, path }));
  return all.find((each) => belongsTo(conversation, each)) ?? all.find(wasThere);
}

/** Whether the folder is, or was, in one of the project's worktrees. */
export async function isAmongWorktrees(home: Home, projectId: string, folder: string) {
  const all = await realpath(join(home.root, 'worktrees', projectId)).catch(ignoreMissing);
  return all !== undefined && isInside(all, folder);
}

/** A separate git folder does not say where its checkout is, but the record of a worktree does. */
export async function projectRootOf(home: Home, { root, mainRoot }: Repository): Promise<string> {
  const projectId = basename(dirname(root));
  if (root === mainRoot || !(await isAmongWorktrees(home, projectId, root))) return mainRoot;
  const [any] = await Records.of(home, projectId).list();
  return any && (await isThere(any.project)) ? any.project : mainRoot;
}

export async function refuseIfWorktreeIsGone(
  home: Home,
  projectId: string,
  conversation: Conversation,
) {
  if (!(await isAmongWorktrees(home, projectId, conversation.cwd))) return;
  const worktree = await worktreeOf(Records.of(home, projectId), conversation);
  if (!worktree)
    throw CoppiceError.failed`This conversation's worktree has been removed, and is no longer kept.`;
  if (worktree.removedAt !== undefined) {
    const remedy = msg`"coppice worktree restore ${identityOf(worktree)}" brings it back.`;
    throw CoppiceError.failed`This conversation's worktree has been removed. ${remedy}`;
  }
  if (belongsTo(conversation, worktree)) return;
  const remedy = msg`"/worktree enter ${worktree.name}" goes on there.`;
  throw CoppiceError.failed`This conversation's worktree is now ${worktree.name}. ${remedy}`;
}
