import { CoppiceError, wordsOf } from '../../core/text/phrase';
import type { Git } from '../../platform/git/git';
import { findCommit, idOf } from '../../platform/git/history';
import { currentBranch } from '../../platform/git/repository';

export interface Origin {
  /** The local branch to start from and land on. Default: the one that is checked out. */
  base?: string;
  /** Starts from the base as its remote has it now. */
  fetch?: boolean;
  /** Goes on with this branch, local or remote, instead of making one. */
  branch?: string;
  /** Brings a copy of the uncommitted changes of the project's own checkout. */
  withChanges?: boolean;
}

const FETCH_TIMEOUT_MS = 120_000;

export function tipOf(git: Git, branch: string): Promise<string | undefined> {
  return findCommit(git, `refs/heads/${branch}`);
}

export async function startPoint(
  git: Git,
  origin: Origin,
): Promise<{ base: string; commit: string }> {
  if ([origin.fetch, origin.branch, origin.withChanges].filter(Boolean).length > 1)
    throw CoppiceError.usage`Start from the fetched base, a branch, or your changes: only one of them.`;
  const checkedOut = await currentBranch(git);
  const base = origin.base ?? checkedOut;
  if (!base) throw CoppiceError.usage`HEAD is detached, so name the base branch to start from.`;
  const commit = (await isBranchName(git, base)) ? await tipOf(git, base) : undefined;
  if (!commit) {
    throw base === checkedOut
      ? CoppiceError.failed`The repository has no commit yet. Make one, or work in the folder itself.`
      : CoppiceError.failed`There is no branch "${base}".`;
  }
  if (origin.withChanges && base !== checkedOut)
    throw CoppiceError.usage`Your uncommitted changes are on ${checkedOut ?? 'HEAD'}, not on ${base}.`;
  return { base, commit: origin.fetch ? await fetched(git, base) : commit };
}

/** Not `main~2`, `@{-1}` or a flag. */
export async function isBranchName(git: Git, name: string): Promise<boolean> {
  if (name.startsWith('-')) return false;
  return (await git.ask(['check-ref-format', `refs/heads/${name}`])) !== undefined;
}

/** The local branch stays where it is. */
async function fetched(git: Git, base: string): Promise<string> {
  const remote = (await git.ask(['config', `branch.${base}.remote`])) ?? 'origin';
  const source = (await git.ask(['config', `branch.${base}.merge`])) ?? `refs/heads/${base}`;
  const tracking = `refs/remotes/${remote}/${source.replace('refs/heads/', '')}`;
  try {
    await git.asUser.run(['fetch', '--quiet', '--', remote, `+${source}:${tracking}`], {
      timeoutMs: FETCH_TIMEOUT_MS,
    });
    return await idOf(git, tracking);
  } catch (error) {
    throw CoppiceError.failed`Cannot fetch ${base} from ${remote}: ${wordsOf(error)}`;
  }
}
