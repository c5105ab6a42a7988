// One process's use of a stand-in, from the first command to the last. Its folder outlives a crash,
// and whoever then finds it unlocked finishes what it holds.
import { randomBytes } from 'node:crypto';
import { mkdir, readdir, realpath, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Dispose } from '../../../core/emitter';
import { messageOf } from '../../../core/text/phrase';
import { Coalescer, pause } from '../../../core/timing';
import { isThere } from '../../files/entries';
import { readJson } from '../../files/json-file';
import { tryLock, withLock, type Unlock } from '../../files/lock';
import { watchFolder } from '../../files/watch-folder';
import type { Git } from '../../git/git';
import type { StandIn as Mount } from '../policy';
import { shortHash, type GitFolders } from './notes';
import { listed } from './round';
import { StandIn, type Report } from './stand-in';

const terms = z.object({
  root: z.string(),
  gitFolder: z.string(),
  commonFolder: z.string(),
  /** See `Place.pinned`. */
  pinned: z.optional(z.string()),
});

export type Terms = z.infer<typeof terms>;

const TERMS_FILE = 'terms.json';
/** A command that ends sooner is not watched. */
const WATCH_DELAY_MS = 200;
const MOST_WATCHED = 300;
/** An attempt that a lock has foiled must not set off the next. */
const NO_DRAFT = /(?<!\.[\da-f]{12}\.lock)$/;
const LOCK_PATIENCE_MS = 2000;
const RETRY_MS = 50;
const IDLE_RETRY_MS = 500;

/** The leases of this process, by folder. */
const leases = new Map<string, Lease>();

export class Lease {
  readonly #standIn: StandIn;
  readonly #inside: GitFolders;
  readonly #watches = new Map<string, Dispose>();
  readonly #meanwhile = new Coalescer(WATCH_DELAY_MS, () => this.#follow());
  readonly #inTurn = pLimit(1);
  #report: Report = { sentences: new Set(), deferred: [] };
  #copies: Mount[] = [];
  #commands = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;

  private constructor(
    readonly folder: string,
    private readonly terms: Terms,
    git: Git,
    private readonly unlock: Unlock,
  ) {
    const commonFolder = join(folder, 'common');
    const gitFolder = terms.gitFolder === terms.commonFolder ? commonFolder : join(folder, 'own');
    this.#inside = { gitFolder, commonFolder };
    this.#standIn = new StandIn(
      { ...terms, inside: this.#inside },
      {
        git,
        root: terms.root,
        tag: basename(folder).slice(-12),
        scratch: join(folder, 'scratch'),
        notesFolder: join(folder, '..', 'notes'),
      },
    );
  }

  /** `all` is the folder of all stand-ins. */
  static async take(all: string, git: Git, agreed: Terms): Promise<Lease> {
    await mkdir(all, { recursive: true, mode: 0o700 });
    await Lease.settle(all, git, agreed.commonFolder);
    const name = prefixOf(agreed.commonFolder) + randomBytes(6).toString('hex');
    const folder = join(await realpath(all), name);
    const unlock = await tryLock(folder);
    if (!unlock) throw new Error(`${folder} is in use.`);
    const lease = new Lease(folder, agreed, git, unlock);
    try {
      await mkdir(folder);
      await writeFile(join(folder, TERMS_FILE), JSON.stringify(agreed));
      await lease.#agree();
    } catch (error) {
      await rm(folder, { recursive: true, force: true }).finally(unlock);
      throw error;
    }
    leases.set(folder, lease);
    return lease;
  }

  /** Brings out what the stand-ins of a repository still hold: this process's, and a dead one's. */
  static async settle(all: string, git: Git, commonFolder: string): Promise<void> {
    const prefix = prefixOf(commonFolder);
    const names = (await readdir(all).catch(() => [])).filter((name) => name.startsWith(prefix));
    for (const name of names) {
      const folder = join(await realpath(all), name);
      const own = leases.get(folder);
      if (own) await own.#follow();
      // In turn, so that one that another process is finishing is not taken for one in use.
      else await withLock(`${folder}.turn`, () => Lease.#finish(folder, git));
    }
  }

  static async #finish(folder: string, git: Git): Promise<void> {
    const unlock = await tryLock(folder);
    if (!unlock) return;
    const agreed = await readJson(join(folder, TERMS_FILE), terms).catch(() => undefined);
    if (agreed) await new Lease(folder, agreed, git, unlock).end();
    else await rm(folder, { recursive: true, force: true }).finally(unlock);
  }

