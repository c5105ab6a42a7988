// git's lock files. git leaves them empty or unsigned, so after a crash nobody knows whose they are.
import {
  constants,
  copyFile,
  link,
  lstat,
  mkdir,
  readFile,
  rm,
  stat,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { CoppiceError, msg } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import { codeOf, ignoreMissing } from '../files/entries';
import { renamePatiently } from '../files/rename';
import type { Step } from './steps';

const INDEX_PATIENCE_MS = 2000;
const RETRY_MS = 50;
/** git holds the lock of a ref for milliseconds, and waits a second at most for one. */
const REF_LOCK_LIFETIME_MS = 1500;
const REF_LOCK_TAKEN_WITHIN_MS = 30_000;
// File times come from a coarser clock than ours.
export const CLOCK_SLACK_MS = 20;

/** Coppice takes `index.lock` itself and signs it, and git works on a draft of the index. */
export class IndexLock {
  /** For what the step keeps until it ends. */
  readonly folder: string;
  readonly draft: string;
  readonly #index: string;
  readonly #lock: string;
  readonly #signature: string;

  constructor(gitFolder: string, { id }: Step) {
    this.folder = join(gitFolder, `coppice-${id}`);
    this.draft = join(this.folder, 'index');
    this.#index = join(gitFolder, 'index');
    this.#lock = `${this.#index}.lock`;
    this.#signature = `Held by Coppice for ${id}\n`;
  }

  /** Takes the lock, and makes the draft. */
  async take(): Promise<void> {
    const signed = join(this.folder, 'lock');
    await mkdir(this.folder, { recursive: true });
    await writeFile(signed, this.#signature, { flush: true });
    for (let waited = 0; !(await this.#tryToTake(signed)); waited += RETRY_MS) {
      if (waited >= INDEX_PATIENCE_MS) {
        const remedy = msg`Let it end, or delete that file if none is running.`;
        throw CoppiceError.locked`Another git process holds ${this.#lock}. ${remedy}`;
      }
      await pause(RETRY_MS);
    }
    await rm(this.draft, { force: true });
    await copyIndex(this.#index, this.draft).catch(ignoreMissing);
  }

  async isHeld(): Promise<boolean> {
    const found = await lstat(this.#lock).catch(ignoreMissing);
    if (found?.size !== this.#signature.length) return false;
    return (await readFile(this.#lock, 'utf8').catch(ignoreMissing)) === this.#signature;
  }

  /** Makes the draft the index. */
  async install(): Promise<void> {
    await renamePatiently(this.draft, this.#index);
  }

  /** Leaves a lock of anyone else's. */
  async release(): Promise<void> {
    if (await this.isHeld()) await rm(this.#lock, { force: true });
    await rm(this.folder, { recursive: true, force: true });
  }

  #tryToTake(signed: string): Promise<boolean> {
    return linkOrCopy(signed, this.#lock).then(
      () => true,
      (error: unknown) => {
        if (codeOf(error) === 'EEXIST') return false;
        throw error;
      },
    );
  }
}

export async function copyIndex(index: string, copy: string): Promise<void> {
  const { atime, mtime } = await stat(index);
  await copyFile(index, copy);
  // git trusts an entry only if it is older than the index.
  await utimes(copy, atime, mtime);
}

/** A link appears whole and takes no space, but not every file system has them. Replaces nothing. */
export function linkOrCopy(from: string | Buffer, to: string | Buffer): Promise<void> {
  return link(from, to).catch(() => copyFile(from, to, constants.COPYFILE_EXCL));
}

/**
 * Deletes the locks of the refs that a killed step was changing. These cannot be signed. One is
 * the step's if it appeared right after the step began, and outlasts any that is in use.
 */
export async function clearRefLocks(locks: string[], { startedAt }: Step): Promise<void> {
  const look = async (lock: string) => {
    const { mtimeMs, ino } = (await lstat(lock).catch(ignoreMissing)) ?? { mtimeMs: 0 };
    const age = mtimeMs - startedAt;
    return age >= -CLOCK_SLACK_MS && age < REF_LOCK_TAKEN_WITHIN_MS && `${ino} ${mtimeMs}`;
  };
  const clear = async (lock: string) => {
    const seen = await look(lock);
    if (!seen) return;
    await pause(REF_LOCK_LIFETIME_MS);
    if (seen === (await look(lock))) await rm(lock, { force: true });
  };
  await Promise.all(locks.map(clear));
}
