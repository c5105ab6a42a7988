import { join } from 'node:path';
import type { Environment, Home } from '../config/home';
import { messageOf } from '../core/errors';
import type { Git } from '../git/git';
import { markDoubtful } from './attribution';
import { coverageOf } from './coverage';
import { isOlderThan, keepFile, recordedPath } from './disk';
import { pruneIfDue } from './prune';
import { isSame, type Checkpoint, type CheckpointStart, type FileChange } from './records';
import { compareSnapshots } from './snapshot-notes';
import { Snapshots } from './snapshots';
import { Store } from './store';

/** A call that may change files: these, given as absolute paths, or else any. */
export interface Watched {
  callId: string;
  paths: string[] | undefined;
  /** Its shell command, if it has one. */
  command: string;
  signal: AbortSignal;
}

export interface OpenCheckpoint {
  start: CheckpointStart;
  /** Never fails: what went wrong is part of the checkpoint. `undefined` if `giveUp` cut it short. */
  finish(giveUp?: AbortSignal): Promise<Checkpoint | undefined>;
}

interface Overlap {
  /** `undefined` for a command. */
  paths: string[] | undefined;
  shared: boolean;
  writtenByOthers: Set<string>;
}

/** Finds out what the calls in one workspace change. */
export class Checkpoints {
  readonly store: Store;
  readonly #snapshots: Snapshots;
  readonly #running = new Set<Overlap>();
  readonly #closing = new AbortController();
  #pruning: Promise<void> | undefined;

  constructor(
    private readonly git: Git,
    projectId: string,
    { home, environment }: { home: Home; environment: Environment },
  ) {
    this.store = new Store(
      join(home.projectFolder(projectId), 'checkpoints'),
      git.cwd,
      environment,
    );
    this.#snapshots = new Snapshots(this.store, () => coverageOf(git, home.root, environment));
  }

  async open({ callId, paths: given, command, signal }: Watched): Promise<OpenCheckpoint> {
    const { cwd } = this.git;
    const start: CheckpointStart = { type: 'checkpoint_start', callId };
    const overlap: Overlap = { paths: undefined, shared: false, writtenByOthers: new Set() };
    const openedAt = Date.now();
    let problem: string | undefined;
    const unkept: string[] = [];
    try {
      overlap.paths = given && (await Promise.all(given.map((path) => recordedPath(cwd, path))));
      this.#enter(overlap);
      if (overlap.paths) start.files = await this.#keepFiles(overlap.paths, unkept);
      else
        [start.snapshot, start.head] = await Promise.all([
          this.#snapshots.take(signal),
          this.#head(),
        ]);
    } catch (error) {
      problem = messageOf(error);
    }

    const startedAt = Date.now();
    const finish = async (giveUp?: AbortSignal) => {
      const durationMs = Date.now() - startedAt;
      const checkpoint = await this.compare(start, startedAt, { unkept, giveUp });
      this.#running.delete(overlap);
      if (checkpoint.problem !== undefined && giveUp?.aborted) return undefined;
      // A failure leaves the old checkpoints in place, and the next process tries again.
      this.#pruning ??= pruneIfDue(this.store, this.#closing.signal).catch(() => undefined);
      if (problem !== undefined) return { ...checkpoint, problem };
      if (overlap.paths) return checkpoint;
      const marked = await markDoubtful(checkpoint.changes, {
        ...overlap,
        command,
        cwd,
        durationMs,
      });
      return { ...checkpoint, changes: await markMovedIn(marked, cwd, openedAt) };
    };
    return { start, finish };
  }

  /** What has changed since `start`. */
  async compare(
    start: CheckpointStart,
    startedAt: number,
    { unkept = [], giveUp }: { unkept?: string[]; giveUp?: AbortSignal } = {},
  ): Promise<Checkpoint> {
    const checkpoint: Checkpoint = {
      type: 'checkpoint',
      callId: start.callId,
      startedAt,
      changes: [],
    };
    let skipped = [...unkept];
    try {
      if (start.snapshot) {
        const [now, head] = await Promise.all([
          this.#snapshots.take(
            AbortSignal.any([this.#closing.signal, ...(giveUp ? [giveUp] : [])]),
          ),
          this.#head(),
        ]);
        if (head !== start.head) checkpoint.movedTo = head;
        const found = await compareSnapshots(this.store, start.snapshot, now);
        [checkpoint.changes, skipped] = [found.changes, found.skipped];
        if (found.uncovered.length > 0) checkpoint.uncovered = found.uncovered;
      }
      for (const { path, version: before } of start.files ?? []) {
        const [kept] = await this.#keepFiles([path], skipped);
        const change: FileChange | undefined = kept && { path, before, after: kept.version };
        if (change && !isSame(before, change.after)) checkpoint.changes.push(change);
      }
    } catch (error) {
      checkpoint.problem = messageOf(error);
    }
    return skipped.length > 0 ? { ...checkpoint, skipped } : checkpoint;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#pruning;
  }

  #enter(overlap: Overlap): void {
    const tell = (told: Overlap, about: Overlap) => {
      told.shared ||= !about.paths;
      for (const path of about.paths ?? []) told.writtenByOthers.add(path);
    };
    for (const other of this.#running) {
      tell(other, overlap);
      tell(overlap, other);
    }
    this.#running.add(overlap);
  }

  async #keepFiles(paths: string[], unkept: string[]) {
    const files: NonNullable<CheckpointStart['files']> = [];
    for (const path of paths) {
      const version = await keepFile(this.store, path);
      if (version === undefined) unkept.push(path);
      else files.push({ path, version });
    }
    return files;
  }

  #head(): Promise<string | undefined> {
    return this.git.ask(['rev-parse', '--verify', '--quiet', 'HEAD']);
  }
}

/** A file that came from where snapshots do not look may be the only copy, which undo would delete. */
async function markMovedIn(
  changes: FileChange[],
  cwd: string,
  time: number,
): Promise<FileChange[]> {
  const comingBack = new Set(changes.map(({ before }) => before?.blob));
  const marked: FileChange[] = [];
  for (const change of changes) {
    const isUnknown = !change.before && !comingBack.has(change.after?.blob);
    marked.push(
      isUnknown && (await isOlderThan(cwd, change.path, time))
        ? { ...change, doubtful: true }
        : change,
    );
  }
  return marked;
}
