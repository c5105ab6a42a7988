// What Coppice writes into a user's repository: refs, an index, and the files of a checkout.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { isThere } from '../files/entries';
import type { Git } from '../git/git';
import { commonFolderOf, findCommit, gitPath, isAncestor, NO_HOOKS } from '../git/history';
import { branchAt } from '../git/layout';
import { listOf } from '../git/paths';
import { clearRefLocks, IndexLock } from './git-locks';
import { Originals, type Change } from './originals';
import { Steps, type Step } from './steps';

export interface RefChange {
  ref: string;
  /** `null` deletes it. */
  to: string | null;
  /** What it must be at. Empty: it must not exist. */
  from?: string;
}

export interface Move extends Change {
  /** The full name of the branch that must be checked out, or `HEAD` for whatever is. */
  ref: string;
  /** For `git update-ref`. */
  flags?: string[];
  /** Uncommitted files that already are as they will be. */
  same: string[];
  /** Files that stay as they are while the index moves, and so become uncommitted changes. */
  spared?: string[];
}

const intent = z.lazy(() =>
  z.object({
    root: z.string(),
    gitFolder: z.string(),
    refLocks: z.array(z.string()),
    change: z.optional(z.object({ from: z.string(), to: z.string() })),
    /** The ref that moves to the change's end. Without one, the change is a merge. */
    ref: z.optional(z.string()),
  }),
);
type Intent = z.infer<typeof intent>;

const REFRESH = ['update-index', '-q', '--ignore-submodules', '--unmerged', '--refresh'];
const MERGE_FILES = ['MERGE_HEAD', 'MERGE_MODE', 'MERGE_MSG', 'AUTO_MERGE'];

/** In each method, `git` is at the root of a checkout. */
export class GitSteps {
  readonly #steps: Steps<Intent>;

  constructor(
    folder: string,
    private readonly git: Git,
  ) {
    this.#steps = new Steps(folder, {
      name: 'git',
      intent,
      settle: (left, step) => this.#settle(left, step),
    });
  }

  async settle(): Promise<void> {
    await this.#steps.settle();
  }

  /** All or none. */
  async changeRefs(git: Git, changes: RefChange[], flags: string[] = []): Promise<void> {
    if (changes.length === 0) return;
    const input = changes.map(({ ref, to, from }) => {
      if (to === null) return `delete ${ref}${from ? ` ${from}` : ''}\n`;
      return from === ''
        ? `create ${ref} ${to}\n`
        : `update ${ref} ${to}${from ? ` ${from}` : ''}\n`;
    });
    // git would take a list that a crash has cut short for all of it.
    const transaction = `start\n${input.join('')}commit\n`;
    const refs = changes.flatMap(({ ref, to }) => (to === null ? [ref, 'packed-refs'] : [ref]));
    await this.withRefs(git, refs, (marked) =>
      marked.run(['update-ref', '-m', 'coppice', ...flags, '--stdin'], { input: transaction }),
    );
  }

  deleteRefs(git: Git, refs: string[]): Promise<void> {
    const changes = refs.map((ref) => ({ ref, to: null }));
    return this.changeRefs(git, changes);
  }

  /** For commands that lock these refs. */
  async withRefs<Result>(git: Git, refs: string[], work: (git: Git) => Promise<Result>) {
    return this.#run(await intentOf(git, refs), (step) => work(git.with(step.variables)));
  }

  /** For commands that write the index, and may move HEAD. */
  async withIndex<Result>(git: Git, work: (git: Git) => Promise<Result>): Promise<Result> {
    return this.#holding(git, await intentOf(git, ['HEAD']), (held) => work(held));
  }

  /** Files, ref and index move together or not at all. False if `ref` is not checked out. */
  async moveCheckout(
    git: Git,
    { from, to, ref, flags, same, spared = [] }: Move,
  ): Promise<boolean> {
    const planned = { ...(await intentOf(git, [])), change: { from, to }, ref };
    return this.#holding(git, planned, async (held, { folder }) => {
      // Nobody can switch branches while the index is held.
      if (ref !== 'HEAD' && (await branchAt(planned.gitFolder)) !== ref) return false;
      const run = (args: string[], input?: string) =>
        held.asUser.run([...NO_HOOKS, ...args], { input });
      await new Originals(git, planned.change, folder).keep();
      if (same.length > 0)
        await run(['update-index', '--add', '--remove', '-z', '--stdin'], listOf(same));
      await run(REFRESH);
      const files = spared.length > 0 ? await sparing(git, planned.change, spared, folder) : to;
      await run(['read-tree', '--no-recurse-submodules', '-m', '-u', from, files]);
      if (files !== to) await run(['read-tree', '-m', '-i', files, to]);
      // `post-merge` hooks look there for what has changed.
      const changes = [
        { ref, to, from },
        { ref: 'ORIG_HEAD', to: from },
      ];
      await this.changeRefs(git, changes, flags);
      return true;
    });
  }

  /** For a merge that makes no commit. If it fails or is cut short, it never began. */
  async merge(git: Git, change: Change, work: (git: Git) => Promise<void>): Promise<void> {
    const planned = { ...(await intentOf(git, ['ORIG_HEAD', 'AUTO_MERGE'])), change };
    return this.#holding(git, planned, async (held, { folder }) => {
      await new Originals(git, change, folder).keep();
      await held.asUser.run([...NO_HOOKS, ...REFRESH]);
      await work(held);
    });
  }

  /** After files were written behind git's back, so that it need not read them at each look. */
  async refreshIndex(git: Git): Promise<void> {
    await this.withIndex(git, (held) => held.withFilters.run(REFRESH));
  }

  #holding<Result>(
    git: Git,
    planned: Intent,
    work: (held: Git, lock: IndexLock) => Promise<Result>,
  ): Promise<Result> {
    return this.#run(planned, async (step) => {
      const lock = new IndexLock(planned.gitFolder, step);
      await lock.take();
      const result = await work(git.with({ ...step.variables, GIT_INDEX_FILE: lock.draft }), lock);
      if (await isThere(lock.draft)) await lock.install();
      await lock.release();
      return result;
    });
  }

  async #run<Result>(planned: Intent, work: (step: Step) => Promise<Result>): Promise<Result> {
    await this.settle();
    return this.#steps.run(planned, work);
  }

  async #settle({ root, gitFolder, refLocks, change, ref }: Intent, step: Step): Promise<void> {
    if (step.isAbandoned) await clearRefLocks(refLocks, step);
    const lock = new IndexLock(gitFolder, step);
    const git = this.git.at(root).with(step.variables);
    const originals = change && new Originals(git, change, lock.folder);
    if (change && (await originals?.areKept()) && (await isThere(root))) {
      // Installing the draft is the last thing that a step does.
      const isUnfinished = await isThere(lock.draft);
      if (ref && (await hasMoved(git, ref, change))) {
        if (isUnfinished) await finishIndex(git, lock, change);
      } else if (isUnfinished) {
        await originals?.rollBack();
        if (!ref) for (const name of MERGE_FILES) await rm(join(gitFolder, name), { force: true });
      }
      await originals?.forget();
    }
    await lock.release();
  }
}

