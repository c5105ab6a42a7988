import { isDeepStrictEqual } from 'node:util';
import { Emitter, type Dispose } from '../core/emitter';
import { CoppiceError, messageOf } from '../core/errors';
import { Coalescer } from '../core/timing';
import type { Hunk } from '../core/views';
import { hunksOf, listChanges, type ChangedFile } from '../git/changes';
import type { Git } from '../git/git';
import { currentBranch, findRepository } from '../git/repository';
import { watchWorkspace } from '../git/watch';
import type { ChangesState } from './contract/changes';

const SETTLE_MS = 120;

/** A workspace's uncommitted changes. It watches the folder only while someone is looking. */
export class ChangeTracker {
  readonly #changed = new Emitter<ChangesState>();
  readonly #refresher = new Coalescer(SETTLE_MS, () => this.#refresh());
  #latest: ChangesState | undefined;
  #unwatch: (() => Promise<void>) | undefined;
  #work = Promise.resolve();

  constructor(private readonly git: Git) {}

  subscribe(listener: (changes: ChangesState) => void): Dispose {
    const stop = this.#changed.on(listener);
    if (this.#latest) listener(this.#latest);
    void this.#refresh();
    return () => {
      stop();
      if (this.#changed.size === 0) void this.close();
    };
  }

  /** For moments when files are known to have changed, which covers folders that are not watched. */
  poke(): void {
    if (this.#changed.size > 0) this.#refresher.request();
  }

  async hunks(path: string): Promise<Hunk[]> {
    const files = this.#latest ? this.#files : (await listChanges(this.git)).files;
    const file = files.find((each) => each.path === path);
    if (!file) throw new CoppiceError('not_found', `${path} has no uncommitted changes.`);
    return hunksOf(this.git, file);
  }

  close(): Promise<void> {
    this.#refresher.cancel();
    return (this.#work = this.#work.then(async () => {
      await this.#unwatch?.().catch(() => undefined);
      this.#unwatch = this.#latest = undefined;
    }));
  }

  get #files(): ChangedFile[] {
    return this.#latest?.state === 'ready' ? this.#latest.files : [];
  }

  #refresh(): Promise<void> {
    return (this.#work = this.#work.then(async () => {
      if (this.#changed.size === 0) return;
      const changes = await this.#read().catch((error: unknown): ChangesState => ({
        state: 'failed',
        problem: messageOf(error),
      }));
      if (!isDeepStrictEqual(changes, this.#latest)) this.#changed.emit((this.#latest = changes));
    }));
  }

  async #read(): Promise<ChangesState> {
    if (this.#latest?.state !== 'ready' && !this.#unwatch) {
      const repository = await findRepository(this.git);
      if (!repository) return this.#whyNoRepository();
      // The system may be out of watches. The pane then says that it is not live.
      const watching = watchWorkspace(this.git, repository, () => this.poke());
      this.#unwatch = await watching.catch(() => undefined);
    }
    const [changes, branch = null] = await Promise.all([
      listChanges(this.git, this.#files),
      currentBranch(this.git),
    ]);
    return { state: 'ready', ...changes, branch, live: this.#unwatch !== undefined };
  }

  /** git may also be missing, or refuse a repository that another user owns. */
  async #whyNoRepository(): Promise<ChangesState> {
    const problem = await this.git.run(['rev-parse']).then(() => undefined, messageOf);
    const plainFolder = problem === undefined || problem.includes('not a git repository');
    return plainFolder ? { state: 'no_repository' } : { state: 'failed', problem };
  }
}
