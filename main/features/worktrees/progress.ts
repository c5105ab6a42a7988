import { watch } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Emitter, type Dispose } from '../../core/emitter';
import { msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { Coalescer } from '../../core/timing';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { isThere } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { findId, linesBetween } from '../../platform/git/history';
import type { Progress } from './contract';
import type { ProjectWorktrees } from './project-worktrees';
import { tipOf } from './start-point';
import { currentCommit } from './work';

const SETTLE_MS = 100;

export interface Measured {
  worktree: Worktree;
  /** `undefined` if it is not checked out, or cannot be read. */
  progress: Progress | undefined;
  /** Why it cannot be read. */
  problem?: Words;
}

export async function isMeasurable({ state, path }: Worktree): Promise<boolean> {
  return /ready|failed/.test(state) && (await isThere(path));
}

export function tryToMeasure(main: Git, worktree: Worktree, known?: Progress): Promise<Measured> {
  return measure(main, worktree, known).then(
    (progress) => ({ worktree, progress }),
    (error: unknown) => ({ worktree, progress: undefined, problem: wordsOf(error) }),
  );
}

export async function measure(main: Git, worktree: Worktree, known?: Progress): Promise<Progress> {
  const git = main.at(worktree.path);
  const [commit, baseCommit] = await Promise.all([
    currentCommit(git, worktree.prepared),
    tipOf(main, worktree.base),
  ]);
  if (!baseCommit) throw new PhrasedError(msg`The base ${worktree.base} is gone.`);
  if (known?.commit === commit && known.baseCommit === baseCommit) return known;
  const start = await forkPoint(main, worktree, commit);
  return { commit, baseCommit, ...(await linesBetween(git, start, commit)) };
}

/** Where a commit left the base. What the base's remote already has is not the worktree's work. */
export async function forkPoint(
  git: Git,
  { base }: Pick<Worktree, 'base'>,
  commit: string,
): Promise<string> {
  // A base that tracks nothing is fetched from `origin`.
  const upstream =
    (await findId(git, `${base}@{upstream}`)) ?? (await findId(git, `refs/remotes/origin/${base}`));
  return git.line(['merge-base', commit, `refs/heads/${base}`, ...(upstream ? [upstream] : [])]);
}

/** Keeps every worktree of a project measured, driven by changes, while someone listens. */
export class ProgressWatch {
  /** Oldest first. */
  latest: Measured[] = [];
  /** Whether `latest` is being kept up. */
  isWatching = false;
  readonly #measured = new Emitter<Measured[]>();
  readonly #refresher = new Coalescer(SETTLE_MS, () => this.#refreshInTurn());
  /** The ways to stop each watch, by what it watches. */
  readonly #watches = new Map<string, Dispose>();
  /** The worktrees whose files may have changed, or all. */
  #stale: Set<string> | 'all' = 'all';
  #work = Promise.resolve();

  constructor(private readonly project: ProjectWorktrees) {
    project.changed.on(() => this.refresh());
  }

  /** The listener is called soon, and then after every change. */
  on(listener: (measured: Measured[]) => void): Dispose {
    const stop = this.#measured.on(listener);
    if (this.isWatching) listener(this.latest);
    else this.refresh();
    return () => {
      stop();
      if (this.#measured.size === 0) void this.close();
    };
  }

  refresh(name?: string): void {
    if (name === undefined) this.#stale = 'all';
    else if (this.#stale !== 'all') this.#stale.add(name);
    if (this.#measured.size > 0) this.#refresher.request();
  }

  /** Resolves once `latest` is true to the records, and to that worktree's files, as they are now. */
  async catchUp(name?: string): Promise<void> {
    if (name !== undefined && this.#stale !== 'all') this.#stale.add(name);
    if (this.#measured.size > 0) await this.#refreshInTurn();
  }

  #refreshInTurn(): Promise<void> {
    return (this.#work = this.#work.then(() => this.#refresh()).catch(() => undefined));
  }

  async close(): Promise<void> {
    this.#refresher.cancel();
    this.isWatching = false;
    await this.#work;
    if (this.#measured.size === 0 || this.project.signal.aborted) this.#keepOnly(new Set());
  }

  async #refresh(): Promise<void> {
    const { store } = this.project;
    const stale = this.#stale;
    this.#stale = new Set();
    const { folder } = store.records;
    const wanted = new Set([folder]);
    await mkdir(folder, { recursive: true });
    if (!this.#watches.has(folder)) this.#watches.set(folder, this.#watch(folder));

    const measured: Measured[] = [];
    for (const worktree of await store.records.list()) {
      const known = this.latest.find((each) => each.worktree.name === worktree.name)?.progress;
      const usable = await isMeasurable(worktree);
      if (usable) await this.#watchWorktree(worktree, wanted).catch(() => undefined);
      const isFresh = known && stale !== 'all' && !stale.has(worktree.name);
      if (usable && !isFresh) measured.push(await tryToMeasure(store.git, worktree, known));
      else measured.push({ worktree, progress: usable ? known : undefined });
    }
    this.#keepOnly(wanted);
    this.isWatching = this.#measured.size > 0;
    this.#measured.emit((this.latest = measured));
  }

  async #watchWorktree(worktree: Worktree, wanted: Set<string>): Promise<void> {
    const { git } = this.project.store;
    const key = `${worktree.name} ${worktree.createdAt}`;
    const baseKey = `base ${worktree.base}`;
    wanted.add(key).add(baseKey);
    if (!this.#watches.has(baseKey)) {
      const ref = await git.line(['rev-parse', '--git-path', `refs/heads/${worktree.base}`]);
      this.#watches.set(baseKey, this.#watch(dirname(resolve(git.cwd, ref))));
    }
    if (this.#watches.has(key)) return;
    const { changes } = await this.project.workspaceOf(worktree);
    const stop = changes.on(() => this.refresh(worktree.name));
    this.#watches.set(key, stop);
    await changes.watch();
  }

  /** Without a watch, all that is lost is the live view of what other processes do. */
  #watch(folder: string): Dispose {
    try {
      const watcher = watch(folder, (_event, name) => name?.endsWith('.log') || this.refresh());
      watcher.on('error', () => watcher.close());
      return () => watcher.close();
    } catch {
      return () => undefined;
    }
  }

  #keepOnly(wanted: Set<string>): void {
    for (const [key, stop] of this.#watches) {
      if (wanted.has(key)) continue;
      this.#watches.delete(key);
      stop();
    }
  }
}
