// The work that is in a worktree and nowhere else.
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, msg, PhrasedError } from '../../core/text/phrase';
import { DEPENDENCIES } from '../../engine/checkpoints/rebuilt';
import type { Holding, Worktree } from '../../engine/workspace/worktree-records';
import { filesIn, inBatches, infoOf, isThere, namesIn } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { findCommit } from '../../platform/git/history';
import { opaqueEntries } from '../../platform/git/index-entries';
import { inGitFolder, submoduleRepositories } from '../../platform/git/submodules';
import { stashOfWorktree } from '../../platform/sandbox/git/stash';
import { gitFolderOf } from './checkout';
import { oldArchiveFolder, oldArchiveHoldings } from './old-archives';
import { detachedCommits, leftBehind } from './pins';
import { tipOf } from './start-point';
import { isContainedIn, statusOf, surelyPrepared, withoutPrepared, type StatusEntry } from './work';
import type { Worktrees } from './worktrees';

const MOST_COMMITS = 200;

/** What cannot be read counts as work. The repository's filters run only if the user has asked. */
export async function wouldLose(
  store: Worktrees,
  worktree: Worktree,
  isAsked = false,
): Promise<Holding[]> {
  const git = isAsked ? store.git.withFilters : store.git;
  try {
    const { kept, archive, branch } = worktree;
    const files = archive
      ? await oldArchiveHoldings(git, archive.commit, oldArchiveFolder(store.records, worktree))
      : (kept?.holdings ?? (await holdingsInFiles(git, worktree)));
    const tips = [
      ...(archive ? [`${archive.commit}^`] : (kept?.commits ?? (await ownCommits(git, worktree)))),
      ...(worktree.removedAt === undefined
        ? [...(await detachedCommits(git, worktree)), await tipOf(git, branch)]
        : [...(kept?.detached ?? []), kept?.tip]),
    ];
    const known = tips.flatMap((tip) => tip ?? []);
    return [...files, ...(await unlanded(git, worktree, known))];
  } catch (error) {
    return [{ kind: 'unknown', what: messageOf(error) }];
  }
}

/** Gives each holding a version that differs once its file, or anything in its folder, does. */
export function withVersions({ path }: Worktree, holdings: Holding[]): Promise<Holding[]> {
  return inBatches(holdings, async (holding) => {
    if (holding.kind === 'commit' || holding.kind === 'unknown') return holding;
    const infos = await inBatches(await filesIn(path, holding.what), (file) => infoOf(path, file));
    const latest = infos.reduce((time, info) => Math.max(time, info?.ctimeMs ?? 0), 0);
    const bytes = infos.reduce((sum, info) => sum + (info?.size ?? 0), 0);
    return { ...holding, version: `${infos.length} ${bytes} ${latest}` };
  });
}

/** HEAD, and what it left behind. Also of a worktree whose folder was deleted by hand. */
export async function ownCommits(main: Git, { path }: Worktree): Promise<string[]> {
  const gitFolder = await gitFolderOf(main, path);
  const own = gitFolder && inGitFolder(main, gitFolder);
  const head = own && (await findCommit(own, 'HEAD'));
  return own && head ? [head, ...(await leftBehind(own))] : [];
}

/** All but the commits that its HEAD and its branch lead to. */
export async function holdingsInFiles(main: Git, worktree: Worktree): Promise<Holding[]> {
  const gitFolder = await gitFolderOf(main, worktree.path);
  const holdings = (await isThere(worktree.path))
    ? await fileHoldings(main.at(worktree.path), worktree)
    : [];
  for (const inner of gitFolder ? await submoduleRepositories(gitFolder) : [])
    holdings.push(...(await unpublished(inGitFolder(main, inner.gitFolder), inner.name)));
  for (const { id, message } of gitFolder ? await stashOfWorktree(gitFolder) : [])
    holdings.push({ kind: 'commit', what: `${id.slice(0, 7)} stash: ${message}` });
  return holdings;
}

async function fileHoldings(git: Git, worktree: Worktree): Promise<Holding[]> {
  const { path } = worktree;
  const prepared = surelyPrepared(worktree);
  // Without its own `.git`, git would answer for whatever repository lies above.
  const root = await realpath(await git.line(['rev-parse', '--show-toplevel']));
  if (root !== path) throw new PhrasedError(msg`${path} is no longer a worktree.`);

  const holdings: Holding[] = [];
  const status = await statusOf(git, { ignored: true });
  for (const entry of await withoutPrepared(git, status, prepared)) {
    const kind = kindOf(entry);
    // Such as the one that the sandbox reserves.
    const isEmptyFolder =
      kind === 'ignored' &&
      entry.path.endsWith('/') &&
      (await namesIn(join(path, entry.path))).length === 0;
    if (isEmptyFolder) continue;
    const madeAt = entry.path.endsWith('/') ? prepared?.[entry.path] : undefined;
    if (madeAt === undefined) holdings.push({ kind, what: entry.path });
    // Tools write their caches there all day.
    else if (!DEPENDENCIES.test(entry.path)) {
      for (const what of await filesIn(path, entry.path))
        if (((await infoOf(path, what))?.ctimeMs ?? 0) > madeAt) holdings.push({ kind, what });
    }
  }
  return holdings.concat(await embeddedHoldings(git.inert, ''));
}

function kindOf({ code, isNested }: StatusEntry): Holding['kind'] {
  if (code === '!!') return 'ignored';
  if (isNested) return 'submodule';
  return code === '??' ? 'untracked' : 'edit';
}

/** A repository that was added whole has its commits among the files. */
async function embeddedHoldings(git: Git, prefix: string): Promise<Holding[]> {
  const holdings: Holding[] = [];
  for (const { path } of (await opaqueEntries(git)).filter((each) => each.isRepository)) {
    const [dotGit, inner] = [await infoOf(git.cwd, path, '.git'), git.at(join(git.cwd, path))];
    if (dotGit?.isDirectory()) holdings.push(...(await unpublished(inner, prefix + path)));
    if (dotGit) holdings.push(...(await embeddedHoldings(inner, `${prefix}${path}/`)));
  }
  return holdings;
}

/** The commits that it was cloned with, and those that have landed, are under `refs/remotes` too. */
async function unpublished(inner: Git, name: string): Promise<Holding[]> {
  const tips = ['--all', ...(await leftBehind(inner))];
  const lines = await commitLines(inner, [...tips, '--not', '--remotes']);
  return lines.map((line) => ({ kind: 'submodule', what: `${name}: ${line}` }));
}

async function unlanded(git: Git, worktree: Worktree, tips: string[]): Promise<Holding[]> {
  const { base, branch, ownsBranch } = worktree;
  // The base may have been fetched but not pulled, or the work merged on the server.
  const places = [`refs/heads/${base}`, `refs/remotes/*/${base}`];
  const bases = await git.lines(['for-each-ref', '--format=%(refname)', ...places]);
  const open: string[] = [];
  for (const tip of new Set(tips)) {
    const contained = await Promise.all(bases.map((each) => isContainedIn(git, tip, each)));
    if (!contained.includes(true)) open.push(tip);
  }
  if (open.length === 0) return [];
  const safe = [...bases, ...(ownsBranch ? [] : [`refs/heads/${branch}`])];
  const lines = await commitLines(git, ['--ignore-missing', ...open, '--not', ...safe]);
  return lines.map((what) => ({ kind: 'commit', what }));
}

function commitLines(git: Git, revisions: string[]): Promise<string[]> {
  return git.lines(['log', `-${MOST_COMMITS}`, '--format=%h %s', ...revisions, '--']);
}
