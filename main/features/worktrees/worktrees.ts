import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { allKeywordsOf, differenceOf } from '../../core/text/gist';
import { CoppiceError, msg, wordsOf } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import { branchOf, checkName, folderNameOf, nameFrom } from '../../engine/workspace/worktree-names';
import {
  identityOf,
  Records,
  type Checkout,
  type Worktree,
} from '../../engine/workspace/worktree-records';
import type { Home } from '../../platform/config/home';
import { isThere } from '../../platform/files/entries';
import { withLock } from '../../platform/files/lock';
import { renamePatiently } from '../../platform/files/rename';
import type { Git } from '../../platform/git/git';
import type { Parts } from '../../platform/git/submodules';
import { settleStandIns } from '../../platform/sandbox/git/repository';
import { knownKeys } from '../../platform/secrets/known-keys';
import { GitSteps } from '../../platform/steps/git-steps';
import { Steps, stepsFolder, type Step } from '../../platform/steps/steps';
import {
  checkOut,
  copyChanges,
  deleteCheckout,
  draftOf,
  gitFolderOf,
  place,
  runCheckoutHook,
} from './checkout';
import { move, settleMove, type Move } from './moves';
import { borrowPortBlock, freePortBlock } from './ports';
import { isBranchName, startPoint, type Origin } from './start-point';

export interface Creation extends Origin {
  name: string;
  /** If the name is taken, adds a number instead of refusing. */
  orSimilar?: boolean;
  /** Of its task. One of them is added in place of the number, if it tells the tasks apart. */
  keywords?: string[];
  subfolder: string;
  /** Whose branch is the default base, and whose changes are brought. Default: the main checkout. */
  checkout?: Git;
  race?: string;
  byAgent?: boolean;
}

export interface Scratch {
  /** Starts with a dot. */
  name: string;
  commit: string;
  subfolder: string;
}

const SECOND_MS = 1000;
const MOST_KEYWORDS = 60;

/** A scratch checkout of the worktree's base. */
export function scratchOf({ name, base, subfolder }: Worktree, purpose: string): Scratch {
  return { name: `.${purpose}-${folderNameOf(name)}`, commit: `refs/heads/${base}`, subfolder };
}

/** A project's worktrees, as git and their records have them. Any number of processes may use it. */
export class Worktrees {
  readonly records: Records;
  readonly gitSteps: GitSteps;
  readonly #moves: Steps<Move>;

  /** `git` is at the root of the project's own checkout. */
  constructor(
    readonly git: Git,
    readonly home: Home,
    private readonly projectId: string,
  ) {
    this.records = Records.of(home, projectId);
    const folder = stepsFolder(home, projectId);
    this.gitSteps = new GitSteps(folder, git);
    const settle = (left: Move, step: Step) => settleMove(this, left, step);
    this.#moves = new Steps(folder, { name: 'worktree', intent: move, settle });
  }

  async get(name: string): Promise<Worktree> {
    checkName(name);
    const worktree = await this.records.find(name);
    if (worktree) return worktree;
    throw CoppiceError.notFound`There is no worktree "${name}". "coppice worktree list" shows them.`;
  }

  /** A worktree's record as it is now. Not that of a later one of the same name. */
  async current({ name, createdAt }: Pick<Worktree, 'name' | 'createdAt'>): Promise<Worktree> {
    const worktree = await this.records.find(name);
    if (worktree?.createdAt === createdAt) return worktree;
    throw CoppiceError.failed`${name} has been removed.`;
  }

  /** By its id, or the latest of that name. */
  async getRemoved(id: string): Promise<Worktree> {
    const all = await this.records.removed();
    const found = all.find((each) => identityOf(each) === id || each.name === id);
    if (found) return found;
    throw CoppiceError.notFound`No removed worktree "${id}" is kept. "coppice worktree removed" shows them.`;
  }

  /** Refuses a worktree that has been put away meanwhile. */
  update(target: Worktree, changes: Partial<Worktree>): Promise<Worktree> {
    return this.exclusively(async () => {
      const worktree = await this.current(target);
      if (worktree.state !== 'archived') return this.records.save({ ...worktree, ...changes });
      throw CoppiceError.failed`The worktree ${target.name} is archived.`;
    });
  }

