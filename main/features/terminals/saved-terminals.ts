// The user's shells as they are kept for the next start, a file for each.
import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { Coalescer } from '../../core/timing';
import { projectIdOf, type Home } from '../../platform/config/home';
import { namesIn } from '../../platform/files/entries';
import { readJson, writeJson } from '../../platform/files/json-file';
import { tryLock, type Unlock } from '../../platform/files/lock';
import type { Terminal } from '../../platform/processes/terminal';
import { terminalSize } from './contract';

const QUIET_MS = 1000;
/** Output that never pauses is saved at every so many looks. */
const MOST_LOOKS = 15;

const savedShape = () =>
  z.object({
    cwd: z.string(),
    tab: z.string(),
    column: z.string(),
    order: z.number(),
    size: z.object(terminalSize()),
    scrollback: z.string(),
  });

export type Saved = z.infer<ReturnType<typeof savedShape>>;

/** Among what is kept for the project, which neither agents nor their commands may read. */
export function savedFolder(home: Home, projectId: string, checkoutPath?: string): string {
  const name = checkoutPath === undefined ? 'project' : projectIdOf(checkoutPath);
  return join(home.projectFolder(projectId), 'terminals', name);
}

/** One terminal's file. Its lock keeps another Coppice from bringing back a terminal that is open. */
export class SavedTerminal {
  #save: (() => Promise<void>) | undefined;
  #saver: Coalescer | undefined;
  #writing: Promise<void> = Promise.resolve();

  private constructor(
    private readonly file: string,
    private readonly unlock: Unlock,
  ) {}

  static async create(folder: string): Promise<SavedTerminal | undefined> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return SavedTerminal.#claim(join(folder, `${randomUUID()}.json`));
  }

  /** Claims those that were open in `cwd`, in their order. A damaged file is of no use, and goes. */
  static async leftIn(folder: string, cwd: string): Promise<[SavedTerminal, Saved][]> {
    const left: [SavedTerminal, Saved][] = [];
    for (const name of (await namesIn(folder)).filter((each) => each.endsWith('.json'))) {
      const own = await SavedTerminal.#claim(join(folder, name));
      if (!own) continue;
      const saved = await readJson(own.file, savedShape()).catch(() => undefined);
      if (saved?.cwd === cwd) left.push([own, saved]);
      else await (saved ? own.leave() : own.remove());
    }
    return left.sort(([, a], [, b]) => a.order - b.order);
  }

  static async #claim(file: string): Promise<SavedTerminal | undefined> {
    const unlock = await tryLock(file);
    return unlock && new SavedTerminal(file, unlock);
  }

  /** Until a line is entered there is only a prompt, of which each start would add another. */
  follow(terminal: Terminal, first: Saved, onerror: (error: unknown) => void): void {
    let [isUsed, isStale, isPrinting, looks] = [false, true, false, 0];
    const save = (this.#save = () => {
      if (!isStale) return this.#writing;
      [isStale, looks] = [false, 0];
      const write = async () =>
        writeJson(this.file, isUsed ? { ...first, ...(await terminal.picture()) } : first, 0o600);
      return (this.#writing = this.#writing.then(write).catch(onerror));
    });
    const saver = (this.#saver = new Coalescer(QUIET_MS, async () => {
      const waits = isPrinting && ++looks < MOST_LOOKS;
      isPrinting = false;
      if (waits) saver.request();
      else await this.#save?.();
    }));
    terminal.entered.on(() => (isUsed = true));
    terminal.drawn.on(() => {
      if (!isUsed || !this.#save) return;
      [isStale, isPrinting] = [true, true];
      saver.request();
    });
    void save();
  }

  /** Leaves the file, as the terminal is now, to the next start. */
  async leave(): Promise<void> {
    void this.#save?.();
    await this.#stop();
    await this.unlock();
  }

  async remove(): Promise<void> {
    await this.#stop();
    // On macOS a lock is a file.
    for (const file of [this.file, `${this.file}.lock`]) await rm(file, { force: true });
    await this.unlock();
  }

  #stop(): Promise<void> {
    this.#save = undefined;
    this.#saver?.cancel();
    return this.#writing;
  }
}
