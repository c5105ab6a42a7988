// The checkout in which a result is set up, committed and checked. Only the queue's holder uses it.
import { commitStaged } from '../../landing/commit';
import type { Landing } from '../../landing/journal';
import { recordMerge } from '../../landing/merging';
import { Setback } from '../../landing/setback';
import type { WorktreeSettings } from '../../worktrees/settings';
import { readTree } from '../../worktrees/checkout';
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
  const options = { sandboxed: settings.sandbox !== false, signal };
  await report({ step: 'preparing' });
  return project.withScratch({ name: SCRATCH_NAME, commit: onto, subfolder }, async (checkout) => {
    const git = project.store.git.at(checkout.path);
    await readTree(git.asUser, tree);
    // Set-up comes first, since hooks need what it installs.
    const { problem } = await project.scripts.prepare(checkout, options);
    if (problem)
      throw new Setback({ state: 'check_failed', problem: 'Set-up failed.', output: problem });

    const workspace = await project.workspaceOf(checkout);
    await git.run(['read-tree', '--reset', tree]);
    if (merged) await recordMerge(git, merged);
    const committer = committerIn(workspace, checkout.path, settings, signal);
    const commit = await commitStaged(committer, message, merged ? 'pre-merge-commit' : undefined);

    const { check } = settings;
    if (!check) return commit;
    await report({ step: 'checking', check });
    const { passed, output } = await runScript(workspace, check, options);
    if (passed) return commit;
    const failure = `worktree.check (${check}) failed on the merged result.`;
    throw new Setback({ state: 'check_failed', problem: failure, output });
  });
}
