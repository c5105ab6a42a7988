import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { msg, PhrasedError } from '../../core/text/phrase';
import { withLock } from '../../platform/files/lock';
import { decodePath, encodePath, listOf } from '../../platform/git/paths';
import type { GitOptions } from '../../platform/git/spawn';
import type { Coverage } from './coverage';
import { compareSnapshots } from './differences';
import { examine, TooLarge } from './examination';
import { FolderLister } from './folder-listing';
import { isFolder } from './folders';
import type { FileChange } from './records';
import type { SingleFiles } from './single-files';
import type { Notes, Snapshot } from './snapshot-notes';
import { NO_COMMIT, type Store } from './store';
import { surveyOf, type Survey } from './survey';

const STEP_TIMEOUT_MS = 120_000;
// A folder that was too large is not walked again for every command.
const REMEMBER_TOO_LARGE_MS = 10 * 60_000;
// Above this, one pack is much faster to write than a file for each object.
const PACK_ABOVE = 200;
const PLAIN_RETRIES = 2;
const ADD = ['update-index', '--add', '--remove', '--replace'];

/** Takes snapshots of one workspace. Each is a commit in the store, with its notes as the message. */
export class Snapshots {
  readonly #store: Store;
  readonly #folders: FolderLister;
  #coverage: Coverage | undefined;
  #latest: Snapshot | undefined;
  #tooLarge: { error: Error; at: number } | undefined;
  #crowded = { folders: new Set<string>(), at: 0 };

  constructor(
    private readonly singleFiles: SingleFiles,
    private readonly findCoverage: () => Promise<Coverage>,
  ) {
    this.#store = singleFiles.store;
    this.#folders = new FolderLister(singleFiles.store.cwd);
  }

  /** Of the snapshots that this process has taken. */
  get latest(): Snapshot | undefined {
    return this.#latest;
  }

  async read(id: string): Promise<Snapshot> {
    if (this.#latest?.id === id) return this.#latest;
    const commit = await this.#store.line(['cat-file', 'commit', id]);
    return { id, notes: JSON.parse(commit.slice(commit.indexOf('\n\n'))) as Notes };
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
    const snapshot = (this.#latest = await withLock(gitFolder, attempt, signal));
    await this.#store.keep(snapshot.id);
    return snapshot;
  }

  async compare(from: Snapshot, to: Snapshot) {
    const found = await compareSnapshots(this.#store, from, to);
    const paths = found.changes.filter((change) => !isFolder(change)).map(({ path }) => path);
    // git refuses a path that now lies behind a link. To show too little is the lesser harm.
    const ignored = await this.#ignoredAmong(paths).catch(() => new Set(paths));
    for (const version of found.changes.flatMap(({ before, after }) => [before, after]))
      if (version?.large) await this.#store.keep(version.blob);
    const changes = found.changes.map((each): FileChange =>
      ignored.has(each.path) ? { ...each, ignored: true } : each,
    );
    return { ...found, changes };
  }

  /** The paths that the user's git ignores. */
  async #ignoredAmong(paths: string[]): Promise<Set<string>> {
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
    if (previous && previous.notes.prefix !== coverage.prefix)
      throw new PhrasedError(msg`The index is for another root.`);
    // The files that had changed too lately for git to notice a further change.
    const recentFile = join(store.gitFolder, 'recent');
    const known = { previous: previous?.id, crowded: this.#crowded.folders };
    const [surveyed, glance, wereRecent] = await Promise.all([
      surveyOf(store, coverage, known, options),
      this.#folders.glance(),
      readFile(recentFile).then(decodePath, () => ''),
    ]);
    const leftOut = new Set([...surveyed.rebuilt, ...surveyed.crowded, ...coverage.ownFolders]);
    const folders = onlyKnown ? undefined : await this.#folders.list(glance, leftOut, signal);
    const found = {
      ...surveyed,
      touched: [...new Set([...surveyed.touched, ...wereRecent.split('\0').slice(0, -1)])],
      repositories: [...surveyed.repositories, ...(folders?.repositories ?? [])],
    };
    const survey = onlyKnown ? withoutNewFiles(found, previous?.notes) : found;
    const indexed = () => store.fields(['ls-files', '-z'], options);
    const seen = await examine(this.singleFiles, survey, previous?.notes, indexed);
    this.#crowded.folders = new Set(seen.crowded);

    const listing = folders && (await store.put(Buffer.from(JSON.stringify(folders.listing))));
    const notes = { prefix: coverage.prefix, ...seen.notes, folders: listing };
    const isSame =
      seen.kept.length + seen.dropped.length === 0 &&
      !survey.interrupted &&
      JSON.stringify(notes) === JSON.stringify(previous?.notes);
    const snapshot = previous && isSame ? previous : await this.#commit(seen, notes, options);
    const recent = listOf(seen.recent);
    if (recent !== wereRecent) await store.replace(recentFile, encodePath(recent));
    // Last, so that after a crash the touched files are looked at again.
    const stale = new Set(surveyed.touched);
    const refreshed = seen.touched.filter((path) => stale.has(path));
    await this.#update(ADD, refreshed, options);
    return snapshot;
  }

  async #commit(
    { kept, dropped }: { kept: string[]; dropped: string[] },
    notes: Notes,
    options: GitOptions,
  ): Promise<Snapshot> {
    const store = this.#store;
    await this.#update(['update-index', '--force-remove'], dropped, options);
    const how = kept.length > PACK_ABOVE ? 'core.bigFileThreshold=1' : 'core.fsync=loose-object';
    await this.#update(['-c', how, '-c', 'core.fsyncMethod=batch', ...ADD], kept, options);
    const tree = await store.line(['write-tree', '--missing-ok'], options);
    const id = await store.line(['commit-tree', tree], {
      ...options,
      input: JSON.stringify(notes),
    });
    await store.replace(join(store.gitFolder, 'HEAD'), `${id}\n`);
    return { id, notes };
  }

  async #update(args: string[], paths: string[], options: GitOptions): Promise<void> {
    if (paths.length > 0)
      await this.#store.bytes([...args, '-z', '--stdin'], { ...options, input: listOf(paths) });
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
