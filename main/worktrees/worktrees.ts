import { lstat, mkdir, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { exclusively } from '../checkpoints/exclusive';
import type { Home } from '../config/home';
import { CoppiceError, ignoreMissing, messageOf } from '../core/errors';
import type { Git } from '../git/git';
import { branchOf, checkName, folderNameOf } from './names';
import { freePortBlock } from './ports';
import { endProcessesOf } from './processes';
import { Records, type Worktree } from './records';
import { isBranchName, startPoint, tipOf, type Origin } from './start-point';
import { checkOutAsChanges, currentCommit } from './work';

export interface Creation extends Origin {
  name: string;
  /** If the name is taken, adds a number instead of refusing. */
  orSimilar?: boolean;
  subfolder: string;
  race?: string;
}

/** A project's worktrees, as git and their records have them. Any number of processes may use it. */
export class Worktrees {
  readonly records: Records;

  /** `git` is at the root of the project's own checkout. */
  constructor(
    readonly git: Git,
    private readonly home: Home,
    private readonly projectId: string,
  ) {
    this.records = Records.of(home, projectId);
  }

  async get(name: string): Promise<Worktree> {
    checkName(name);
    const worktree = await this.records.find(name);
    if (worktree) return worktree;
    throw new CoppiceError(
      'not_found',
      `There is no worktree "${name}". "coppice worktree list" shows them.`,
    );
  }

  /** Where a worktree of that name goes. No worktree's name starts with a dot. */
  async pathFor(name: string): Promise<string> {
    const folder = join(this.home.root, 'worktrees', this.projectId);
    await mkdir(folder, { recursive: true });
    return join(await realpath(folder), folderNameOf(name));
  }

  /** git does not take it well when two of its commands change the list of worktrees at once. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    return exclusively(this.records.folder, work);
  }

  /** Checks it out. It is then still to be prepared. */
  async create(creation: Creation): Promise<Worktree> {
    checkName(creation.name);
    const { base, commit } = await startPoint(this.git, creation);
    const changes = creation.withChanges ? await currentCommit(this.git) : undefined;
    return this.exclusively(async () => {
      const name = await this.#freeName(creation);
      const branch = creation.branch ?? branchOf(name);
      if (!(await isBranchName(this.git, branch)))
        throw new CoppiceError('usage', `"${branch}" is no branch.`);
      const ownsBranch = branch === branchOf(name);
      const known = {
        name,
        path: await this.pathFor(name),
        project: this.git.cwd,
        branch,
        ownsBranch,
        base,
        subfolder: creation.subfolder,
        race: creation.race,
      };
      const worktree = await exclusively(join(this.home.root, 'ports'), async () => {
        const port = await freePortBlock(this.home);
        return this.records.save({
          version: 1,
          ...known,
          port,
          createdAt: Date.now(),
          state: 'preparing',
          warnings: [],
        });
      });
      try {
        await this.#add(
          creation.branch
            ? [worktree.path, branch]
            : ['--no-track', '-b', branch, worktree.path, commit],
        );
        if (changes) await checkOutAsChanges(this.git.at(worktree.path).asUser, changes);
        return worktree;
      } catch (error) {
        await this.deleteCheckout(worktree.path);
        if (!creation.branch)
          await this.git.ask(['update-ref', '-d', `refs/heads/${branch}`, commit]);
        await this.records.delete(name);
        throw new CoppiceError('failed', `Cannot make the worktree ${name}: ${messageOf(error)}`);
      }
    });
  }

  /** Checks out again one whose folder is gone: at its branch, or detached at `commit`. */
  async reattach(worktree: Worktree, commit?: string): Promise<void> {
    const { name, path, branch } = worktree;
    if (!commit && !(await tipOf(this.git, branch))) {
      const remedy = `"coppice worktree remove ${name}" frees the name.`;
      throw new CoppiceError(
        'failed',
        `The folder and the branch of ${name} are both gone. ${remedy}`,
      );
    }
    await this.exclusively(async () => {
      if (await isThere(path)) return;
      await this.git.ask(['worktree', 'remove', '--force', path]);
      await this.#add(commit ? ['--detach', path, commit] : [path, branch]);
    });
  }

  /** Asks nothing: the caller has seen to it that no work is in there. Links are not followed. */
  async deleteCheckout(path: string): Promise<void> {
    await endProcessesOf(path);
    await rm(path, { recursive: true, force: true, maxRetries: 3 });
    // Not `prune`, which would also forget the user's worktrees on disks that are not mounted.
    await this.git.ask(['worktree', 'remove', '--force', '--force', path]);
  }

  #add(args: string[]): Promise<string> {
    return this.git.asUser.run(['worktree', 'add', '--quiet', ...args]);
  }

  async #freeName({ name: wanted, orSimilar, branch }: Creation): Promise<string> {
    // Some file systems do not tell the two cases of a letter apart.
    const taken = new Set((await this.records.list()).map(({ name }) => name.toLowerCase()));
    for (let number = 1; ; number++) {
      const name = number === 1 ? wanted : `${wanted}-${number}`;
      const exists =
        taken.has(name.toLowerCase()) ||
        (await isThere(this.records.fileOf(name))) ||
        (await isThere(await this.pathFor(name)));
      const branchExists = !branch && (await tipOf(this.git, branchOf(name)));
      if (!exists && !branchExists) return name;
      if (orSimilar) continue;
      const remedy = `Choose another name, or go on with it: --branch ${branchOf(name)}.`;
      throw new CoppiceError(
        'failed',
        exists
          ? `There is already a worktree "${name}".`
          : `The branch ${branchOf(name)} exists. ${remedy}`,
      );
    }
  }
}

export async function isThere(path: string): Promise<boolean> {
  return (await lstat(path).catch(ignoreMissing)) !== undefined;
}
