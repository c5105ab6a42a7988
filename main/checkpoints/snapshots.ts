import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { GitOptions } from '../git/spawn';
import type { Coverage } from './coverage';
import { examine, TooLarge, type Survey } from './examination';
import { exclusively } from './exclusive';
import { isWithin, readNotes, type Notes } from './snapshot-notes';
import { NO_COMMIT, type Store } from './store';

const STEP_TIMEOUT_MS = 120_000;
// A folder that was too large is not walked again for every command.
const REMEMBER_TOO_LARGE_MS = 10 * 60_000;
// Above this, one pack is much faster to write than a file for each object.
const PACK_ABOVE = 200;

/** Takes snapshots of one workspace. Each is a commit in the store, with its notes as the message. */
export class Snapshots {
  #coverage: Coverage | undefined;
  #latest: { id: string; notes: Notes } | undefined;
  #tooLarge: { error: Error; at: number } | undefined;

  constructor(
    private readonly store: Store,
    private readonly findCoverage: () => Promise<Coverage>,
  ) {}

  async take(signal?: AbortSignal): Promise<string> {
    if (this.#tooLarge && Date.now() - this.#tooLarge.at < REMEMBER_TOO_LARGE_MS)
      throw this.#tooLarge.error;
    const { gitFolder } = this.store;
    await this.store.prepare();
    const attempt = async () => {
      // Under our own lock, git's can only be one that a crash left.
      await rm(join(gitFolder, 'index.lock'), { force: true });
      try {
        return await this.#take(signal);
      } catch (error) {
        if (error instanceof TooLarge) this.#tooLarge = { error, at: Date.now() };
        if (signal?.aborted || error instanceof TooLarge) throw error;
        // A file changed while it was read, or the index was damaged. It is only a cache.
        await rm(join(gitFolder, 'index'), { force: true });
        await this.store.replace(join(gitFolder, 'HEAD'), NO_COMMIT);
        this.#coverage = undefined;
        return this.#take(signal);
      }
    };
    return this.store.keep(await exclusively(gitFolder, attempt, signal));
  }

  async #take(signal: AbortSignal | undefined): Promise<string> {
    const { store } = this;
    const coverage = await this.#currentCoverage();
    const variables = { GIT_WORK_TREE: coverage.root };
    const options = { signal, timeoutMs: STEP_TIMEOUT_MS, variables };
    const [survey, previous] = await Promise.all([
      this.#survey(coverage, options),
      this.#previous(),
    ]);
    if (previous && previous.notes.prefix !== coverage.prefix)
      throw new Error('The index is for another root.');
    const { kept, ...found } = await examine(store.cwd, survey, previous?.notes);
    const notes = { prefix: coverage.prefix, ignored: survey.ignored, ...found };

    const removed = [...survey.removed, ...notes.skipped.map(({ path }) => path)];
    const listOf = (paths: string[]) => ({
      ...options,
      input: paths.map((path) => `${path}\0`).join(''),
    });
    const message = JSON.stringify(notes);
    const unchanged = kept.length + survey.removed.length === 0 && !survey.interrupted;
    if (previous && unchanged && message === JSON.stringify(previous.notes)) return previous.id;

    if (removed.length > 0)
      await store.bytes(['update-index', '--force-remove', '-z', '--stdin'], listOf(removed));
    if (kept.length > 0) {
      const how = kept.length > PACK_ABOVE ? 'core.bigFileThreshold=1' : 'core.fsync=loose-object';
      const add = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
      await store.bytes(['-c', how, '-c', 'core.fsyncMethod=batch', ...add], listOf(kept));
    }
    const tree = await store.line(['write-tree', '--missing-ok'], options);
    const id = await store.line(['commit-tree', tree], { ...options, input: message });
    await store.replace(join(store.gitFolder, 'HEAD'), `${id}\n`);
    this.#latest = { id, notes };
    return id;
  }

  async #currentCoverage(): Promise<Coverage> {
    if (this.#coverage && !(await this.#coverage.isStale())) return this.#coverage;
    const coverage = await this.findCoverage();
    await this.store.replace(join(this.store.gitFolder, 'excludes'), coverage.excludes);
    return (this.#coverage = coverage);
  }

  /** The latest snapshot, which another process may have taken. */
  async #previous() {
    const id = (await readFile(join(this.store.gitFolder, 'HEAD'), 'utf8')).trim();
    if (id === NO_COMMIT.trim()) return undefined;
    return this.#latest?.id === id ? this.#latest : { id, notes: await readNotes(this.store, id) };
  }

  /** What differs from the index. */
  async #survey({ prefix, forced }: Coverage, options: GitOptions) {
    const survey: Survey = {
      changed: [],
      removed: [],
      ignored: [],
      repositories: [],
      interrupted: false,
    };
    const excludes = ['-c', `core.excludesFile=${join(this.store.gitFolder, 'excludes')}`];
    const status = [
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '--untracked-files=all',
      '--ignored=matching',
    ];
    const sort = async (folder: string, start: string, records: string[]): Promise<void> => {
      for (const record of records) {
        const [code, path] = [record.slice(0, 2), folder + record.slice(3 + start.length)];
        if (/^[AMDT]/.test(code)) survey.interrupted = true;
        if (code === '!!') survey.ignored.push(path);
        else if (code.endsWith('D')) survey.removed.push(path);
        else if (code.endsWith(' ')) continue;
        else if (!path.endsWith('/')) survey.changed.push(path);
        else {
          survey.repositories.push(path);
          await sort(path, '', await inNestedRepository(path));
        }
      }
    };
    // git stops at a repository inside the work tree, until the index has one of its files.
    const inNestedRepository = (path: string) =>
      this.store.withScratch(async (scratch) => {
        const root = join(this.store.cwd, path);
        const variables = {
          GIT_WORK_TREE: root,
          GIT_INDEX_FILE: join(scratch, 'index'),
          GIT_OPTIONAL_LOCKS: '0',
        };
        const records = await this.store.fields(['-C', root, ...excludes, ...status], {
          ...options,
          variables,
        });
        return records.filter((record) => /^(\?\?|!!)/.test(record));
      });
    await sort(
      '',
      prefix,
      await this.store.fields([...excludes, ...status, ...(prefix ? ['.'] : [])], options),
    );

    const ignored = new Set(survey.ignored);
    return {
      ...survey,
      changed: survey.changed.concat(forced.filter((path) => isWithin(ignored, path))),
    };
  }
}
