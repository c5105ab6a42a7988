// A line for each model request, in a file for each day. Every later release must read them.
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { addUsage, NO_USAGE, type Usage } from '../core/messages';
import { ignoreMissing } from '../platform/files/entries';
import { JsonlFile } from '../platform/files/jsonl-file';

const tokens = z.number().min(0);
const spending = z.object({
  version: z.literal(1),
  at: z.number(),
  model: z.string(),
  /** `conversation`, or what a side request was for. */
  purpose: z.string(),
  usage: z.object({
    input: tokens,
    output: tokens,
    cacheRead: tokens,
    cacheWrite: tokens,
    searches: z.optional(tokens),
  }),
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

interface Day {
  file: JsonlFile;
  tallies: Map<string, Tally>;
}

/** `YYYY-MM-DD`, by the clock on the user's wall. */
export function dayOf(time: number | Date): string {
  const date = new Date(time);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part) => String(part).padStart(2, '0')).join('-');
}

export class SpendingLog {
  readonly #days = new Map<string, Day>();

  constructor(readonly folder: string) {}

  async record(entry: Spending): Promise<void> {
    await this.#day(dayOf(entry.at)).file.append({ version: 1, ...entry }, { durable: false });
  }

  async days(): Promise<string[]> {
    const names = (await readdir(this.folder).catch(ignoreMissing)) ?? [];
    return names.flatMap((name) => /^(\d{4}-\d\d-\d\d)\.jsonl$/.exec(name)?.[1] ?? []).sort();
  }

  /** Reads only what has been added, by any process, since the last time. */
  async tallies(day: string): Promise<Tally[]> {
    const known = this.#day(day).file;
    const { bytesRead } = known;
    const size = (await stat(known.path).catch(ignoreMissing))?.size ?? 0;
    if (size < bytesRead) this.#days.delete(day);
    const { file, tallies } = this.#day(day);
    if (size > file.bytesRead) {
      await file.readNew((record) => {
        const { data } = spending.safeParse(record);
        if (data) count(tallies, data);
      });
    }
    return [...tallies.values()];
  }

  #day(day: string): Day {
    const path = join(this.folder, `${day}.jsonl`);
    const known = this.#days.get(day) ?? { file: new JsonlFile(path), tallies: new Map() };
    this.#days.set(day, known);
    return known;
  }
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
