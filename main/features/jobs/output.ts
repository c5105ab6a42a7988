// A job's output is a row of files, each named after its place in the whole. The oldest is dropped
// as a new one begins, so a position means the same for as long as the job lasts.
import { open, readdir, rm, stat, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { msg, wordsOf, type Words } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import { ignoreMissing } from '../../platform/files/entries';

export const PART_NAME = /^\d+\.log$/;
const PART_BYTES = 1_000_000;
const KEPT_PARTS = 8;
// A flood is held back, as by a terminal, so that it cannot take the engine's thread for hours.
const SHORTEST_PART_MS = 100;

/** Positions are in bytes from the start of all that the job has printed. */
export interface Excerpt {
  text: string;
  start: number;
  end: number;
  /** Where that which is still on disk begins. */
  oldest: number;
  total: number;
}

/** Takes one write at a time. */
export class OutputWriter {
  /** Why some of it was lost. A full disk must not take a server down. */
  problem: Words | undefined;
  readonly #starts: number[] = [];
  #part: { file: FileHandle; start: number; openedAt: number } | undefined;
  #total = 0;

  constructor(
    private readonly folder: string,
    private readonly partBytes = PART_BYTES,
  ) {}

  async write(text: string): Promise<void> {
    if (!text) return;
    try {
      const { file } = await this.#partWithRoom();
      const bytes = Buffer.from(text);
      const { bytesWritten } = await file.write(bytes);
      this.#total += bytesWritten;
      if (bytesWritten < bytes.length) this.problem ??= msg`the disk is full`;
    } catch (error) {
      this.problem ??= wordsOf(error);
    }
  }

  async close(): Promise<void> {
    await this.#part?.file.close().catch(() => undefined);
    this.#part = undefined;
  }

  async #partWithRoom() {
    const last = this.#part;
    if (last && this.#total - last.start < this.partBytes) return last;
    await this.close();
    const due = (SHORTEST_PART_MS * this.partBytes) / PART_BYTES;
    if (last) await pause(Math.max(0, due - (performance.now() - last.openedAt)));
    for (const start of this.#starts.splice(0, this.#starts.length - KEPT_PARTS + 1)) {
      await rm(partPath(this.folder, start), { force: true });
    }
    const start = this.#total;
    const file = await open(partPath(this.folder, start), 'a', 0o600);
    this.#starts.push(start);
    return (this.#part = { file, start, openedAt: performance.now() });
  }
}

/** At most `limit` bytes of what follows `from`: the first of them, or the last. */
export async function readOutput(
  folder: string,
  wanted: { from: number; limit: number; take: 'first' | 'last' },
): Promise<Excerpt> {
  const names = (await readdir(folder).catch(ignoreMissing)) ?? [];
  const starts = names
    .filter((name) => PART_NAME.test(name))
    .map((name) => Number.parseInt(name, 10))
    .sort((a, b) => a - b);
  const [oldest = 0, newest = 0] = [starts[0], starts.at(-1)];
  const total = newest + ((await stat(partPath(folder, newest)).catch(ignoreMissing))?.size ?? 0);
  const earliest = Math.max(wanted.from, oldest, wanted.take === 'last' ? total - wanted.limit : 0);
  let start = Math.min(earliest, total);
  const end = Math.min(total, start + wanted.limit);

  let bytes = Buffer.alloc(0);
  for (const [index, partStart] of starts.entries()) {
    const [first, last] = [Math.max(start, partStart), Math.min(end, starts[index + 1] ?? total)];
    if (first >= last) continue;
    const piece = await readPart(partPath(folder, partStart), first - partStart, last - first);
    // The part was dropped just now, and all before it.
    if (!piece) [start, bytes] = [last, Buffer.alloc(0)];
    else bytes = Buffer.concat([bytes, piece]);
  }
  let skipped = 0;
  while (skipped < bytes.length && isContinuation(bytes[skipped])) skipped++;
  // The decoder holds back a character that is cut short.
  const text = new StringDecoder().write(bytes.subarray(skipped));
  start += skipped;
  return { text, start, end: Math.min(end, start + Buffer.byteLength(text)), oldest, total };
}

async function readPart(path: string, position: number, length: number) {
  const file = await open(path, 'r').catch(ignoreMissing);
  if (!file) return undefined;
  const { buffer, bytesRead } = await file
    .read(Buffer.alloc(length), 0, length, position)
    .finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

function isContinuation(byte = 0): boolean {
  return (byte & 0xc0) === 0x80;
}

function partPath(folder: string, start: number): string {
  return join(folder, `${start}.log`);
}
