// Tells whether anything that a piece of work looked at has changed since, without doing it again.
import { stat, type Stats } from 'node:fs';

/** File times come from a coarse clock, and hide a change that follows another at once. */
const SETTLED_MS = 15;
const SETTLED_IN_WHOLE_SECONDS_MS = 2000;
const MISSING = 'missing';

export class Sightings {
  /** The folders that were looked at and are there. */
  readonly folders = new Set<string>();
  /** Without a stamp if it was too fresh to be relied on. */
  #stamps = new Map<string, string | undefined>();
  #results = new Map<string, { stamps: string; value: unknown }>();
  #earlier = this.#results;

  /** Starts the work anew. A result that it does not ask for again is dropped. */
  begin(): void {
    this.folders.clear();
    this.#stamps = new Map();
    [this.#earlier, this.#results] = [this.#results, new Map<string, never>()];
  }

  /** The work is to be done again, whatever changes. */
  doubt(): void {
    this.#stamps.set('', undefined);
  }

  async areCurrent(): Promise<boolean> {
    const seen = [...this.#stamps];
    if (seen.length === 0 || seen.some(([, stamp]) => !stamp)) return false;
    const now = await Promise.all(seen.map(([path]) => infoOf(path)));
    return seen.every(([, stamp], index) => stampOf(now[index]) === stamp);
  }

  /** To be called before the path is read. */
  async look(path: string): Promise<string | undefined> {
    const info = await infoOf(path);
    const stamp = !info || isSettled(info) ? stampOf(info) : undefined;
    const isFirst = !this.#stamps.has(path);
    this.#stamps.set(path, isFirst || this.#stamps.get(path) === stamp ? stamp : undefined);
    if (info?.isDirectory()) this.folders.add(path);
    return stamp;
  }

  /** What `read` gave last time, if the paths that it depends on are as they were. */
  async of<Value>(key: string, paths: string[], read: () => Promise<Value>): Promise<Value> {
    const each = await Promise.all(paths.map((path) => this.look(path)));
    const stamps = each.join('\n');
    const known = this.#results.get(key) ?? this.#earlier.get(key);
    const value = known?.stamps === stamps ? (known.value as Value) : await read();
    if (each.every(Boolean)) this.#results.set(key, { stamps, value });
    return value;
  }
}

/** With a callback, which costs half of what `fs/promises` does. */
function infoOf(path: string): Promise<Stats | undefined> {
  return new Promise((resolve) => stat(path, (_error, info: Stats | undefined) => resolve(info)));
}

function stampOf(info: Stats | undefined): string {
  return info ? `${info.ino} ${info.size} ${info.ctimeMs}` : MISSING;
}

function isSettled({ ctimeMs }: Stats): boolean {
  const age = Math.abs(Date.now() - ctimeMs);
  return age > (ctimeMs % 1000 === 0 ? SETTLED_IN_WHOLE_SECONDS_MS : SETTLED_MS);
}
