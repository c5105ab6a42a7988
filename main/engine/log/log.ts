import { mkdir, open, rm, type FileHandle } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { CoppiceError, msg, wordsOf, type Words } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import { linesFrom, type Line } from '../../platform/files/lines';
import { tryLock, type Unlock } from '../../platform/files/lock';
import { encoded } from '../../platform/phrases';
import {
  LOG_VERSION,
  parseEntry,
  parseHeader,
  type Entry,
  type EntryBody,
  type Header,
} from './entries';
import { labelPath } from './labels';
import { Residency } from './residency';
import { EntryTree } from './tree';

// Whoever only checks whether the session is in use, or logs a setting, has the lock for a moment.
const LOCK_RETRIES_MS = [20, 50, 100, 200, 0];

/**
 * One session's append-only file. Entries are appended in memory, and written by `flush` while
 * the lock is held. The file is made when it first has something to hold.
 */
export class SessionLog {
  readonly tree = new EntryTree();
  /** The lines that could not be read, counted from 1. They stay in the file. */
  readonly damagedLines = new Set<number>();
  readonly #residency: Residency | undefined;
  #unwritten: { entry: Entry; line: string }[] = [];
  #bytesSeen = 0;
  #linesSeen = 0;
  #endsMidLine = false;
  #endsInDebris = false;
  #unlock: Unlock | undefined;
  #file: FileHandle | undefined;
  readonly #inTurn = pLimit(1);

  /** Without a path, nothing is saved. */
  constructor(
    readonly header: Header,
    readonly path: string | null,
  ) {
    this.#residency = path === null ? undefined : new Residency(path);
  }

  static async open(path: string): Promise<SessionLog> {
    const log = new SessionLog(await readHeader(path), path);
    await log.#readOn(path);
    // Other sessions get a turn between two passes over what may be a very long branch.
    await setImmediate();
    return log;
  }

  get branch(): readonly Entry[] {
    return this.tree.branch;
  }

  get isHeld(): boolean {
    return this.#unlock !== undefined;
  }

  append(body: EntryBody): Entry {
    const entry = this.tree.grow(body);
    this.#toWrite(entry);
    return entry;
  }

  /** Takes over an entry of another log, under its own id. */
  adopt(entry: Entry): void {
    const adopted = { ...entry, parentId: this.branch.at(-1)?.id ?? null };
    this.tree.add(adopted);
    this.#toWrite(adopted);
  }

  /** Whole copies of entries that may be outlines. */
  async whole(entries: readonly Entry[]): Promise<readonly Entry[]> {
    return (await this.#residency?.copies(entries)) ?? entries;
  }

  /** Makes the entry whole for the moment. */
  async recall(id: string): Promise<Entry | undefined> {
    const entry = this.tree.get(id);
    if (entry) await this.#residency?.restore([entry]);
    return entry;
  }

  /** After the branch has moved or been compacted: keeps whole what it needs, and no more. */
  settle(): Promise<void> {
    return this.#inTurn(() => this.#settle());
  }

  /** Reads what another process has added. Returns whether there was anything. */
  catchUp(): Promise<boolean> {
    return this.#inTurn(async () => !this.isHeld && (await this.#readNew()));
  }

  /** Becomes the one writer. Returns whether another process had added anything. */
  acquire(): Promise<boolean> {
    return this.#inTurn(async () => {
      if (!this.path || this.#unlock) return false;
      const remedy = msg`Wait for it to finish, or start a new session.`;
      const unlock = await lockSession(this.path, this.header.id, remedy);
      try {
        const grew = await this.#readNew();
        // With the lock ours, nobody is still writing that line.
        if (this.#endsInDebris) this.damagedLines.add(this.#linesSeen + 1);
        this.#unlock = unlock;
        return grew;
      } catch (error) {
        await unlock();
        throw unwritable(this.path, error);
      }
    });
  }

  /** Writes what has been appended. `durable` also waits until the disk has it. */
  flush({ durable = false } = {}): Promise<void> {
    return this.#inTurn(() => this.#write(durable));
  }

  /** Makes everything durable, and lets other processes write. */
  release(): Promise<void> {
    return this.#inTurn(async () => {
      try {
        await this.#write(true);
      } finally {
        const [file, unlock] = [this.#file, this.#unlock];
        this.#file = this.#unlock = undefined;
        await Promise.allSettled([file?.close(), unlock?.()]);
      }
    });
  }

