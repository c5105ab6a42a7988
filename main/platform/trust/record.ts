// `trust.json`: what the user has answered about a project. Only its digests decide anything.
import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';
import { isObject } from '../../core/json';
import { readJson, writeJson } from '../files/json-file';
import { withLock } from '../files/lock';

/** Branches and worktrees differ, and going back to one should not ask again. */
const MOST_VERSIONS = 20;

const digests = z.array(z.string());
const remembered = z.object({
  name: z.string(),
  /** The last part of its source's path, which is the same from every worktree. */
  place: z.string(),
  digest: z.string(),
  value: z.optional(z.unknown()),
  files: z.optional(z.record(z.string(), z.string())),
});
const recordSchema = z.object({
  version: z.literal(1),
  /** Fingerprints, oldest first. */
  trusted: digests,
  declined: digests,
  /** The items that were last trusted, to tell which are new. */
  items: digests,
  /** What those items were, to tell how they have changed. 0.1.0 did not keep it. */
  details: z.optional(z.array(remembered)).catch(undefined),
});

export type Remembered = z.infer<typeof remembered>;
export type TrustRecord = z.infer<typeof recordSchema>;

const NO_ANSWERS: TrustRecord = { version: 1, trusted: [], declined: [], items: [] };

/** A record that is damaged trusts nothing. */
export async function readRecord(file: string): Promise<TrustRecord> {
  return (await readJson(file, recordSchema)) ?? NO_ANSWERS;
}

export async function recordAnswer(
  file: string,
  fingerprint: string,
  details: Remembered[],
  trusts: boolean,
): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await withLock(file, async () => {
    const before = await readRecord(file);
    const others = (list: string[]) => list.filter((each) => each !== fingerprint);
    const added = (list: string[]) => [...others(list), fingerprint].slice(-MOST_VERSIONS);
    // To take trust back takes it from the earlier versions too.
    const takenBack = before.trusted.includes(fingerprint) ? NO_ANSWERS : before;
    const items = details.map(({ digest }) => digest);
    const after: TrustRecord = trusts
      ? {
          version: 1,
          trusted: added(before.trusted),
          declined: others(before.declined),
          items,
          details,
        }
      : { ...takenBack, declined: added(before.declined) };
    await writeJson(file, after, 0o600);
  });
}

/** The same for the same data, in whatever order its keys were written. */
export function digestOf(value: unknown): string {
  const inKeyOrder = (_key: string, inner: unknown) =>
    isObject(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner;
  return createHash('sha256').update(JSON.stringify(value, inKeyOrder)).digest('hex');
}