/** The tree of the change's end, but with these files as they were at its start. */
async function sparing(git: Git, { from, to }: Change, paths: string[], folder: string) {
  const onCopy = git.with({ GIT_INDEX_FILE: join(folder, 'spared') });
  const run = (args: string[], input?: string) =>
    onCopy.run(['-c', 'core.splitIndex=false', ...args], { input });
  const spared = new Set(paths);
  const listing = await git.run(['diff-tree', '-r', '-z', to, from]);
  const entries = [...listing.matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]*)\0/g)].flatMap(
    ([, mode, blob, path = '']) => (spared.has(path) ? `${mode} ${blob}\t${path}` : []),
  );
  await run(['read-tree', to]);
  await run(['update-index', '-z', '--index-info'], listOf(entries));
  return (await run(['write-tree'])).trim();
}

/** A ref that was to move back holds the change's end either way. */
async function hasMoved(git: Git, ref: string, { from, to }: Change): Promise<boolean> {
  if (!(await isAncestor(git, to, ref))) return false;
  const isBack = from !== to && (await isAncestor(git, to, from));
  return !isBack || !(await isAncestor(git, from, ref));
}

/** If someone has deleted the lock, they may also have staged something. */
async function finishIndex(git: Git, lock: IndexLock, { from, to }: Change): Promise<void> {
  if ((await findCommit(git, 'HEAD')) !== to) return;
  if (!(await lock.isHeld())) await lock.take();
  await git.run(['read-tree', '-m', '-i', from, to], { variables: { GIT_INDEX_FILE: lock.draft } });
  await lock.install();
}

/** A change of a branch also locks the HEAD that is on it, and the other way round. */
async function intentOf(git: Git, refs: string[]): Promise<Intent> {
  const [head, common] = await Promise.all([gitPath(git, 'HEAD'), commonFolderOf(git)]);
  const gitFolder = join(head, '..');
  const branch = await branchAt(gitFolder);
  const movesHead = refs.some((ref) => ref === 'HEAD' || ref === branch);
  const all = new Set([...refs, ...(movesHead ? ['HEAD', branch ?? 'HEAD'] : [])]);
  const refLocks = [...all].flatMap((ref) => {
    const file = join(/^[A-Z_]+$/.test(ref) ? gitFolder : common, ref);
    return ref === 'packed-refs' ? [`${file}.lock`, `${file}.new`] : [`${file}.lock`];
  });
  return { root: git.cwd, gitFolder, refLocks };
}