  /** Where a worktree of that name goes. No worktree's name starts with a dot. */
  async pathFor(name: string): Promise<string> {
    const folder = join(this.home.root, 'worktrees', this.projectId);
    await mkdir(folder, { recursive: true });
    return join(await realpath(folder), folderNameOf(name));
  }

  /** Settles what a crash has left, without waiting for a step that is in good hands. */
  async recover(): Promise<void> {
    await this.gitSteps.settle();
    await settleStandIns(this.home, this.git);
    if (await this.#moves.hasAbandoned()) await this.exclusively(() => Promise.resolve());
  }

  /** For whatever changes the list of worktrees, or a record. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.whileLocked(() => this.settleMoves().then(work));
  }

  whileLocked<Result>(work: () => Promise<Result>): Promise<Result> {
    return withLock(this.records.folder, work);
  }

  /** The caller holds the lock, as it does for `move` and `make`. */
  async settleMoves(): Promise<void> {
    await this.gitSteps.settle();
    await settleStandIns(this.home, this.git);
    await this.#moves.settle();
  }

  /** `work` goes as far as the rename with which the step takes effect. */
  move(intent: Move, work: (step: Step) => Promise<void>): Promise<void> {
    return this.#moves.run(intent, async (step) => {
      await work(step);
      await settleMove(this, intent, step);
    });
  }

  /** Puts the checkout that `build` makes into place. It is then still to be set up. */
  async make(
    worktree: Worktree,
    build: (git: Git, draft: Parts) => Promise<void>,
    newBranchAt?: string,
  ): Promise<Worktree> {
    const { name, path, branch } = worktree;
    await this.move({ type: 'make', worktree, newBranchAt }, async (step) => {
      const ref = `refs/heads/${branch}`;
      if (newBranchAt)
        await this.gitSteps.changeRefs(this.git, [{ ref, to: newBranchAt, from: '' }]);
      const draft = await draftOf(this.git, path, step);
      await build(this.git.with(step.variables), draft);
      await renamePatiently(draft.files, path);
    });
    if (await this.#hasOwnFilters()) await this.freshenIndex(path);
    const warnings = await runCheckoutHook(this.git.at(path)).then(
      () => [],
      (error: unknown) => [msg`post-checkout failed: ${wordsOf(error)}`],
    );
    const made = await this.get(name);
    return warnings.length > 0 ? this.records.save({ ...made, warnings }) : made;
  }

  /**
   * git reads a file again unless its index is newer, by whole seconds. Coppice's own git lacks
   * the repository's filters, and would then take each filtered file for changed.
   */
  async freshenIndex(path: string): Promise<void> {
    if (await this.#hasOwnFilters()) await pause(SECOND_MS);
    await this.gitSteps.refreshIndex(this.git.at(path)).catch(() => undefined);
  }

  async #hasOwnFilters(): Promise<boolean> {
    return (await this.git.ask(['config', '--local', '--get-regexp', '^filter\\.'])) !== undefined;
  }

  async create(creation: Creation): Promise<Worktree> {
    checkName(creation.name);
    const { checkout = this.git, subfolder, race, byAgent, keywords } = creation;
    const { base, commit } = await startPoint(checkout, creation);
    return this.exclusively(async () => {
      const wanted = distinctName(creation, await this.records.list());
      const name = await freeName(this, { ...creation, name: wanted });
      const branch = creation.branch ?? branchOf(name);
      if (!(await isBranchName(this.git, branch)))
        throw CoppiceError.usage`"${branch}" is no branch.`;
      const path = await this.pathFor(name);
      await this.refuseIfInTheWay({ name, path });
      const worktree: Worktree = {
        version: 1,
        ...{ name, path, project: this.git.cwd, branch, base, subfolder, race, byAgent, keywords },
        ownsBranch: branch === branchOf(name),
        port: await freePortBlock(this.home, { path, port: 0 }),
        createdAt: Date.now(),
        state: 'preparing',
        warnings: [],
      };
      const build = async (git: Git, draft: Parts) => {
        // git makes a branch that only a remote has.
        await this.gitSteps.withRefs(git, [`refs/heads/${branch}`], () =>
          checkOut(git, draft, [branch]),
        );
        if (creation.withChanges) await copyChanges(checkout, draft.files);
      };
      return this.make(worktree, build, creation.branch ? undefined : commit).catch(
        (error: unknown) => {
          throw CoppiceError.failed`Cannot make the worktree ${name}: ${wordsOf(error)}`;
        },
      );
    });
  }

  /** Runs `work` in a checkout of the commit that has no record, and is deleted afterwards. */
  async withScratch<Result>(
    { name, commit, subfolder }: Scratch,
    work: (checkout: Checkout) => Promise<Result>,
  ): Promise<Result> {
    const path = await this.pathFor(name);
    await this.recover();
    const { port, release } = await borrowPortBlock(this.home);
    const intent = { type: 'scratch', path } as const;
    const inScratch = async (step: Step) => {
      await this.exclusively(async () => {
        // A checkout that could not be deleted, or that release 0.1.0 left.
        await deleteCheckout(this.git, path);
        const draft = await draftOf(this.git, path, step);
        await checkOut(this.git.with(step.variables), draft, ['--detach', commit]);
        await place(this.git, draft, path);
      });
      await runCheckoutHook(this.git.at(path));
      const result = await work({ path, subfolder, port });
      await deleteCheckout(this.git, path).catch(() => undefined);
      return result;
    };
    return this.#moves.run(intent, inScratch).finally(release);
  }

  async refuseIfInTheWay({ name, path }: Pick<Worktree, 'name' | 'path'>): Promise<void> {
    if (await isThere(path))
      throw CoppiceError.failed`${path} is in the way of the archived ${name}. Move or delete it.`;
    if (await gitFolderOf(this.git, path))
      throw CoppiceError.failed`git still lists ${path}. "git worktree prune" forgets it.`;
  }
}

