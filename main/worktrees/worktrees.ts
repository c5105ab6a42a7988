import { lstat, mkdir, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { exclusively } from '../checkpoints/exclusive';
import type { Home } from '../config/home';
import { CoppiceError, ignoreMissing, messageOf } from '../core/errors';
import type { Git } from '../git/git';
import { lastHead } from './detached';
import { branchOf, checkName, folderNameOf } from './names';
import { borrowPortBlock, freePortBlock } from './ports';
import { endProcessesOf } from './processes';
import { Records, type Worktree } from './records';
import { isBranchName, startPoint, tipOf, type Origin } from './start-point';
import { emptyTrash, moveToTrash } from './trash';
import { checkOutAsChanges, currentCommit } from './work';

export interface Creation extends Origin {
  name: string;
  /** If the name is taken, adds a number instead of refusing. */
  orSimilar?: boolean;
  subfolder: string;
  /** Whose branch is the default base, and whose changes are brought. Default: the main checkout. */
  checkout?: Git;
  race?: string;
  byAgent?: boolean;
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

  /** For a checkout that has no record. */
  borrowPorts() {
    return borrowPortBlock(this.home);
  }

  /** git does not take it well when two of its commands change the list of worktrees at once. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    return exclusively(this.records.folder, work);
  }

  /** Checks it out. It is then still to be prepared. */
  async create(creation: Creation): Promise<Worktree> {
    checkName(creation.name);
    const { checkout = this.git } = creation;
    const { base, commit } = await startPoint(checkout, creation);
    const changes = creation.withChanges ? await currentCommit(checkout) : undefined;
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
        byAgent: creation.byAgent,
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

  /** Checks out again one whose folder is gone: detached at `wanted` or where it was, or at its branch. */
  async reattach(worktree: Worktree, wanted?: string): Promise<void> {
    const { name, path, branch } = worktree;
    const last = await lastHead(this.git, path);
    const commit = wanted ?? (last?.isDetached ? last.commit : undefined);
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
    await moveToTrash(path);
    // Not `prune`, which would also forget the user's worktrees on disks that are not mounted.
    await this.git.ask(['worktree', 'remove', '--force', '--force', path]);
    await emptyTrash(dirname(path));
  }

  #add(args: string[]): Promise<string> {
    return this.git.asUser.run(['worktree', 'add', '--quiet', ...args]);
  }

  async #freeName({ name: wanted, orSimilar, branch }: Creation): Promise<string> {
    // Some file systems do not tell the two cases of a letter apart.
    const taken = new Set((await this.records.list()).map(({ name }) => name.toLowerCase()));
    const list = ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/coppice'];
    const branches = (await this.git.run(list)).split('\n').filter(Boolean);
    for (let number = 1; ; number++) {
      const name = number === 1 ? wanted : `${wanted}-${number}`;
      const exists =
        taken.has(name.toLowerCase()) ||
        (await isThere(this.records.fileOf(name))) ||
        (await isThere(await this.pathFor(name)));
      const rival = branch ? undefined : branches.find((each) => clash(each, branchOf(name)));
      if (!exists && !rival) return name;
      // No number helps against a branch that is named like one of the folders above.
      if (orSimilar && !branchOf(name).startsWith(`${rival}/`)) continue;
      if (!exists && rival !== branchOf(name)) {
        const problem = `git cannot have a branch ${branchOf(name)} beside the branch ${rival}.`;
        throw new CoppiceError('failed', `${problem} Choose another name, or rename that branch.`);
      }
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

/** git keeps branches as files, so none can be named like a folder of another. */
function clash(one: string, other: string): boolean {
  return `${one}/`.startsWith(`${other}/`) || other.startsWith(`${one}/`);
}

export async function isThere(path: string): Promise<boolean> {
  return (await lstat(path).catch(ignoreMissing)) !== undefined;
}
