// The checkout in which a result is set up, committed and checked. Only the queue's holder uses it.
import { msg } from '../../core/text/phrase';
import type { WorktreeSettings } from '../../platform/config/schema';
import {
  causeOfFailedCheck,
  readTree,
  runScript,
  setsUpOnBase,
  type ProjectWorktrees,
} from '../worktrees';
import { committerIn } from './checkouts';
import { commitStaged, hasCommitHooks } from './commit';
import type { Landing } from './journal';
import { recordMerge } from './merging';
import { Setback } from './setback';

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
  const base = { name: SCRATCH_NAME, commit: onto, subfolder };
  const { check } = settings;
  const outcome = await project.withScratch(base, async (checkout) => {
    const git = project.store.git.at(checkout.path);
    await readTree(git.asUser, tree);
    // Set-up comes first, since hooks need what it installs.
    const needsInstalls = async () => !!check || (await hasCommitHooks(git));
    const { problem, installs } = await project.scripts.prepare(checkout, options, {
      needsInstalls,
    });
    if (problem) return { problem };

    const workspace = await project.workspaceOf(checkout);
    await git.run(['read-tree', '--reset', tree]);
    if (merged) await recordMerge(git, merged);
    const committer = committerIn(workspace, checkout.path, settings, signal, installs);
    const commit = await commitStaged(committer, message, merged ? 'pre-merge-commit' : undefined);

    if (!check) return { commit };
    await report({ step: 'checking', check });
    const result = await runScript(workspace, check, options);
    return result.passed ? { commit } : { failed: { check, result, installs } };
  });
  if (outcome.commit) return outcome.commit;

  const { failed, problem: output } = outcome;
  if (!failed) {
    const lacksSetUp = !(await setsUpOnBase(project, base, options)) || undefined;
    throw new Setback({ state: 'check_failed', problem: msg`Set-up failed.`, output, lacksSetUp });
  }
  const problem = msg`worktree.check (${check}) failed on the merged result.`;
  const failure = { state: 'check_failed', problem, output: failed.result.output } as const;
  throw new Setback(failure, await causeOfFailedCheck(project, base, failed, options));
}
