import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { listOf } from '../git/paths';
import type { Coverage } from './coverage';
import { examine, TooLarge } from './examination';
import { exclusively } from './exclusive';
import type { Keeper } from './keeper';
import { readNotes, type Notes, type Snapshot } from './snapshot-notes';
import { NO_COMMIT, type Store } from './store';
import { surveyOf, type Survey } from './survey';

const STEP_TIMEOUT_MS = 120_000;
// A folder that was too large is not walked again for every command.
const REMEMBER_TOO_LARGE_MS = 10 * 60_000;
// Above this, one pack is much faster to write than a file for each object.
const PACK_ABOVE = 200;
const PLAIN_RETRIES = 2;

/** Takes snapshots of one workspace. Each is a commit in the store, with its notes as the message. */
export class Snapshots {
  readonly #store: Store;
  #coverage: Coverage | undefined;
  #latest: Snapshot | undefined;
  #tooLarge: { error: Error; at: number } | undefined;
  #looksCloser = true;
  #crowded = { folders: new Set<string>(), at: 0 };

  constructor(
    private readonly keeper: Keeper,
    private readonly findCoverage: () => Promise<Coverage>,
  ) {
    this.#store = keeper.store;
  }

  /** Of those that this process has taken. */
  get latest(): Snapshot | undefined {
    return this.#latest;
  }

  async read(id: string): Promise<Snapshot> {
    return this.#latest?.id === id ? this.#latest : { id, notes: await readNotes(this.#store, id) };
  }

  /**
   * Has the next snapshot look for what `git status` passes over: new permissions and attributes,
   * and a repository that was made among known files.
   */
  lookCloser(): void {
    this.#looksCloser = true;
  }

  /** `onlyKnown` passes over new files, for when there are too many of them. */
  async take(signal?: AbortSignal, onlyKnown = false): Promise<Snapshot> {
    const tooLarge = onlyKnown ? undefined : this.#tooLarge;
    if (tooLarge && Date.now() - tooLarge.at < REMEMBER_TOO_LARGE_MS) throw tooLarge.error;
    const { gitFolder } = this.#store;
    const startedAt = Date.now();
    await this.#store.prepare();
    const attempt = async (failures = 0): Promise<Snapshot> => {
      // Under our own lock, git's can only be one that a crash left.
      await rm(join(gitFolder, 'index.lock'), { force: true });
      try {
        return await this.#take(signal, onlyKnown);
      } catch (error) {
        if (error instanceof TooLarge) this.#tooLarge = { error, at: Date.now() };
        const isSlow = Date.now() - startedAt > STEP_TIMEOUT_MS;
        const isFinal = signal?.aborted || error instanceof TooLarge || onlyKnown || isSlow;
        if (isFinal || failures > PLAIN_RETRIES) throw error;
        // A file may have changed while it was read. Or else the index, a mere cache, is damaged.
        if (failures === PLAIN_RETRIES) {
          await rm(join(gitFolder, 'index'), { force: true });
          await this.#store.replace(join(gitFolder, 'HEAD'), NO_COMMIT);
          this.#coverage = undefined;
        }
        return attempt(failures + 1);
      }
    };
    const snapshot = (this.#latest = await exclusively(gitFolder, attempt, signal));
    await this.#store.keep(snapshot.id);
    return snapshot;
  }

  /** Those of the paths that the user's git ignores. */
  async ignoredAmong(paths: string[]): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    const { root, forced } = await this.#currentCoverage();
    const tracked = new Set(forced);
    const check = [...this.#store.ignoring, 'check-ignore', '--no-index', '-z', '--stdin'];
    const found = await this.#store.fields(check, {
      input: listOf(paths.filter((path) => !tracked.has(path)).map((path) => `./${path}`)),
      variables: { GIT_WORK_TREE: root, GIT_LITERAL_PATHSPECS: '0' },
      alsoFine: 1,
    });
    return new Set(found.map((path) => path.slice('./'.length)));
  }

  async #take(signal: AbortSignal | undefined, onlyKnown: boolean): Promise<Snapshot> {
    const store = this.#store;
    const coverage = await this.#currentCoverage();
    const variables = { GIT_WORK_TREE: coverage.root };
    const options = { signal, timeoutMs: STEP_TIMEOUT_MS, variables };
    if (Date.now() - this.#crowded.at > REMEMBER_TOO_LARGE_MS)
      this.#crowded = { folders: new Set(), at: Date.now() };
    const previous = await this.#previous();
    const ask = async (...args: string[]) =>
      previous && this.#looksCloser ? store.fields([...args, '-z', '--name-only'], options) : [];
    // It comes first, since `git status` forgets that a file was touched.
    const touched = await ask('diff-files', '--relative');
    const [surveyed, folders] = await Promise.all([
      surveyOf(store, coverage, this.#crowded.folders, options),
      ask('ls-tree', '-r', '-d', previous?.id ?? ''),
    ]);
    const repositories = surveyed.repositories.concat(folders.map((folder) => `${folder}/.git`));
    const found = { ...surveyed, touched, repositories };
    if (previous && previous.notes.prefix !== coverage.prefix)
      throw new Error('The index is for another root.');
    const survey = onlyKnown ? withoutNewFiles(found, previous?.notes) : found;
    const { kept, dropped, crowded, ...seen } = await examine(this.keeper, survey, previous?.notes);
    this.#crowded.folders = new Set(crowded);
    this.#looksCloser = false;

    const notes = { prefix: coverage.prefix, ...seen.notes };
    const message = JSON.stringify(notes);
    const unchanged = kept.length + dropped.length === 0 && !survey.interrupted;
    if (previous && unchanged && message === JSON.stringify(previous.notes)) return previous;

    const update = (args: string[], paths: string[]) =>
      store.bytes([...args, '-z', '--stdin'], { ...options, input: listOf(paths) });
    if (dropped.length > 0) await update(['update-index', '--force-remove'], dropped);
    if (kept.length > 0) {
      const how = kept.length > PACK_ABOVE ? 'core.bigFileThreshold=1' : 'core.fsync=loose-object';
      const add = ['update-index', '--add', '--remove', '--replace'];
      await update(['-c', how, '-c', 'core.fsyncMethod=batch', ...add], kept);
    }
    const tree = await store.line(['write-tree', '--missing-ok'], options);
    const id = await store.line(['commit-tree', tree], { ...options, input: message });
    await store.replace(join(store.gitFolder, 'HEAD'), `${id}\n`);
    return { id, notes };
  }

  async #currentCoverage(): Promise<Coverage> {
    if (this.#coverage && !(await this.#coverage.isStale())) return this.#coverage;
    const coverage = await this.findCoverage();
    await this.#store.replace(this.#store.excludesFile, coverage.excludes);
    return (this.#coverage = coverage);
  }

  /** The latest snapshot, which another process may have taken. */
  async #previous(): Promise<Snapshot | undefined> {
    const id = (await readFile(join(this.#store.gitFolder, 'HEAD'), 'utf8')).trim();
    return id === NO_COMMIT.trim() ? undefined : this.read(id);
  }
}

/** Large and unkept files are in no index, so they look new each time. */
function withoutNewFiles(survey: Survey, previous: Notes | undefined): Survey {
  const known = [...(previous?.large ?? []), ...(previous?.skipped ?? [])].map(({ path }) => path);
  return { ...survey, added: known, ignoredFolders: new Map() };
}
