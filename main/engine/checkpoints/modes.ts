// Permissions, of which a git tree holds only one bit.
import type { BigIntStats } from 'node:fs';
import type { FileVersion } from './records';

export interface Seen {
  path: string;
  info: BigIntStats;
}

export interface FileModes {
  /** What most of the workspace's files have. */
  usualModes?: Record<'file' | 'executable', number>;
  /** Of the other files. 0.1.0 noted here the files and folders that not everyone could read. */
  modes: Record<string, number>;
}

// After this many files have left the usual mode at once, another may be the usual one.
const RECOUNT_ABOVE = 1000;

/** Windows has no such permissions. */
export function modeOf({ mode }: { mode: number | bigint }): number | undefined {
  return process.platform === 'win32' ? undefined : Number(mode) & 0o7777;
}

export function kindFor({ mode }: { mode: number | bigint }): 'file' | 'executable' {
  return Number(mode) & 0o100 ? 'executable' : 'file';
}

export function modeIn(
  { modes, usualModes }: FileModes,
  path: string,
  kind: FileVersion['kind'],
): number | undefined {
  if (kind === 'link' || kind === 'folder') return undefined;
  return Object.hasOwn(modes, path) ? modes[path] : usualModes?.[kind];
}

/** `others` gives the snapshot's files that are not among `seen`. */
export async function modesAfter(
  previous: FileModes | undefined,
  { seen, removed }: { seen: Seen[]; removed: string[] },
  others: () => Promise<Seen[]>,
): Promise<FileModes> {
  if (process.platform === 'win32') return { modes: {} };
  if (previous?.usualModes) {
    const { usualModes } = previous;
    const unusual = unusualAmong(seen, usualModes);
    const looked = new Set([...removed, ...seen.map(({ path }) => path)]);
    const rest = Object.entries(previous.modes).filter(([path]) => !looked.has(path));
    if (unusual.length <= RECOUNT_ABOVE)
      return { usualModes, modes: inKeyOrder([...rest, ...unusual]) };
  }
  const all = [...seen, ...(await others())];
  const usualModes = {
    file: commonest(all, 'file') ?? 0o644,
    executable: commonest(all, 'executable') ?? 0o755,
  };
  return { usualModes, modes: inKeyOrder(unusualAmong(all, usualModes)) };
}

/** `now` with those bits put back that went from `before` to `after`. Later changes stay. */
export function modeTakenBack(now?: number, before?: number, after?: number): number | undefined {
  if (now === undefined || before === undefined || after === undefined) return now;
  const changed = before ^ after;
  return (now & ~changed) | (before & changed);
}

/** As `chmod` takes them, if they differ. */
export function permissionsBetween(from?: number, to?: number) {
  if (from === undefined || to === undefined || from === to) return undefined;
  const octal = (mode: number) => mode.toString(8).padStart(3, '0');
  return { from: octal(from), to: octal(to) };
}

export function inKeyOrder<Value>(entries: Iterable<[string, Value]>): Record<string, Value> {
  return Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function unusualAmong(files: Seen[], usual: NonNullable<FileModes['usualModes']>) {
  return files.flatMap(({ path, info }): [string, number][] => {
    const mode = modeOf(info) ?? 0;
    return info.isFile() && mode !== usual[kindFor(info)] ? [[path, mode]] : [];
  });
}

function commonest(files: Seen[], kind: 'file' | 'executable'): number | undefined {
  const counts = new Map<number | undefined, number>();
  for (const { info } of files) {
    if (info.isFile() && kindFor(info) === kind)
      counts.set(modeOf(info), (counts.get(modeOf(info)) ?? 0) + 1);
  }
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}