/** For a worktree that is named after its task. */
export function namingFor(task: string): Pick<Creation, 'name' | 'orSimilar' | 'keywords'> {
  const masked = knownKeys.mask(task);
  const keywords = allKeywordsOf(masked).slice(0, MOST_KEYWORDS);
  return { name: nameFrom(masked), orSimilar: true, keywords };
}

function distinctName({ name, keywords = [] }: Creation, worktrees: Worktree[]): string {
  if (!worktrees.some((each) => each.name === name && each.keywords)) return name;
  const alike = worktrees.filter((each) => `${each.name}-`.startsWith(`${name}-`));
  const others = alike.map((each) => each.keywords ?? []);
  const word = differenceOf(keywords, others);
  return word ? `${name}-${word}` : name;
}

/** The caller holds the lock. */
export async function freeName(
  store: Worktrees,
  { name: wanted, orSimilar, branch }: Omit<Creation, 'subfolder'>,
): Promise<string> {
  // Some file systems do not tell the two cases of a letter apart.
  const taken = new Set((await store.records.list()).map(({ name }) => name.toLowerCase()));
  const list = ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/coppice'];
  const branches = await store.git.lines(list);
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted}-${number}`;
    const exists =
      taken.has(name.toLowerCase()) ||
      (await isThere(store.records.fileOf(name))) ||
      (await isThere(await store.pathFor(name)));
    const rival = branch ? undefined : branches.find((each) => clash(each, branchOf(name)));
    if (!exists && !rival) return name;
    // No number helps against a branch that is named like one of the folders above.
    if (orSimilar && !branchOf(name).startsWith(`${rival}/`)) continue;
    if (!exists && rival !== branchOf(name)) {
      const problem = msg`git cannot have a branch ${branchOf(name)} beside the branch ${rival}.`;
      throw CoppiceError.failed`${problem} Choose another name, or rename that branch.`;
    }
    const remedy = msg`Choose another name, or go on with it: --branch ${branchOf(name)}.`;
    throw exists
      ? CoppiceError.failed`There is already a worktree "${name}".`
      : CoppiceError.failed`The branch ${branchOf(name)} exists. ${remedy}`;
  }
}

/** git keeps branches as files, so none can be named like a folder of another. */
function clash(one: string, other: string): boolean {
  return `${one}/`.startsWith(`${other}/`) || other.startsWith(`${one}/`);
}