  #toWrite(entry: Entry): void {
    if (this.path) this.#unwritten.push({ entry, line: `${JSON.stringify(encoded(entry))}\n` });
  }

  async #settle(): Promise<void> {
    await this.#residency?.restore(this.#residency.shed(this.branch));
  }

  async #write(durable: boolean): Promise<void> {
    if (!this.path || !this.#unlock) return;
    const batch = [...this.#unwritten];
    const text = batch.map(({ line }) => line).join('');
    try {
      if (text) {
        this.#file ??= await open(this.path, 'a', 0o600);
        const isNew = this.#bytesSeen === 0 && (await this.#file.stat()).size === 0;
        const start = isNew ? `${JSON.stringify(this.header)}\n` : this.#endsMidLine ? '\n' : '';
        this.#endsMidLine = true;
        await this.#file.appendFile(start + text);
        this.#endsMidLine = false;
        this.#unwritten = this.#unwritten.slice(batch.length);
        this.#linesSeen += (start + text).split('\n').length - 1;
        let position = (this.#bytesSeen = (await this.#file.stat()).size);
        for (const { entry, line } of batch.reverse())
          this.#residency?.written(entry, (position -= Buffer.byteLength(line)));
      }
      if (durable) await this.#file?.datasync();
    } catch (error) {
      throw unwritable(this.path, error);
    }
  }

  async #readNew(): Promise<boolean> {
    if (!this.path || this.#bytesSeen === 0) return false;
    const leaf = this.branch.at(-1);
    await this.#readOn(this.path);
    return this.branch.at(-1) !== leaf;
  }

  async #readOn(path: string): Promise<void> {
    this.#endsMidLine = this.#endsInDebris = false;
    for await (const lines of linesFrom(path, this.#bytesSeen)) {
      for (const line of lines) this.#takeLine(line);
    }
    await this.#settle();
  }

  #takeLine({ text, start, end, isWhole }: Line): void {
    // A line that is not whole is looked at again next time.
    if (isWhole) [this.#bytesSeen, this.#linesSeen] = [end, this.#linesSeen + 1];
    else this.#endsMidLine = true;
    const isHeader = isWhole && this.#linesSeen === 1 && parseHeader(text, '').intact;
    if (isHeader || (isWhole && text.trim() === '')) return;
    const entry = parseEntry(text);
    if (!entry && isWhole) this.damagedLines.add(this.#linesSeen);
    else if (!entry) this.#endsInDebris = true;
    const added = entry && this.tree.add(entry);
    if (!added) return;
    this.#residency?.written(added, start);
    if (added.type === 'compaction' || added.type === 'clearing')
      this.#residency?.shed(this.branch);
  }
}

/** Up to `length` bytes of a file, from its start or from its end. */
export async function readEdge(path: string, edge: 'start' | 'end', length: number) {
  const file = await open(path);
  try {
    const position = edge === 'start' ? 0 : Math.max(0, (await file.stat()).size - length);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    return buffer.toString('utf8', 0, bytesRead).split('\n');
  } finally {
    await file.close();
  }
}

export async function readHeader(path: string): Promise<Header> {
  const [first = ''] = await readEdge(path, 'start', 16_384);
  const { header } = parseHeader(first, basename(path, '.jsonl'));
  if (header.version > LOG_VERSION) {
    const found = msg`${path} was written by a newer Coppice (format ${header.version}).`;
    throw CoppiceError.storage`${found} Update Coppice to open it.`;
  }
  return header;
}

async function lockSession(path: string, id: string, remedy: Words): Promise<Unlock> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw unwritable(path, error);
  });
  for (const delayMs of LOCK_RETRIES_MS) {
    const unlock = await tryLock(path);
    if (unlock) return unlock;
    await pause(delayMs);
  }
  const problem = msg`Session ${id.slice(0, 8)} is running in another Coppice process.`;
  throw CoppiceError.locked`${problem} ${remedy}`;
}

function unwritable(path: string, error: unknown): CoppiceError {
  const remedy = msg`Free some disk space or correct the permissions, then go on.`;
  const problem = msg`Cannot write the session log ${path} (${wordsOf(error)}).`;
  return new CoppiceError('storage', msg`${problem} ${remedy}`, { cause: error });
}

/**
 * Deletes a log and all that lies beside it. `beforehand` runs once nobody can write to the log,
 * and may throw to call it off.
 */
export async function removeSession(path: string, beforehand: () => void): Promise<void> {
  const id = basename(path, '.jsonl');
  const unlock = await lockSession(path, id, msg`Stop it there first.`);
  try {
    beforehand();
    // As long as the log is there, a deletion that was cut short can be made again.
    const label = labelPath(path);
    for (const each of [join(dirname(path), id), path, label, `${label}.lock`, `${path}.lock`]) {
      await rm(each, { recursive: true, force: true, maxRetries: 3 }).catch((error: unknown) => {
        throw CoppiceError.storage`Cannot delete ${each} (${wordsOf(error)}).`;
      });
    }
  } finally {
    await unlock();
  }
}
