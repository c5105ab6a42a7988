import pLimit from 'p-limit';
import { Emitter, type Dispose } from '../../core/emitter';
import { Coalescer } from '../../core/timing';
import type { Git } from '../../platform/git/git';
import { findRepository } from '../../platform/git/repository';
import { watchWorkspace, type FileEvent } from '../../platform/git/watch';

const SETTLE_MS = 120;

/** Tells when a workspace's files may have changed. It watches only while someone listens. */
export class ChangeTracker {
  /** Which files, as far as a watcher has seen it. */
  readonly files = new Emitter<FileEvent[]>();
  readonly #changed = new Emitter();
  readonly #announcer = new Coalescer(SETTLE_MS, () => this.#changed.emit());
  #unwatch: (() => Promise<void>) | undefined;
  #isRepository = false;
  readonly #inTurn = pLimit(1);

  constructor(private readonly git: Git) {}

  on(listener: () => void): Dispose {
    const stop = this.#changed.on(listener);
    return () => {
      stop();
      if (this.#changed.size === 0) void this.close();
    };
  }

  /** For moments when files are known to have changed, which covers folders that are not watched. */
  poke(): void {
    if (this.#changed.size > 0) this.#announcer.request();
  }

  /** Starts watching if it can. A folder without git is not watched: it may be a whole home. */
  async watch(): Promise<{ isRepository: boolean; live: boolean }> {
    const start = async () => {
      if (this.#isRepository || this.#changed.size === 0) return;
      const repository = await findRepository(this.git);
      if (!repository) return;
      this.#isRepository = true;
      // The system may be out of watches. The pane then says that it is not live.
      this.#unwatch = await watchWorkspace(this.git, repository, (events) => {
        if (events) this.files.emit(events);
        this.poke();
      });
    };
    await this.#inTurn(start).catch(() => undefined);
    return { isRepository: this.#isRepository, live: this.#unwatch !== undefined };
  }

  close(): Promise<void> {
    this.#announcer.cancel();
    return this.#inTurn(async () => {
      await this.#unwatch?.().catch(() => undefined);
      [this.#unwatch, this.#isRepository] = [undefined, false];
    });
  }
}
