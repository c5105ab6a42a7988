// A commit only points at a repository that lies inside it, and a worktree has its own copy of each.
import { join } from 'node:path';
import type { Git } from '../git/git';
import { submodulesOf } from '../worktrees/holdings';
import type { Worktree } from '../worktrees/records';
import { statusOf, withoutPrepared } from '../worktrees/work';
import { isThere } from '../worktrees/worktrees';
import { changesBetween, NO_HOOKS } from './history';
import { Setback } from './setback';

/** Refuses work that a commit would leave out without a word. */
export async function refuseNestedWork(git: Git, prepared: Worktree['prepared']): Promise<void> {
  const nested = (await statusOf(git, { ignored: true })).filter(
    ({ code, path, isNested }) =>
      code !== '!!' && (path.endsWith('/') ? !prepared?.[path] : isNested),
  );
  const files = (await withoutPrepared(git, nested, prepared)).map(({ path }) => path);
  if (files.length === 0) return;
  const problem =
    'These are in a repository of their own, and would be left out. Commit them in their ' +
    "submodule, delete the folder's .git, or have git ignore the folder:";
  throw new Setback({ state: 'failed', problem, files });
}

/** Gives the project's own submodules the commits that the work points at, or refuses. */
export async function bringSubmoduleCommits(main: Git, git: Git, from: string, to: string) {
  const files: string[] = [];
  for (const { path, blob } of await movedSubmodules(main, from, to)) {
    const [own, inner] = [main.at(join(main.cwd, path)), git.at(join(git.cwd, path))];
    if (!(await hasCommit(inner, blob)) || (await hasCommit(own, blob))) continue;
    if (await isThere(join(own.cwd, '.git'))) {
      const fetch = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', inner.cwd];
      const local = [...NO_HOOKS, '-c', 'protocol.file.allow=always'];
      await own.asUser.run([...local, ...fetch, `${blob}:refs/coppice/landed/${blob}`]);
      // So that it no longer holds the worktree's removal back.
      await inner.run(['update-ref', 'refs/remotes/coppice/landed', blob]);
      continue;
    }
    const isNamed = (await submodulesOf(git)).some((each) => each.path === path);
    if (!isNamed || (await inner.run(['rev-list', '-1', blob, '--not', '--remotes'])))
      files.push(path);
  }
  if (files.length === 0) return;
  const problem =
    'Only a pointer to these repositories would land, and their files exist nowhere else. Push ' +
    'each and make it a submodule, or run "git rm --cached" on it and delete its .git:';
  throw new Setback({ state: 'failed', problem, files });
}

/** One that is at another commit, or has files in the way, stays as it is. */
export async function followSubmodules(checkout: Git, from: string, to: string): Promise<void> {
  for (const { path, blob, was } of await movedSubmodules(checkout, from, to)) {
    const inner = checkout.at(join(checkout.cwd, path));
    if (!(await hasCommit(inner, blob)) || (await inner.ask(['rev-parse', 'HEAD'])) !== was)
      continue;
    const flags = ['--quiet', '--detach', '--no-overwrite-ignore'];
    await inner.asUser.ask([...NO_HOOKS, 'checkout', ...flags, blob]);
  }
}

async function movedSubmodules(git: Git, from: string, to: string) {
  return [...(await changesBetween(git, from, to))].flatMap(([path, { isSubmodule, blob, was }]) =>
    isSubmodule && blob ? [{ path, blob, was }] : [],
  );
}

async function hasCommit(git: Git, commit: string): Promise<boolean> {
  // Without its own `.git`, git would answer for the repository above.
  if (!(await isThere(join(git.cwd, '.git')))) return false;
  return (await git.ask(['rev-parse', '--verify', '--quiet', `${commit}^{commit}`])) !== undefined;
}
