import { join, relative, resolve } from 'node:path';
import { msg, wordsOf, type Words } from '../../core/text/phrase';
import type { Environment, Home } from '../../platform/config/home';
import { filterInBatches, succeeds } from '../../platform/files/entries';
import { isInside, slashed } from '../../platform/files/real-path';
import type { Git } from '../../platform/git/git';
import { findId } from '../../platform/git/history';
import { findLayout, operationsIn, type Layout } from '../../platform/git/layout';
import type { Reported } from '../permissions/call-facts';
import { attributed } from './attribution';
import { coverageOf } from './coverage';
import { recordedPath } from './disk';
import { TooLarge } from './examination';
import { holdersOf, isFolder, missingAmong } from './folders';
import { infoAt } from './names';
import { OwnEdits } from './own-edits';
import { pruneIfDue } from './prune';
import { isSame, type Checkpoint, type CheckpointStart, type FileChange } from './records';
import { Repositories } from './repositories';
import { SingleFiles, type IsDenied } from './single-files';
import type { Snapshot, Unkept } from './snapshot-notes';
import { Snapshots } from './snapshots';
import { Spelling } from './spelling';
import { Staging, type KeptIndex } from './staging';
import { Store, storeFolder } from './store';
import { Writers, type Presence } from './writers';

/** A call that may change files: these, given as absolute paths, or else any. */
export interface Watched {
  callId: string;
  /** The session in whose turn it runs. */
  sessionId: string;
  paths: string[] | undefined;
  /** Its shell command, if it has one. */
  command: string;
  reported?: () => Reported;
  signal: AbortSignal;
  /** Only for an agent's own worktree: the places there that others may write at any time. */
  sharedPlaces?: () => Promise<string[]>;
}

export interface OpenCheckpoint {
  start: CheckpointStart;
  /** Why nothing was kept. */
  problem?: Words;
  /** What is within the call's reach, and has no copy. */
  unkept: Pick<Unkept, 'path' | 'reason'>[];
  /** Never fails. `undefined` if it cannot be told now what has changed, but may be later. */
  finish(giveUp?: AbortSignal): Promise<Checkpoint | undefined>;
  /** In place of `finish`, for a call that has not run. */
  abandon(): Promise<void>;
}

type KeptFiles = NonNullable<CheckpointStart['files']>;

interface CheckpointOptions {
  home: Home;
  environment: Environment;
  readRules: () => Promise<IsDenied>;
  /** Of the store, if not the project's own. */
  folder?: string;
  /** A folder above the workspace, if commands may write to all of that. */
  top?: string;
}

/** What was found before a call. */
interface Opening {
  watched: Watched;
  start: CheckpointStart;
  openedAt: number;
  unkept: OpenCheckpoint['unkept'];
  presence?: Presence;
  problem?: Words;
  /** Only for a call that may change any file. */
  whole?: { before: Snapshot; layout?: Layout; index?: KeptIndex; operations: string[] };
}

type Comparing = { before?: Snapshot; layout?: Layout; upTo?: string; giveUp?: AbortSignal };

/** Finds out what the calls in one workspace change. */
export class Checkpoints {
  readonly store: Store;
  readonly singleFiles: SingleFiles;
  readonly writers: Writers;
  readonly ownEdits: OwnEdits;
  /** What snapshots cover. For an agent in a subfolder of its worktree, more than its workspace. */
  readonly #top: string;
  /** The snapshots' paths start at `#top`. */
  readonly #snapshots: Snapshots;
  readonly #repositories: Repositories;
  readonly #staging: Staging;
  readonly #closing = new AbortController();
  /** Credentials that this turn's commands have made, whose loss would be no loss of the user's. */
  readonly #made = new Set<string>();
  #gitFolder: string | undefined;
  #pruning: Promise<void> | undefined;

