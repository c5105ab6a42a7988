import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { Emitter, type Dispose } from '../../core/emitter';
import { wordsOf, type Words } from '../../core/text/phrase';
import { watchFolder } from '../../platform/files/watch-folder';
import { hashOf, isSecret } from '../../platform/secrets/access-tokens';
import {
  changeRecord,
  emptyRecord,
  endingOf,
  readRecord,
  type Invitation,
  type SharingRecord,
} from './record';

const FILE_NAME = 'invitations.json';
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The record as it is now, whichever process has changed it. */
export class SharingStore {
  /** Also when an invitation expires. */
  readonly changed = new Emitter();
  /** Empty while it cannot be read. */
  record = emptyRecord();
  problem: Words | null = null;
  readonly #file: string;
  #opened: Promise<void> | undefined;
  readonly #inTurn = pLimit(1);
  #unwatch: Dispose | undefined;
  #expiry: ReturnType<typeof setTimeout> | undefined;
  #isClosed = false;

  constructor(private readonly folder: string) {
    this.#file = join(folder, FILE_NAME);
  }

  get live(): Invitation[] {
    return this.record.invitations.filter((invitation) => !endingOf(invitation));
  }

  /** Nothing is read or watched until someone asks. */
  open(): Promise<void> {
    return (this.#opened ??= mkdir(this.folder, { recursive: true, mode: 0o700 })
      // The first change reports what is wrong with the folder.
      .catch(() => undefined)
      .then(() => {
        const names = { test: (name: string) => name === FILE_NAME };
        this.#unwatch = watchFolder(this.folder, names, () => void this.#read());
        return this.#read();
      }));
  }

  /** The invitation may have ended. */
  find(token: string): Invitation | undefined {
    const given = hashOf(token);
    return this.record.invitations.filter(({ hash }) => isSecret(given, hash))[0];
  }

  async change<Result>(change: (record: SharingRecord) => Result | Promise<Result>) {
    await this.open();
    const result = await changeRecord(this.#file, change);
    await this.#read();
    return result;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#opened;
    this.#unwatch?.();
    clearTimeout(this.#expiry);
  }

  /** In turn, so that an older reading cannot bring back what has been revoked. */
  #read(): Promise<void> {
    return this.#inTurn(async () => {
      try {
        [this.record, this.problem] = [await readRecord(this.#file), null];
      } catch (error) {
        [this.record, this.problem] = [emptyRecord(), wordsOf(error)];
      }
      this.announce();
    });
  }

  /** Tells how things stand, and waits for the next expiry. */
  announce(): void {
    if (this.#isClosed) return;
    clearTimeout(this.#expiry);
    const next = Math.min(...this.live.map(({ expiresAt }) => expiresAt));
    if (next < Infinity) {
      const delay = Math.min(next - Date.now(), LONGEST_TIMER_MS);
      this.#expiry = setTimeout(() => this.announce(), delay).unref();
    }
    this.changed.emit();
  }
}
