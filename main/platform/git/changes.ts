// What differs between a workspace and a base, new files included.
import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Hunk } from '../../core/views';
import type { DeclaredEncodings } from '../files/declared-encodings';
import { ignoreMissing, inBatches } from '../files/entries';
import { LARGEST_DIFFED_BYTES, type Comparison } from './comparison';
import { hunksBetween, parseHunks } from './hunks';
import { byPath, onDisk } from './paths';

export interface ChangedFile {
  /** Relative to the workspace, with forward slashes. */
  path: string;
  renamedFrom?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed' | 'untracked';
  added: number;
  removed: number;
  /** Why its lines are not shown. */
  opaque?:
    | 'binary'
    | 'huge'
    | 'ignored'
    | 'repository'
    | 'unreadable'
    | 'withheld'
    | 'folder'
    | 'permissions';
  /** In octal. Only checkpoints know them, and folders, whose paths end in a slash. */
  permissions?: { from: string; to: string };
  /** It changed during a command, but that may have been someone else's doing. */
  doubtful?: true;
  /** The file in the base, as git names it. */
  base?: { mode: string; blob: string };
  /** Differs whenever the diff may differ. */
  version: string;
}

export interface Changes {
  files: ChangedFile[];
  /** How many more there are than are listed. */
  omitted: number;
}

const MOST_FILES = 5000;
const FILES_AT_ONCE = 32;
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const NOTHING = Buffer.alloc(0);

/** `previous` spares reading files that have not changed since. */
export async function listChanges(
  comparison: Comparison,
  previous: ChangedFile[] = [],
): Promise<Changes> {
  const [tracked, untracked] = await Promise.all([
    comparison.diff(['--raw', '--numstat', '-z']).then(parseTracked),
    comparison.newFiles(),
  ]);
  // After `git rm --cached` a path is in both lists. It is shown once, as it is on disk.
  const isNew = new Set(untracked);
  const all = [
    ...tracked.filter(({ path }) => !isNew.has(path)),
    ...untracked.map((path) => unmeasured(path, 'untracked')),
  ];
  const known = new Map(previous.map((file) => [file.path, file]));
  const measured = await inBatches(
    all.slice(0, MOST_FILES),
    (file) => measure(comparison, file, known.get(file.path)),
    FILES_AT_ONCE,
  );
  return {
    files: measured.filter((file) => file !== undefined).sort(byPath),
    omitted: Math.max(0, all.length - MOST_FILES),
  };
}

export async function hunksOf(
  comparison: Comparison,
  file: ChangedFile,
  encodingsOf: DeclaredEncodings,
): Promise<Hunk[]> {
  if (file.opaque) return [];
  if (file.base && file.path.isWellFormed()) {
    const paths = [file.path, file.renamedFrom].filter((path) => path !== undefined);
    const patch = await comparison.diff(['--patch'], paths);
    // git takes UTF-16 for binary, and prints other encodings as they are.
    if (!/\ufffd|^Binary files /m.test(patch)) return parseHunks(patch);
  }
  const declared = await encodingsOf(join(comparison.cwd, file.path));
  return (await decodedHunks(comparison, file, declared)) ?? [];
}

/** A link counts as the path that it holds, as it does for git. It is never followed. */
export async function contentOf(file: string): Promise<Buffer> {
  const path = onDisk(file);
  const info = await lstat(path).catch(ignoreMissing);
  if (info?.isSymbolicLink()) return readlink(path, 'buffer');
  return info?.isFile() && info.size <= LARGEST_DIFFED_BYTES ? readFile(path) : NOTHING;
}

/** `undefined` if either side is not text, or is huge. */
async function decodedHunks(
  comparison: Comparison,
  { path, base }: ChangedFile,
  declared?: string[],
) {
  const now = await contentOf(join(comparison.cwd, path));
  // A binary file need not be fetched from the base to be known for one.
  if (base && !(await hunksBetween(NOTHING, now))) return undefined;
  const before = base ? await comparison.blob(base.blob) : NOTHING;
  return before.length > LARGEST_DIFFED_BYTES ? undefined : hunksBetween(before, now, declared);
}

function unmeasured(path: string, status: ChangedFile['status']): ChangedFile {
  return { path, status, added: 0, removed: 0, version: '' };
}

/** The raw records give each file's status, and the counts follow for those that really differ. */
function parseTracked(output: string): ChangedFile[] {
  const fields = output.split('\0').slice(0, -1);
  const described = new Map<string, Pick<ChangedFile, 'status' | 'base' | 'version'>>();
  const files: ChangedFile[] = [];
  let index = 0;
  const next = () => fields[index++] ?? '';
  while (index < fields.length) {
    const record = next();
    if (record.startsWith(':')) {
      const [mode = '', , blob = '', now = '', change = ''] = record.slice(1).split(' ');
      const status = STATUSES[change.charAt(0)] ?? 'modified';
      if (status === 'renamed') next();
      const base = Number(mode) === 0 ? undefined : { mode, blob };
      described.set(next(), { status, base, version: now });
      continue;
    }
    const [, added, removed, name] = /^(\S+)\t(\S+)\t([^]*)$/.exec(record) ?? [];
    const renamedFrom = name ? undefined : next();
    const path = name || next();
    const counts = { added: Number(added), removed: Number(removed) };
    const file = { ...unmeasured(path, 'modified'), ...described.get(path), renamedFrom };
    files.push(added === '-' ? { ...file, opaque: 'binary' } : { ...file, ...counts });
  }
  return files;
}

/** `undefined` for a new file that is gone again. */
async function measure(comparison: Comparison, file: ChangedFile, known?: ChangedFile) {
  try {
    const info = await lstat(onDisk(comparison.cwd, file.path)).catch(ignoreMissing);
    if (!info && file.status === 'untracked') return undefined;
    const stamp = [file.base?.blob, file.status, info?.mtimeMs, info?.ctimeMs, info?.size].join();
    const version = comparison.isSnapshot ? `${stamp},${file.version}` : stamp;
    if (known?.version === version) return known;
    const measured: ChangedFile = { ...file, version };
    const isRepository =
      file.base?.mode === '160000' || (info?.isDirectory() && file.status !== 'deleted');
    if (isRepository) measured.opaque = 'repository';
    else if (info && info.size > LARGEST_DIFFED_BYTES) measured.opaque = 'huge';
    else if (file.status === 'untracked' || file.opaque === 'binary') {
      const lines = (await decodedHunks(comparison, file))?.flatMap((hunk) => hunk.lines);
      const count = (sign: string) => lines?.filter((line) => line.startsWith(sign)).length ?? 0;
      return {
        ...measured,
        added: count('+'),
        removed: count('-'),
        opaque: lines ? undefined : ('binary' as const),
      };
    }
    return measured;
  } catch {
    return { ...file, opaque: 'unreadable' as const };
  }
}
