// The checkout in which a result is set up, committed and checked. Only the queue's holder uses it.
import { commitStaged } from '../../landing/commit';
import { NO_HOOKS } from '../../landing/history';
import type { Landing } from '../../landing/journal';
import { recordMerge } from '../../landing/merging';
import { Setback } from '../../landing/setback';
import type { WorktreeSettings } from '../../worktrees/settings';
import { isThere } from '../../worktrees/worktrees';
import type { ProjectWorktrees } from '../worktrees/project-worktrees';
import { runScript } from '../worktrees/scripts';
import { committerIn } from './checkouts';

export interface Candidate {
  /** The first parent. */
  onto: string;
  tree: string;
  /** The second parent, for a merge. */
  merged?: string;
  message: string;
  subfolder: string;
  settings: WorktreeSettings;
}

const SCRATCH_NAME = '.landing';

/** Returns the commit, once it has passed the check. */
export async function buildAndCheck(
  project: ProjectWorktrees,
  { onto, tree, merged, message, subfolder, settings }: Candidate,
  signal: AbortSignal,
  report: (changes: Partial<Landing>) => Promise<void>,
): Promise<string> {
  const { store } = project;
  const path = await store.pathFor(SCRATCH_NAME);
  const git = store.git.at(path);
  const options = { sandboxed: settings.sandbox !== false, signal };
  await report({ step: 'preparing' });
  if (await isThere(path)) await removeScratch(project);
  const { port, release } = await store.borrowPorts();
  const checkout = { path, subfolder, port };
  try {
    // Forced, since git may still have one on record whose folder is gone.
    const add = ['worktree', 'add', '--quiet', '--force', '--force', '--detach', path, onto];
    await store.exclusively(() => store.git.asUser.run(add));
    await git.asUser.run([...NO_HOOKS, 'read-tree', '--reset', '-u', tree]);
    // Set-up comes first, since hooks need what it installs.
    const { problem } = await project.prepare(checkout, options);
    if (problem)
      throw new Setback({ state: 'check_failed', problem: 'Set-up failed.', output: problem });

    const workspace = await project.workspaceOf(checkout);
    await git.run(['read-tree', '--reset', tree]);
    if (merged) await recordMerge(git, merged);
    const committer = committerIn(workspace, path, settings, signal);
    const commit = await commitStaged(committer, message, merged ? 'pre-merge-commit' : undefined);

    const { check } = settings;
    if (!check) return commit;
    await report({ step: 'checking', check });
    const { passed, output } = await runScript(workspace, check, options);
    if (passed) return commit;
    const failure = `worktree.check (${check}) failed on the merged result.`;
    throw new Setback({ state: 'check_failed', problem: failure, output });
  } finally {
    // The next landing tries again, and says why it cannot.
    await removeScratch(project).catch(() => undefined);
    await release();
  }
}

/** Also ends what a crash left running there. */
export async function removeScratch(project: ProjectWorktrees): Promise<void> {
  const path = await project.store.pathFor(SCRATCH_NAME);
  await project.release({ path, subfolder: '', port: 0 });
  await project.store.exclusively(() => project.store.deleteCheckout(path));
}
