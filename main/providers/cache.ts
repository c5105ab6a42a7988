// Small files in the home folder's cache. One that is missing, spoiled or unwritable costs only time.
import { createHash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseObject } from '../core/json';
import type { Home } from '../platform/config/home';
import { writeAtomically } from '../platform/files/atomic-write';

export interface Dated<Value> {
  at: number;
  value: Value;
}

const stored = z.object({ version: z.literal(1), at: z.number(), value: z.unknown() });

export class CacheFile<Value> {
  readonly path: string;

  /** `subject` is hashed, so it may hold a key. */
  constructor(
    home: Home,
    subject: unknown[],
    private readonly schema: z.ZodType<Value>,
  ) {
    const name = createHash('sha256').update(JSON.stringify(subject)).digest('hex').slice(0, 32);
    this.path = join(home.cacheFolder, 'providers', `${name}.json`);
  }

  async read(): Promise<Dated<Value> | undefined> {
    const text = await readFile(this.path, 'utf8').catch(() => '');
    const { data } = stored.safeParse(parseObject(text));
    const parsed = this.schema.safeParse(data?.value);
    return data && parsed.success ? { at: data.at, value: parsed.data } : undefined;
  }

  async write(dated: Dated<Value>): Promise<void> {
    const text = JSON.stringify({ version: 1, ...dated });
    await writeAtomically(this.path, text, 0o600).catch(() => undefined);
  }

  async remove(): Promise<void> {
    await rm(this.path, { force: true }).catch(() => undefined);
  }
}

/** A clock that was put back must not keep an answer fresh. */
export function ageOf({ at }: Dated<unknown>): number {
  return Math.abs(Date.now() - at);
}
