// eslint-disable-next-line no-restricted-syntax -- only for the last words of a crash
import { appendFileSync, mkdirSync } from 'node:fs';
import { appendFile, mkdir, readFile, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { ignoreMissing } from '../files/entries';
import { withLock } from '../files/lock';
import { knownKeys } from '../secrets/known-keys';

type Level = 'info' | 'error';

const LARGEST_FILE_BYTES = 1_000_000;
const OLDER_FILES = 2;
const LONGEST_ENTRY = 8000;
/** A fault that repeats faster than the disk can take it must not fill the memory. */
const MOST_WAITING = 200;

/** Starts and failures, for a bug report. All processes of one home share it. */
export class LogFile {
  readonly #inTurn = pLimit(1);

  constructor(private readonly folder: string) {}

  /** Never fails: that the log cannot be written is no reason to stop any work. */
  write(level: Level, text: string): void {
    if (this.#inTurn.pendingCount >= MOST_WAITING) return;
    const entry = entryOf(level, text);
    this.#inTurn(() => this.#append(entry)).catch(() => undefined);
  }

  /** For a process that is about to die, and will not wait for anything. */
  writeLastWords(text: string): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      appendFileSync(this.#file(0), entryOf('error', text), { mode: 0o600 });
    } catch {
      // The error that is being logged matters more, and is shown anyway.
    }
  }

  flush(): Promise<void> {
    return this.#inTurn(() => undefined);
  }

  async lastLines(count: number): Promise<string[]> {
    await this.flush();
    const read = (age: number) => readFile(this.#file(age), 'utf8').catch(() => '');
    const text = (await Promise.all([read(1), read(0)])).join('');
    return text.split('\n').filter(Boolean).slice(-count);
  }

  #file(age: number): string {
    return join(this.folder, age === 0 ? 'coppice.log' : `coppice.${age}.log`);
  }

  async #append(entry: string): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    if (await this.#isFull()) await withLock(this.#file(0), () => this.#rotate());
    await appendFile(this.#file(0), entry, { mode: 0o600 });
  }

  async #isFull(): Promise<boolean> {
    return ((await stat(this.#file(0)).catch(ignoreMissing))?.size ?? 0) >= LARGEST_FILE_BYTES;
  }

  async #rotate(): Promise<void> {
    // Another process may have done it meanwhile.
    if (!(await this.#isFull())) return;
    for (let age = OLDER_FILES; age > 0; age--)
      await rename(this.#file(age - 1), this.#file(age)).catch(ignoreMissing);
  }
}

/** With the stack, which a message for the user leaves out. */
export function detailsOf(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}

/** Later lines are indented, so that no text can pass for an entry. */
function entryOf(level: Level, text: string): string {
  const body = knownKeys
    .mask(text)
    .slice(0, LONGEST_ENTRY)
    .replace(/[^\P{Cc}\n]/gu, ' ')
    .replaceAll('\n', '\n  ');
  return `${new Date().toISOString()} ${process.pid} ${level} ${body}\n`;
}
