// One file for each race that is not decided. Every later release must read it.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { CoppiceError } from '../../core/text/phrase';
import { namesIn } from '../../platform/files/entries';
import { readJson, writeJson } from '../../platform/files/json-file';

const record = z.object({
  version: z.literal(1),
  id: z.string(),
  prompt: z.string(),
  createdAt: z.number(),
  attempts: z.array(z.object({ name: z.string(), model: z.string(), sessionId: z.string() })),
});

export type RaceRecord = z.infer<typeof record>;
/** `name` is its worktree's. For another agent, `model` is that agent's name. */
export type Entrant = RaceRecord['attempts'][number];

export class RaceRecords {
  constructor(private readonly folder: string) {}

  /** Oldest first. */
  async list(): Promise<RaceRecord[]> {
    const names = (await namesIn(this.folder)).filter((name) => name.endsWith('.json'));
    const read = names.map(async (name) => (await readJson(join(this.folder, name), record)) ?? []);
    const records = (await Promise.all(read)).flat();
    return records.sort((a, b) => a.createdAt - b.createdAt);
  }

  async get(id: string): Promise<RaceRecord> {
    const found = (await this.list()).find((race) => race.id === id);
    if (!found) throw CoppiceError.notFound`There is no undecided race ${id}.`;
    return found;
  }

  save(race: RaceRecord): Promise<void> {
    return writeJson(join(this.folder, `${race.id}.json`), race, 0o600);
  }

  delete(id: string): Promise<void> {
    return rm(join(this.folder, `${id}.json`), { force: true });
  }
}
