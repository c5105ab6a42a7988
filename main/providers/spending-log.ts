// A line for each model request, in a file for each day. Every later release must read them.
import { createReadStream } from 'node:fs';
import { mkdir, open, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { ignoreMissing } from '../core/errors';
import { parseObject } from '../core/json';
import { addUsage, NO_USAGE, type Usage } from '../core/messages';
import type { Home } from '../platform/config/home';

const tokens = z.number().min(0);
const spending = z.object({
  version: z.literal(1),
  at: z.number(),
  model: z.string(),
  /** `conversation`, or what a side request was for. */
  purpose: z.string(),
  usage: z.object({ input: tokens, output: tokens, cacheRead: tokens, cacheWrite: tokens }),
  /** The provider gave no counts, as when a reply is cut short. */
  estimated: z.optional(z.boolean()),
  /** US dollars, at the prices of the time. `null` is not known. */
  cost: z.number().min(0).nullable(),
  /** Where the cost is from. */
  source: z.optional(z.string()),
});

export type Spending = Omit<z.infer<typeof spending>, 'version'>;

/** Requests that were alike in model and purpose, and in whether their cost is known. */
export interface Tally extends Pick<Spending, 'model' | 'purpose' | 'cost'> {
  requests: number;
  estimated: number;
  usage: Usage;
}

interface Reading {
  /** Up to the end of the last whole line. */
  bytes: number;
  tallies: ReadonlyMap<string, Tally>;
}

const NEWLINE = 0x0a;
const UNREAD: Reading = { bytes: 0, tallies: new Map() };
const logs = new WeakMap<Home, SpendingLog>();

/** `YYYY-MM-DD`, by the clock on the user's wall. */
export function dayOf(time: number | Date): string {
  const date = new Date(time);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part) => String(part).padStart(2, '0')).join('-');
}

export class SpendingLog {
  readonly #readings = new Map<string, Reading>();
  /** The size and the file with which this process's latest line ended. */
  #ownEnd = '';

  private constructor(readonly folder: string) {}

  static of(home: Home): SpendingLog {
    const spending = logs.get(home) ?? new SpendingLog(home.usageFolder);
    logs.set(home, spending);
    return spending;
  }

  /** One write in append mode, so the lines of several processes do not mix. */
  async record(entry: Spending): Promise<void> {
    const path = this.#fileOf(dayOf(entry.at));
    const file = await open(path, 'a+', 0o600).catch(async () => {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      return open(path, 'a+', 0o600);
    });
    try {
      const { size } = await file.stat();
      const lastByte = async () =>
        (await file.read(Buffer.from('\n'), 0, 1, Math.max(0, size - 1))).buffer[0];
      // A crash may have left half a line, which must not spoil this one.
      const isWhole = this.#ownEnd === `${size} ${path}` || (await lastByte()) === NEWLINE;
      const line = Buffer.from(
        `${isWhole ? '' : '\n'}${JSON.stringify({ version: 1, ...entry })}\n`,
      );
      await file.appendFile(line);
      this.#ownEnd = `${size + line.length} ${path}`;
    } finally {
      await file.close();
    }
  }

  async days(): Promise<string[]> {
    const names = (await readdir(this.folder).catch(ignoreMissing)) ?? [];
    return names.flatMap((name) => /^(\d{4}-\d\d-\d\d)\.jsonl$/.exec(name)?.[1] ?? []).sort();
  }

  /** Reads only what has been added, by any process, since the last time. */
  async tallies(day: string): Promise<Tally[]> {
    const size = (await stat(this.#fileOf(day)).catch(ignoreMissing))?.size ?? 0;
    let reading = this.#readings.get(day) ?? UNREAD;
    if (size < reading.bytes) reading = UNREAD;
    if (size > reading.bytes) reading = await readOn(this.#fileOf(day), reading);
    this.#readings.set(day, reading);
    return [...reading.tallies.values()];
  }

  #fileOf(day: string): string {
    return join(this.folder, `${day}.jsonl`);
  }
}

async function readOn(file: string, before: Reading): Promise<Reading> {
  const tallies = new Map(before.tallies);
  let { bytes } = before;
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { start: bytes }) as AsyncIterable<Buffer>) {
    const text = Buffer.concat([rest, chunk]);
    const end = text.lastIndexOf(NEWLINE) + 1;
    for (const line of text.toString('utf8', 0, end).split('\n')) {
      const { data } = spending.safeParse(parseObject(line));
      if (data) count(tallies, data);
    }
    bytes += end;
    rest = text.subarray(end);
  }
  return { bytes, tallies };
}

function count(tallies: Map<string, Tally>, { model, purpose, usage, cost, estimated }: Spending) {
  const key = JSON.stringify([model, purpose, cost === null]);
  const before = tallies.get(key);
  tallies.set(key, {
    model,
    purpose,
    requests: (before?.requests ?? 0) + 1,
    estimated: (before?.estimated ?? 0) + (estimated ? 1 : 0),
    usage: addUsage(before?.usage ?? NO_USAGE, usage),
    cost: cost === null ? null : cost + (before?.cost ?? 0),
  });
}
