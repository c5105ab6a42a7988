// What differs between a workspace and its last commit, untracked files included.
import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing } from '../core/errors';
import type { Hunk } from '../core/views';
import type { Git } from './git';

export interface ChangedFile {
  /** Relative to the workspace, with forward slashes. */
  path: string;
  renamedFrom?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed' | 'untracked';
  added: number;
  removed: number;
  /** Why its lines are not shown. */
  opaque?: 'binary' | 'huge' | 'repository' | 'unreadable';
  /** Differs whenever the diff may differ. */
  version: string;
}

export interface Changes {
  files: ChangedFile[];
  /** How many more there are than are listed. */
  omitted: number;
}

const MOST_FILES = 5000;
const LARGEST_DIFFED_BYTES = 2 * 2 ** 20;
const FILES_AT_ONCE = 32;
// Plumbing, because `git diff` refreshes the user's index and obeys their display settings.
const DIFF = [
  '-c',
  `core.bigFileThreshold=${LARGEST_DIFFED_BYTES}`,
  'diff-index',
  '-M',
  '--relative',
];
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** `previous` spares reading untracked files that have not changed since. */
export async function listChanges(git: Git, previous: ChangedFile[] = []): Promise<Changes> {
  const base = await baseTree(git);
  const [tracked, untracked] = await Promise.all([
    git.fields([...DIFF, '--raw', '--numstat', '-z', base]).then(parseTracked),
    git.fields(['ls-files', '--others', '--exclude-standard', '-z']),
  ]);
  // After `git rm --cached` a path is in both lists. It is shown once, as it is on disk.
  const onDisk = new Set(untracked);
  const all = [
    ...tracked.filter(({ path }) => !onDisk.has(path)),
    ...untracked.map((path) => unmeasured(path, 'untracked')),
  ];
  const known = new Map(previous.map((file) => [file.path, file]));
  const files: ChangedFile[] = [];
  for (const waiting = all.slice(0, MOST_FILES); waiting.length > 0;) {
    const batch = waiting.splice(0, FILES_AT_ONCE);
    const measured = batch.map((file) => measure(git.cwd, file, base, known.get(file.path)));
    files.push(...(await Promise.all(measured)));
  }
  return {
    files: files.sort((a, b) => (a.path < b.path ? -1 : 1)),
    omitted: all.length - files.length,
  };
}

export async function hunksOf(git: Git, file: ChangedFile): Promise<Hunk[]> {
  if (file.opaque) return [];
  if (file.status === 'untracked') {
    const lines = linesOf(await contentOf(join(git.cwd, file.path))).map((line) => `+${line}`);
    const hunk = { oldStart: 0, oldLines: 0, newStart: 1, newLines: lines.length, lines };
    return lines.length > 0 ? [hunk] : [];
  }
  const paths = [file.path, file.renamedFrom].filter((path) => path !== undefined);
  return parseHunks(await git.run([...DIFF, '--patch', await baseTree(git), '--', ...paths]));
}

function parseHunks(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  for (const line of patch.split('\n')) {
    const range = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line);
    if (range) {
      const number = (group: number) => Number(range[group] ?? 1);
      const lengths = { oldLines: number(2), newLines: number(4) };
      hunks.push((open = { oldStart: number(1), newStart: number(3), ...lengths, lines: [] }));
    } else if (/^[ +\\-]/.test(line)) open?.lines.push(line);
    else open = undefined;
  }
  return hunks;
}

/** The last commit's tree, or the empty tree where there is no commit yet. */
async function baseTree(git: Git): Promise<string> {
  const head = await git.ask(['rev-parse', '--verify', '--quiet', 'HEAD^{tree}']);
  return head ?? (await git.run(['hash-object', '-t', 'tree', '--stdin'])).trim();
}

function unmeasured(path: string, status: ChangedFile['status']): ChangedFile {
  return { path, status, added: 0, removed: 0, version: '' };
}

/** The raw records give each file's status, and the counts follow for those that really differ. */
function parseTracked(fields: string[]): ChangedFile[] {
  const statuses = new Map<string, ChangedFile['status']>();
  const files: ChangedFile[] = [];
  let index = 0;
  const next = () => fields[index++] ?? '';
  while (index < fields.length) {
    const record = next();
    if (record.startsWith(':')) {
      const letter = record.charAt(record.lastIndexOf(' ') + 1);
      if (letter === 'R') next();
      statuses.set(next(), STATUSES[letter] ?? 'modified');
      continue;
    }
    const [, added, removed, name] = /^(\S+)\t(\S+)\t([^]*)$/.exec(record) ?? [];
    const renamedFrom = name ? undefined : next();
    const path = name || next();
    const counts = { added: Number(added), removed: Number(removed) };
    const file = { ...unmeasured(path, statuses.get(path) ?? 'modified'), renamedFrom };
    files.push(added === '-' ? { ...file, opaque: 'binary' } : { ...file, ...counts });
  }
  return files;
}

async function measure(cwd: string, file: ChangedFile, base: string, known?: ChangedFile) {
  const path = join(cwd, file.path);
  try {
    const info = await lstat(path).catch(ignoreMissing);
    const version = [base, file.status, info?.mtimeMs, info?.ctimeMs, info?.size].join();
    const measured: ChangedFile = { ...file, version };
    if (info?.isDirectory() && file.status !== 'deleted') measured.opaque = 'repository';
    else if (info && info.size > LARGEST_DIFFED_BYTES) measured.opaque = 'huge';
    else if (file.status === 'untracked') {
      if (known?.version === version) return known;
      const content = await contentOf(path);
      if (content.subarray(0, 8000).includes(0)) measured.opaque = 'binary';
      else measured.added = linesOf(content).length;
    }
    return measured;
  } catch {
    return { ...file, opaque: 'unreadable' as const };
  }
}

/** A link counts as the path that it holds, as it does for git. It is never followed. */
async function contentOf(path: string): Promise<Buffer> {
  const info = await lstat(path).catch(ignoreMissing);
  if (info?.isSymbolicLink()) return readlink(path, 'buffer');
  return info?.isFile() && info.size <= LARGEST_DIFFED_BYTES ? readFile(path) : Buffer.alloc(0);
}

function linesOf(content: Buffer): string[] {
  return content.length === 0 ? [] : content.toString().replace(/\n$/, '').split('\n');
}
