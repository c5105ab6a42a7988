import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { CoppiceError } from '../../core/text/phrase';
import type { Workspace } from '../../engine/workspace/workspace';
import { Records } from '../../engine/workspace/worktree-records';
import { between, type Comparison } from '../../platform/git/comparison';
import { findCommit, idOf } from '../../platform/git/history';
import { currentCommit, forkPoint } from '../worktrees';
import type { ReviewFacts, SignOff } from './contract';
import { changeRecord, readRecord, type ReviewRecord } from './record';
import { TrialMerger } from './trial-merge';

const USUAL_BASES = ['main', 'master'];

/** A later worktree that has the same path starts afresh. */
export async function recordFileOf(workspace: Workspace): Promise<string> {
  const { engine, projectId, cwd } = workspace;
  const key = `${cwd} ${(await worktreeOf(workspace))?.createdAt ?? ''}`;
  const name = createHash('sha256').update(key).digest('hex').slice(0, 16);
  return join(engine.home.projectFolder(projectId), 'reviews', `${name}.json`);
}

export function trialFolderOf({ engine, projectId }: Pick<Workspace, 'engine' | 'projectId'>) {
  return join(engine.home.projectFolder(projectId), 'trial-merges');
}

export async function factsOf(
  workspace: Workspace,
  { reviewed }: Pick<ReviewRecord, 'reviewed'>,
): Promise<ReviewFacts> {
  const [base = null, head, isKept] = await Promise.all([
    baseOf(workspace),
    findCommit(workspace.git, 'HEAD'),
    // Nothing refers to the commit, so in time git collects it.
    reviewed && findCommit(workspace.git, reviewed.commit),
  ]);
  const inWorktree = workspace.worktreeName !== undefined;
  return { inWorktree, base, canMark: !!head, reviewedAt: reviewed && isKept ? reviewed.at : null };
}

export async function markReviewed(workspace: Workspace): Promise<void> {
  const { commit } = await presentOf(workspace);
  await changeRecord(await recordFileOf(workspace), (record) => {
    record.reviewed = { commit, at: Date.now() };
  });
  workspace.changes.poke();
}

export async function signOff(workspace: Workspace, author: string, signed: boolean) {
  const tree = signed ? await presentTree(workspace) : undefined;
  await changeRecord(await recordFileOf(workspace), (record) => {
    const others = (record.signOffs ?? []).filter((each) => each.author !== author);
    record.signOffs = tree ? [...others, { author, at: Date.now(), tree }] : others;
  });
  workspace.changes.poke();
}

export async function signOffsOf(
  workspace: Workspace,
  { signOffs = [] }: ReviewRecord,
): Promise<SignOff[]> {
  const now = signOffs.length > 0 && (await presentTree(workspace).catch(() => undefined));
  return signOffs.map(({ author, at, tree }) => ({ author, at, isStale: tree !== now }));
}

/** What landing would bring, committed or not. */
export async function sinceBase(workspace: Workspace): Promise<Comparison> {
  const [base, { commit }] = await Promise.all([baseOf(workspace), presentOf(workspace)]);
  if (base === undefined) throw CoppiceError.failed`This folder has no base branch.`;
  const start = await forkPoint(workspace.git, { base }, commit).catch(() => {
    throw CoppiceError.failed`The base ${base} is gone, or shares no history with this.`;
  });
  return between(workspace.git, start, commit);
}

/** What has come in from the base meanwhile is left out, unless it conflicts with what was seen. */
export async function sinceReview(workspace: Workspace): Promise<Comparison> {
  const { reviewed } = await readRecord(await recordFileOf(workspace));
  if (!reviewed) throw CoppiceError.failed`Nothing here has been marked as reviewed yet.`;
  const [base, { root, commit }] = await Promise.all([baseOf(workspace), presentOf(workspace)]);
  const forkOf = async (of: string) =>
    base && (await forkPoint(root, { base }, of).catch(() => undefined));
  const [then, now] = await Promise.all([forkOf(reviewed.commit), forkOf(commit)]);
  const updated =
    then && now && then !== now
      ? await new TrialMerger(root, trialFolderOf(workspace)).merge(reviewed.commit, now)
      : undefined;
  const start = updated?.files.length === 0 ? updated.tree : reviewed.commit;
  return between(workspace.git, start, commit);
}

/** A commit of the same files leaves it as it is. */
async function presentTree(workspace: Workspace): Promise<string> {
  const { root, commit } = await presentOf(workspace);
  return idOf(root, `${commit}^{tree}`);
}

async function presentOf(workspace: Workspace) {
  const { git } = workspace;
  const root = git.at((await git.run(['rev-parse', '--show-toplevel'])).replace(/\r?\n$/, ''));
  return { root, commit: await currentCommit(root, (await worktreeOf(workspace))?.prepared) };
}

/** Outside a worktree, the repository's default branch, while another one is checked out. */
async function baseOf(workspace: Workspace): Promise<string | undefined> {
  const worktree = await worktreeOf(workspace);
  if (worktree) return worktree.base;
  const { git } = workspace;
  const remoteHead = await git.ask(['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']);
  const names = [...(remoteHead ? [remoteHead.split('/').slice(3).join('/')] : []), ...USUAL_BASES];
  const refs = names.map((name) => `refs/heads/${name}`);
  const listed = await git.ask(['for-each-ref', '--format=%(HEAD)%(refname:lstrip=2)', ...refs]);
  const branches = listed?.split('\n') ?? [];
  const base = names.find((name) => branches.some((branch) => branch.slice(1) === name));
  return branches.includes(`*${base}`) ? undefined : base;
}

async function worktreeOf({ engine, projectId, worktreeName }: Workspace) {
  if (worktreeName === undefined) return undefined;
  return Records.of(engine.home, projectId).find(worktreeName);
}
