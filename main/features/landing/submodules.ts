// A commit only points at a repository that lies inside it, and a worktree has its own copy of each.
import { join } from 'node:path';
import { msg } from '../../core/text/phrase';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { isThere } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { changesBetween, findCommit, gitPath, NO_HOOKS } from '../../platform/git/history';
import { inGitFolder, submodulesOf } from '../../platform/git/submodules';
import type { GitSteps } from '../../platform/steps/git-steps';
import { statusOf, withoutPrepared } from '../worktrees';
import { checkoutOf, refuseIfInTheWay, type Move } from './advance';
import { Setback } from './setback';

/** One repository, as the project's own checkout and as the worktree have it. */
interface Pair {
  own: Git | undefined;
  inner: Git;
  /** From the project's root: empty, or ending in a slash. */
  prefix: string;
}

const FETCH = [...NO_HOOKS, 'fetch', '--quiet', '--no-tags', '--no-recurse-submodules'];
const FETCH_TIMEOUT_MS = 120_000;

/** Refuses work that a commit would leave out without a word. */
export async function refuseNestedWork(git: Git, prepared: Worktree['prepared']): Promise<void> {
  const nested = (await statusOf(git, { ignored: true })).filter(
    ({ code, path, isNested }) =>
      code !== '!!' && (path.endsWith('/') ? !prepared?.[path] : isNested),
  );
  const files = (await withoutPrepared(git, nested, prepared)).map(({ path }) => path);
  if (files.length === 0) return;
  const problem = msg`These are in a repository of their own, and would be left out. Commit them in their submodule, delete the folder's .git, or have git ignore the folder:`;
  throw new Setback({ state: 'failed', problem, files });
}

/** Gives the project's own submodules, at any depth, the commits that the work points at, or refuses. */
export async function bringSubmoduleCommits(
  steps: GitSteps,
  checkouts: Omit<Pair, 'prefix'>,
  from: string,
  to: string,
): Promise<void> {
  const files = await bring(steps, { ...checkouts, prefix: '' }, from, to);
  if (files.length === 0) return;
  const problem = msg`Only a pointer to these repositories would land, and their files exist nowhere else. Push each and make it a submodule, or run "git rm --cached" on it and delete its .git:`;
  throw new Setback({ state: 'failed', problem, files });
}

/** Returns the paths of the submodules whose commit cannot be brought. */
async function bring(steps: GitSteps, outer: Pair, from: string, to: string): Promise<string[]> {
  const lost: string[] = [];
  for (const { path, blob, was } of await movedSubmodules(outer.inner, from, to)) {
    const named = await submodulesOf(outer.inner, ['--blob', `${to}:.gitmodules`]);
    const name = named.find((each) => each.path === path)?.name;
    const own = outer.own && (await checkoutAt(outer.own, path));
    const inner = (await checkoutAt(outer.inner, path)) ?? (await putAway(outer.inner, name));
    if (!inner || !(await findCommit(inner, blob))) {
      if (own && !(await isAtHand(own, blob))) lost.push(outer.prefix + path);
      continue;
    }
    if (own) {
      const ref = `refs/coppice/landed/${blob}`;
      const fetch = ['-c', 'protocol.file.allow=always', ...FETCH, inner.cwd, `${blob}:${ref}`];
      await steps.withRefs(own, [ref], (marked) => marked.asUser.run(fetch));
      // So that it no longer holds the worktree's removal back.
      await steps.changeRefs(inner, [{ ref: `refs/remotes/coppice/landed-${blob}`, to: blob }]);
    } else if (!name || (await inner.run(['rev-list', '-1', blob, '--not', '--remotes'])))
      lost.push(outer.prefix + path);
    const start = (await findCommit(inner, was)) ?? (await inner.line(['mktree']));
    const pair = { own, inner, prefix: `${outer.prefix}${path}/` };
    lost.push(...(await bring(steps, pair, start, blob)));
  }
  return lost;
}

/** In the base's checkout. A submodule stays if it is at another commit or has files in the way. */
export async function followSubmodules(git: Git, steps: GitSteps, { base, before, commit }: Move) {
  const checkout = await checkoutOf(git, base).catch(() => undefined);
  if (checkout) await follow(steps, checkout, before, commit).catch(() => undefined);
}

async function follow(steps: GitSteps, checkout: Git, from: string, to: string) {
  for (const { path, blob, was } of await movedSubmodules(checkout, from, to)) {
    const inner = await checkoutAt(checkout, path);
    if (!inner) continue;
    try {
      if ((await findCommit(inner, 'HEAD')) === was) {
        const same = await refuseIfInTheWay(inner, was, blob);
        const move = { from: was, to: blob, ref: 'HEAD', flags: ['--no-deref'], same };
        await steps.moveCheckout(inner, move);
      }
      if ((await findCommit(inner, 'HEAD')) === blob) await follow(steps, inner, was, blob);
    } catch {
      // The landing stands, and `git status` shows which submodule is behind.
    }
  }
}

async function movedSubmodules(git: Git, from: string, to: string) {
  return [...(await changesBetween(git, from, to))].flatMap(([path, { isSubmodule, blob, was }]) =>
    isSubmodule && blob ? [{ path, blob, was }] : [],
  );
}

/** Without its own `.git`, git would answer for the repository above. */
async function checkoutAt(outer: Git, path: string): Promise<Git | undefined> {
  const folder = join(outer.cwd, path);
  if (!(await isThere(join(folder, '.git')))) return undefined;
  return outer.with({ GIT_DIR: undefined, GIT_WORK_TREE: undefined }).at(folder);
}

/** The repository of a submodule that is no longer checked out. */
async function putAway(outer: Git, name: string | undefined): Promise<Git | undefined> {
  const folder = name && (await gitPath(outer, `modules/${name}`));
  return folder && (await isThere(folder)) ? inGitFolder(outer, folder) : undefined;
}

async function isAtHand(own: Git, commit: string): Promise<boolean> {
  if (!(await findCommit(own, commit)))
    await own.asUser.ask(FETCH, { timeoutMs: FETCH_TIMEOUT_MS });
  return (await findCommit(own, commit)) !== undefined;
}