  /** Before a command, for which it returns the mounts. Must be paired with `leave`. */
  enter(copies: Mount[]): Promise<Mount[]> {
    return this.#inTurn(async () => {
      this.#copies = copies;
      // The stand-in serves as it is, and what is wrong is told after the command.
      await this.#agree().catch(() => undefined);
      this.#commands++;
      this.#meanwhile.request();
      const parts = ['commonFolder', 'gitFolder'] as const;
      const own = new Map(parts.map((part) => [this.terms[part], this.#inside[part]]));
      return [
        ...[...own].map(([path, from]) => ({ path, from, writable: true })),
        ...this.#standIn.mounts,
      ];
    });
  }

  leave(): Promise<Report> {
    return this.#inTurn(async () => {
      if (--this.#commands === 0) this.#stopWatching();
      const problem = await this.#agreePatiently();
      const report = this.#report;
      this.#report = { sentences: new Set(), deferred: [] };
      if (problem) this.#tryAgainSoon();
      if (problem)
        report.sentences.add(
          `What the command did in git has not all reached the repository yet (${problem}). It ` +
            'is kept, and the sandbox goes on trying.',
        );
      return report;
    });
  }

  /** Runs `work` if no command is running, and lets none begin meanwhile. */
  ifIdle(work: () => Promise<void>): Promise<void> {
    return this.#inTurn(async () => (this.#commands === 0 ? work() : undefined));
  }

  /** What could not be brought out stays, for the next process to finish. */
  end(): Promise<void> {
    return this.#inTurn(async () => {
      this.#stopWatching();
      leases.delete(this.folder);
      const isNeeded = (await isThere(this.terms.gitFolder)) && (await this.#agreePatiently());
      if (isNeeded) return;
      // First, so that the rest of one that is half removed is not taken for a command's doing.
      await rm(join(this.folder, TERMS_FILE), { force: true });
      await rm(this.folder, { recursive: true, force: true }).catch(() => undefined);
    }).finally(this.unlock);
  }

  #agree(isFinal = true): Promise<void> {
    this.#report.deferred = [];
    const isIdle = this.#commands === 0;
    return this.#standIn.agree({ isFinal, isIdle, copies: this.#copies, report: this.#report });
  }

  /** Returns why it could not. */
  async #agreePatiently(): Promise<string | undefined> {
    // The user's `git gc` can take a folder away between two steps, so one failure proves nothing.
    let failures = 0;
    for (const end = Date.now() + LOCK_PATIENCE_MS; ; await pause(RETRY_MS)) {
      try {
        await this.#agree();
        const { deferred } = this.#report;
        if (deferred.length === 0) return undefined;
        if (Date.now() > end) return `another git process holds the lock of ${listed(deferred)}`;
      } catch (error) {
        if (++failures > 1) return messageOf(error);
      }
    }
  }

  /** While a long command runs, the window and the user's git see its commits, and it sees theirs. */
  #follow(): Promise<void> {
    return this.#inTurn(async () => {
      if (!leases.has(this.folder)) return;
      await this.#agree(this.#commands === 0).catch(() => undefined);
      if (this.#commands === 0) return;
      const wanted = new Set(this.#standIn.folders.slice(0, MOST_WATCHED));
      const isNew = [...wanted].some((folder) => !this.#watches.has(folder));
      // All anew, since a folder may have been replaced, and before the old end, to leave no gap.
      const onChange = () => this.#meanwhile.request();
      const watches = [...wanted].map(
        (each) => [each, watchFolder(each, NO_DRAFT, onChange)] as const,
      );
      this.#unwatch();
      for (const [folder, dispose] of watches) this.#watches.set(folder, dispose);
      if (isNew) onChange();
    });
  }

  /** The user's `git commit` holds its lock for as long as their editor is open. */
  #tryAgainSoon(): void {
    clearTimeout(this.#retry);
    const attempt = async () => {
      await this.#follow();
      if (leases.has(this.folder) && this.#report.deferred.length > 0) this.#tryAgainSoon();
    };
    this.#retry = setTimeout(() => void attempt(), IDLE_RETRY_MS).unref();
  }

  #stopWatching(): void {
    this.#meanwhile.cancel();
    this.#unwatch();
  }

  #unwatch(): void {
    for (const dispose of this.#watches.values()) dispose();
    this.#watches.clear();
  }
}

function prefixOf(commonFolder: string): string {
  return `${shortHash(commonFolder)}-`;
}
