// Merges between a worktree and its base.
import { rm, writeFile } from 'node:fs/promises';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Worktree } from '../../engine/workspace/worktree-records';
import type { Git } from '../../platform/git/git';
import {
  changedPaths,
  findCommit,
  gitPath,
  idOf,
  isAncestor,
  NO_HOOKS,
  standIn,
} from '../../platform/git/history';
import { listOf, onDisk } from '../../platform/git/paths';
import { statusOf, surelyPrepared, withoutPrepared } from '../worktrees';
import { refuseIfInTheWay } from './advance';
import { commitStaged, write, type Committer, type JournalledCommitter } from './commit';
import type { Landing } from './journal';
import { unmergedFiles } from './markers';

export interface Merged {
  tree: string;
  conflicts: string[];
}

/** The base's side of a merge with a worktree. */
export interface BaseSide {
  /** What to merge. */
  commit: string;
  /** What history will say was merged. */
  parent: string;
  /** Where reverted work no longer fits the base. That must be settled before the rest. */
  conflicts: string[];
}

/** Touches no checkout. */
export async function mergeCommits(git: Git, ours: string, theirs: string): Promise<Merged> {
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs];
  const [tree, ...conflicts] = await git.asUser.fields(args, { alsoFine: 1 });
  if (!tree) throw new PhrasedError(msg`git cannot merge ${theirs} with ${ours}.`);
  return { tree, conflicts: conflicts.filter(Boolean) };
}

/**
 * History does not say that a squash holds a worktree's commits, nor that a revert has taken them
 * out again. Until the worktree has merged its `last` landing or revert, stand-ins say so.
 */
export async function baseSide(
  git: Git,
  { base, tip, last }: { base: string; tip: string; last: Landing | undefined },
): Promise<BaseSide> {
  const plain = { commit: base, parent: base, conflicts: [] };
  const { work, commit, before, state, method } = last ?? {};
  if (!work || !commit || !before || (state === 'landed' && method === 'merge')) return plain;
  const applies =
    (await isAncestor(git, work, tip)) &&
    (await isAncestor(git, commit, base)) &&
    !(await isAncestor(git, commit, tip));
  if (!applies) return plain;
  const link = await standIn(git, state === 'reverted' ? before : commit, [commit, work]);
  const { tree, conflicts } = await mergeCommits(git, base, link);
  if (conflicts.length > 0) return { commit: link, parent: commit, conflicts };
  return { ...plain, commit: await standIn(git, tree, [base, link]) };
}

/** The base without what a landing brought. */
export async function withoutLanding(git: Git, base: string, landing: Landing): Promise<Merged> {
  const ground = await groundOf(git, landing);
  if (ground.conflicts.length > 0) return ground;
  return mergeCommits(git, base, await standIn(git, ground.tree, [landing.commit ?? '']));
}

/** The files that a landing adds its work to. What came from the remote is not that work. */
export async function groundOf(git: Git, { before = '', upstream }: Landing): Promise<Merged> {
  if (upstream) return mergeCommits(git, before, upstream);
  return { tree: await idOf(git, `${before}^{tree}`), conflicts: [] };
}

/** Merges into a worktree whose work is committed. Conflicts stay in its files, and are returned. */
export async function mergeInto(
  committer: JournalledCommitter,
  worktree: Worktree,
  side: BaseSide,
): Promise<string[]> {
  const { git, steps } = committer;
  const { base, branch } = worktree;
  const head = await idOf(git, 'HEAD');
  // The markers are labelled with what is named here.
  const theirs = (await findCommit(git, base)) === side.commit ? base : side.commit;
  const { tree, conflicts } = await mergeCommits(git, 'HEAD', theirs);
  await dropPrepared(committer, surelyPrepared(worktree), await changedPaths(git, head, tree));
  const same = await refuseIfInTheWay(git, head, tree);
  if (side.commit === side.parent && (await isAncestor(git, head, side.commit))) {
    await steps.moveCheckout(git, { from: head, to: side.commit, ref: 'HEAD', same });
    return [];
  }
  await steps.merge(git, { from: head, to: tree }, async (held) => {
    const flags = ['--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures'];
    const merge = ['merge', '--quiet', ...flags, '--no-squash', '--no-ff', '--no-commit', theirs];
    await held.asUser.run([...NO_HOOKS, ...merge], {
      alsoFine: conflicts.length > 0 ? 1 : undefined,
    });
    await idOf(git, 'MERGE_HEAD');
    await recordMerge(git, side.parent);
  });
  const unmerged = await unmergedFiles(git);
  if (unmerged.length === 0)
    await commitStaged(committer, `Merge branch '${base}' into ${branch}`, 'pre-merge-commit');
  return unmerged;
}

/** Makes the next commit a merge of `parent`, even if that could have been a fast-forward. */
export async function recordMerge(git: Git, parent: string): Promise<void> {
  for (const [name, text] of Object.entries({ MERGE_MODE: 'no-ff', MERGE_HEAD: `${parent}\n` })) {
    const file = await gitPath(git, name);
    await rm(file, { force: true });
    await writeFile(file, text, { flag: 'wx' });
  }
}

/** A lock file that set-up rewrote is nobody's work, and must not hold a merge up. */
async function dropPrepared(
  committer: Committer,
  prepared: Worktree['prepared'],
  wanted: string[],
) {
  const { git } = committer;
  const paths = new Set(wanted);
  const inTheWay = (await statusOf(git)).filter(({ path }) => paths.has(path));
  const work = new Set(await withoutPrepared(git, inTheWay, prepared));
  for (const { code, path } of inTheWay.filter((entry) => !work.has(entry))) {
    if (code === '??') await rm(onDisk(git.cwd, path));
    else await write(committer, ['checkout-index', '-fuz', '--stdin'], { input: listOf([path]) });
  }
}