  constructor(
    private readonly git: Git,
    projectId: string,
    options: CheckpointOptions,
  ) {
    const { home, environment, readRules } = options;
    const { folder = storeFolder(home, projectId), top = git.cwd } = options;
    this.store = new Store(folder, git.cwd, environment);
    this.singleFiles = new SingleFiles(this.store, git, readRules, home.userFolder);
    this.writers = new Writers(join(home.projectFolder(projectId), 'writers'));
    this.ownEdits = new OwnEdits(home.projectFolder(projectId), this.singleFiles);
    this.#repositories = new Repositories(this.store, readRules);
    this.#staging = new Staging(this.singleFiles);
    this.#top = top;
    const wholeStore = new Store(folder, top, environment);
    const whole = new SingleFiles(wholeStore, git.at(top), readRules, home.userFolder);
    this.#snapshots = new Snapshots(whole, () => coverageOf(whole.git, home.root, environment));
  }

  /** The files and folders that the latest snapshot has no copy of. Absolute. */
  get unkept(): string[] {
    const skipped = this.#guardedIn(this.#snapshots.latest);
    return [...skipped.map(({ path }) => resolve(this.#top, path)), ...this.#repositories.unkept];
  }

  beginTurn(): void {
    this.#made.clear();
  }

  async open(watched: Watched): Promise<OpenCheckpoint> {
    const start: CheckpointStart = { type: 'checkpoint_start', callId: watched.callId };
    const opening: Opening = { watched, start, openedAt: Date.now(), unkept: [] };
    await this.#keepAll(opening).catch((error: unknown) => (opening.problem = wordsOf(error)));
    const { problem, unkept, presence } = opening;
    const startedAt = Date.now();
    return {
      start,
      problem,
      unkept,
      finish: (giveUp) => this.#finish(opening, startedAt, giveUp),
      abandon: async () => void (await presence?.leave()),
    };
  }

  /** A start for what may change while no call runs: from that snapshot, or from now. */
  async begin(callId: string, from?: string): Promise<CheckpointStart> {
    const snapshot = from ?? (await this.#snapshots.take(this.#closing.signal)).id;
    return { type: 'checkpoint_start', callId, snapshot, head: await findId(this.git, 'HEAD') };
  }

  /**
   * What has changed since a start that was never finished, up to that snapshot or up to now.
   * Throws if a later try may tell.
   */
  async since(start: CheckpointStart, startedAt: number, upTo?: string): Promise<Checkpoint> {
    const { callId, snapshot } = start;
    try {
      const layout = await findLayout(this.git.cwd);
      const found = await this.#compare(start, startedAt, { upTo, layout });
      return await this.#withoutOwnEdits(found, start, startedAt);
    } catch (error) {
      const isKept = snapshot && (await succeeds(this.#snapshots.read(snapshot)));
      if (isKept || start.files) throw error;
      return { type: 'checkpoint', callId, startedAt, changes: [], problem: wordsOf(error) };
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#pruning;
  }

  /** Fills in the opening as far as it gets. */
  async #keepAll(opening: Opening): Promise<void> {
    const { start } = opening;
    const { sessionId, paths: given, signal } = opening.watched;
    const { cwd } = this.git;
    const paths = given && (await Promise.all(given.map((path) => recordedPath(cwd, path))));
    const reach = paths?.map((path) => resolve(cwd, path)) ?? [this.#top];
    opening.presence = await this.writers.enter({ sessionId, paths: reach });
    if (paths) {
      const holders = holdersOf(paths.map((path) => ({ path })));
      const kept = await this.#keepFiles([...(await missingAmong(cwd, [...holders])), ...paths]);
      [start.files, opening.unkept] = [kept.files, kept.unkept];
      return;
    }
    const layout = await findLayout(cwd);
    const [before, head, index, operations] = await Promise.all([
      this.#snapshots.take(signal),
      findId(this.git, 'HEAD'),
      this.#staging.keep(layout?.gitFolder),
      operationsOf(layout),
      this.#mirrorOwn(layout, signal),
    ]);
    await this.#mirrorNested([before], signal);
    [start.snapshot, start.head] = [before.id, head];
    opening.unkept = this.#guardedIn(before).map(({ path, reason }) => ({
      path: this.#recorded(path),
      reason,
    }));
    opening.whole = { before, layout, index, operations };
  }

  async #finish(opening: Opening, startedAt: number, giveUp: AbortSignal | undefined) {
    const { watched, start, problem, whole } = opening;
    const found = await this.#compare(start, startedAt, { ...whole, giveUp })
      .then((all) => this.#withoutOwnEdits(all, start, opening.openedAt))
      .catch(() => undefined);
    const met = await opening.presence?.leave();
    // A failure leaves the old checkpoints in place, and the next process tries again.
    this.#pruning ??= pruneIfDue(this.store, this.#closing.signal).catch(() => undefined);
    if (!found) return undefined;
    if (problem !== undefined) return { ...found, problem };
    if (!whole) return withSkipped(found, opening.unkept);
    return attributed(await this.#withGitState(found, whole), {
      ...watched,
      cwd: this.git.cwd,
      top: this.#top,
      rebuilt: whole.before.notes.ignored.map(this.#recorded),
      met,
      startedAt: opening.openedAt,
    });
  }

  async #withoutOwnEdits(
    found: Checkpoint,
    { snapshot, files }: CheckpointStart,
    openedAt: number,
  ) {
    const nameOf = (full: string) => {
      const name = this.#named(full, isFolder({ path: full }));
      const isCovered = snapshot
        ? isInside(this.#top, full)
        : files?.some(({ path }) => path === name);
      return isCovered ? name : undefined;
    };
    const changes = await this.ownEdits.leaveOut(found.changes, { ...found, openedAt }, nameOf);
    return { ...found, changes };
  }

  /** Adds what the call has begun in git, or else what it has staged. */
  async #withGitState(
    found: Checkpoint,
    { layout, index, operations }: NonNullable<Opening['whole']>,
  ): Promise<Checkpoint> {
    // After a commit or in a merge, the index belongs with history that undo leaves.
    if ((await operationsOf(layout)).some((each) => !operations.includes(each)))
      return { ...found, leftGitBusy: true };
    if (found.movedTo ?? found.changes.some(({ repository }) => repository)) return found;
    const staged = await this.#staging.changesSince(index).catch(() => []);
    return { ...found, changes: [...found.changes, ...staged] };
  }

  async #compare(
    start: CheckpointStart,
    startedAt: number,
    { before, layout, upTo, giveUp }: Comparing,
  ): Promise<Checkpoint> {
    const { callId, snapshot, files = [] } = start;
    const checkpoint: Checkpoint = { type: 'checkpoint', callId, startedAt, changes: [] };
    if (snapshot === undefined) return this.#compareFiles(checkpoint, files);

    const signal = AbortSignal.any([this.#closing.signal, ...(giveUp ? [giveUp] : [])]);
    const takeNow = () =>
      this.#snapshots.take(signal).catch((error: unknown) => {
        if (!(error instanceof TooLarge)) throw error;
        checkpoint.problem = msg`Undo leaves the files that it made. ${error.words}`;
        return this.#snapshots.take(signal, true);
      });
    const from = before ?? (await this.#snapshots.read(snapshot));
    const [to, head] = await Promise.all([
      upTo ? this.#snapshots.read(upTo) : takeNow(),
      findId(this.git, 'HEAD'),
      this.#mirrorOwn(layout, signal),
    ]);
    await this.#mirrorNested([from, to], signal);
    const losses = await this.#repositories.lossesSince(startedAt);
    const comesBack = new Set(losses.map(({ repository }) => repository));
    checkpoint.endsAt = to.id;
    if (head !== start.head && !comesBack.has('.git')) checkpoint.movedTo = head;
    if (from.notes.prefix !== to.notes.prefix)
      return { ...checkpoint, changes: losses, problem: msg`The repository's root has moved.` };

    const { changes, skipped, uncovered } = await this.#snapshots.compare(from, to);
    const gitFolders = ['.git', ...(to.notes.repositories ?? [])].map(this.#recorded);
    const madeRepositories = await filterInBatches(gitFolders, async (path) => {
      const info = await infoAt(this.git.cwd, path);
      return !comesBack.has(path) && info?.isDirectory() && info.birthtimeMs >= startedAt;
    });
    if (before) this.#noteMade(from, to, skipped, changes);
    const recorded = changes.map((each) => ({ ...each, path: this.#recorded(each.path) }));
    return {
      ...checkpoint,
      changes: [...recorded, ...losses],
      ...(skipped.length > 0 && { skipped: skipped.map(this.#recorded) }),
      ...(uncovered.length > 0 && { uncovered: uncovered.map(this.#recorded) }),
      ...(madeRepositories.length > 0 && { madeRepositories }),
    };
  }

  async #compareFiles(checkpoint: Checkpoint, files: KeptFiles): Promise<Checkpoint> {
    const { cwd } = this.git;
    // Where letter case is folded, a write may have given a file another spelling.
    const spelling = new Spelling(cwd);
    const paths = await Promise.all(files.map(({ path }) => spelling.of(path)));
    const { files: now, unkept } = await this.#keepFiles(paths);
    const versionIn = (side: KeptFiles, path: string) =>
      side.find((each) => each.path === path)?.version ?? null;
    // Where a file has become one that is not kept, what it was can still come back.
    const changes = [...new Set([...files.map(({ path }) => path), ...paths])]
      .map((path) => ({ path, before: versionIn(files, path), after: versionIn(now, path) }))
      .filter(({ before, after }) => !isSame(before, after));
    return withSkipped({ ...checkpoint, changes }, unkept);
  }

  async #keepFiles(paths: string[]) {
    const files: KeptFiles = [];
    const unkept: OpenCheckpoint['unkept'] = [];
    for (const path of paths) {
      const kept = await this.singleFiles.keep(path);
      if (typeof kept !== 'string') files.push({ path, version: kept });
      // A file tool cannot write there.
      else if (kept !== 'other') unkept.push({ path, reason: kept });
    }
    return { files, unkept };
  }

  /** Also from a worktree or a subfolder, a command can write there. */
  #mirrorOwn(layout: Layout | undefined, signal: AbortSignal): Promise<void> {
    this.#gitFolder ??= layout?.commonFolder;
    return this.#repositories.mirror([this.#gitFolder ?? join(this.git.cwd, '.git')], signal);
  }

  #mirrorNested(snapshots: Snapshot[], signal: AbortSignal): Promise<void> {
    const paths = snapshots.flatMap(({ notes }) => notes.repositories ?? []);
    const gitFolders = paths.map((path) => join(this.#top, path));
    return this.#repositories.mirror(gitFolders, signal);
  }

  /** How a checkpoint names what a snapshot has under this path. */
  readonly #recorded = (path: string): string =>
    this.#top === this.git.cwd ? path : this.#named(resolve(this.#top, path), isFolder({ path }));

  #named(full: string, asFolder: boolean): string {
    const { cwd } = this.git;
    const name = isInside(cwd, full) ? slashed(relative(cwd, full)) || '.' : resolve(full);
    return asFolder ? `${name}/` : name;
  }

  #guardedIn(snapshot: Snapshot | undefined): Unkept[] {
    return snapshot?.notes.skipped.filter(({ path }) => !this.#made.has(path)) ?? [];
  }

  #noteMade(from: Snapshot, to: Snapshot, differing: string[], changes: FileChange[]): void {
    // If a file that was guarded has changed too, the new one may be that, moved with its folder.
    if (this.#guardedIn(from).some(({ path }) => differing.includes(path))) return;
    for (const { path, reason } of to.notes.skipped) {
      const isNew = differing.includes(path) && !changes.some((each) => each.path === path);
      if (reason === 'credential' && isNew) this.#made.add(path);
    }
  }
}

async function operationsOf(layout: Layout | undefined): Promise<string[]> {
  return layout ? operationsIn(layout.gitFolder).catch(() => []) : [];
}

function withSkipped(checkpoint: Checkpoint, unkept: OpenCheckpoint['unkept']): Checkpoint {
  const skipped = [...(checkpoint.skipped ?? []), ...unkept.map(({ path }) => path)];
  return skipped.length > 0 ? { ...checkpoint, skipped } : checkpoint;
}
