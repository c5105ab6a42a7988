// Tells how what a project brings differs from what the user last trusted.
import { basename } from 'node:path';
import { knownKeys, SOUNDS_SECRET } from '../secrets/known-keys';
import { digestOf, type Remembered, type TrustRecord } from './record';

export interface Found {
  name: string;
  source: string;
  digest: string;
  value?: unknown;
  /** A plugin's. */
  files?: Record<string, string>;
}

export interface TrustChange {
  /** `unknown` is one of the other two, after an answer of which only digests were kept. */
  type: 'added' | 'changed' | 'unknown';
  /** The value that a setting had. */
  before?: unknown;
  /** The files of a plugin that differ. */
  files?: { path: string; type: 'added' | 'changed' | 'removed' }[];
}

/** What the record keeps of an item. A secret is kept as a digest, which tells whether it changed. */
export function remembered({ name, source, digest, value, files }: Found): Remembered {
  const kept = replacing(value, (text, key) => (SOUNDS_SECRET.test(key) ? standIn(text) : text));
  return { name, place: basename(source), digest, value: knownKeys.maskAll(kept), files };
}

/** `changes` has an entry for each of `found`. */
export function changesSince(record: TrustRecord, found: Found[]) {
  const gone = (record.details ?? []).filter(({ digest }) =>
    found.every((each) => each.digest !== digest),
  );
  const changes = found.map((item): TrustChange | undefined => {
    if (record.items.length === 0 || record.items.includes(item.digest)) return undefined;
    if (!record.details) return { type: 'unknown' };
    const at = gone.findIndex(
      ({ name, place }) => name === item.name && place === basename(item.source),
    );
    const [earlier] = at < 0 ? [] : gone.splice(at, 1);
    if (!earlier) return { type: 'added' };
    return item.files
      ? { type: 'changed', files: changedFiles(earlier.files ?? {}, item.files) }
      : { type: 'changed', before: withSameSecrets(earlier.value, item.value) };
  });
  return { changes, removed: gone.map(({ name }) => name) };
}

function changedFiles(before: Record<string, string>, now: Record<string, string>) {
  const typeOf = (path: string) =>
    !Object.hasOwn(before, path) ? 'added' : Object.hasOwn(now, path) ? 'changed' : 'removed';
  return Object.keys({ ...before, ...now })
    .filter((path) => before[path] !== now[path])
    .sort()
    .map((path) => ({ path, type: typeOf(path) }) as const);
}

/** A secret that has stayed the same must not look changed. */
function withSameSecrets(before: unknown, now: unknown): unknown {
  const secrets = new Map<string, string>();
  replacing(now, (text) => (secrets.set(standIn(text), text), text));
  return replacing(before, (text) => secrets.get(text) ?? text);
}

function standIn(secret: string): string {
  return `[hidden ${digestOf(secret).slice(0, 8)}]`;
}

function replacing(value: unknown, replace: (text: string, key: string) => string): unknown {
  const json = JSON.stringify(value, (key, each: unknown) =>
    typeof each === 'string' ? replace(each, key) : each,
  );
  return value === undefined ? undefined : JSON.parse(json);
}
