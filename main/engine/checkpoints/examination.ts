// Looks at what a snapshot is about to take in, and notes what a git tree cannot say.
import type { BigIntStats } from 'node:fs';
import { access, constants, lstat, readFile } from 'node:fs/promises';
import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import { attributesOf } from '../../platform/files/attributes';
import { inBatches, succeeds } from '../../platform/files/entries';
import { byPath } from '../../platform/git/paths';
import { CLOCK_SLACK_MS } from '../../platform/steps/git-locks';
import { largeIdOf, MOST_COPIED_BYTES } from './large-files';
import { inKeyOrder, kindFor, modesAfter, type Seen } from './modes';
import { fileAt } from './names';
import type { SingleFiles } from './single-files';
import type { Notes, Unkept } from './snapshot-notes';
import { LARGEST_BLOB_BYTES, type Store } from './store';
import type { Survey } from './survey';

export class TooLarge extends PhrasedError {
  constructor(limit: Words) {
    super(msg`Over ${limit} are new. Name the folders that hold them in a .gitignore.`);
  }
}

const MOST_NEW_FILES = 200_000;
const MOST_NEW_GB = 2;
const LARGEST_POINTER_BYTES = 10_000;
const MOST_WITH_ATTRIBUTES = 5000;

/** Sorts the changed files into those for the index, large ones, and those that cannot be kept. */
export async function examine(
  singleFiles: SingleFiles,
  survey: Survey,
  previous: Notes | undefined,
  indexed: () => Promise<string[]>,
) {
  const { store } = singleFiles;
  const { cwd } = store;
  const startedAt = Date.now();
  const { seen, crowded } = await withinLimits(cwd, survey);
  const secrets = await singleFiles.secretsAmong(
    seen
      .filter(({ info }) => info.isFile())
      .map(({ path, info }) => ({ path, size: Number(info.size) })),
  );
  const skipped = new Map<string, Unkept>();
  const skip = ({ path, info }: Seen, reason: Unkept['reason'], under = path) => {
    // A folder's version is a sum, which the order of its files does not alter.
    const sum = BigInt(skipped.get(under)?.version ?? 0) + info.size + info.mtimeNs;
    skipped.set(under, { path: under, version: String(sum), reason });
  };
  for (const path of crowded) {
    const info = await describe(cwd, path);
    if (info) skip({ path, info }, 'size');
  }

  const [small, large, unreadable]: [Seen[], Seen[], Seen[]] = [[], [], []];
  await inBatches(seen, async (file) => {
    const secret = secrets.get(file.path);
    if (secret) skip(file, secret.reason, secret.path);
    else if (!(await canRead(cwd, file))) unreadable.push(file);
    else (isLarge(file) ? large : small).push(file);
  });
  for (const file of unreadable) skip(file, 'unreadable');

  const whole: Seen[] = [];
  let bytes = 0;
  for (const file of large.sort((a, b) => Number(a.info.size - b.info.size) || byPath(a, b))) {
    bytes += Number(file.info.size);
    const path = fileAt(cwd, file.path);
    if (await store.large.keep(path, file.info, bytes <= MOST_COPIED_BYTES)) whole.push(file);
    else skip(file, 'size');
  }

  const kept = new Set(small.map(({ path }) => path));
  const dropped = [...survey.removed, ...survey.modified.filter((path) => !kept.has(path))];
  const handled = new Set([...seen.map(({ path }) => path), ...dropped]);
  const isUnhandled = (path: string) => !handled.has(path);
  const seeRest = (paths: string[]) => see(cwd, paths.filter(isUnhandled));
  const touched = await seeRest(survey.touched);
  for (const { path } of touched) handled.add(path);
  const described = [...small, ...whole, ...touched];
  const gitPaths = ['.git', ...survey.repositories, ...repositoriesIn(previous)];
  const changed = { seen: [...described, ...unreadable], removed: dropped };
  return {
    // In the index's own order, each entry is appended instead of inserted.
    kept: [...kept].sort(),
    dropped,
    touched: touched.map(({ path }) => path),
    recent: [...small, ...touched]
      .filter((file) => isRecent(file, startedAt))
      .map(({ path }) => path),
    crowded,
    notes: {
      ignored: survey.rebuilt,
      skipped: [...skipped.values()].sort(byPath),
      large: whole
        .sort(byPath)
        .map(({ path, info }) => ({ path, blob: largeIdOf(info), kind: kindFor(info) })),
      ...(await modesAfter(previous, changed, async () => seeRest(await indexed()))),
      attributes: await attributesAfter(cwd, previous, described, survey.removed),
      ...(await repositoriesAmong(store, gitPaths)),
    },
  };
}

/** Ignored folders are taken in, those with the fewest files first, as far as the limits allow. */
async function withinLimits(cwd: string, survey: Survey) {
  const removed = new Set(survey.removed);
  const bytesOf = (files: Seen[]) =>
    files.reduce((sum, file) => sum + (isLarge(file) ? 0 : Number(file.info.size)), 0);

  const changed = [...survey.modified.filter((path) => !removed.has(path)), ...survey.added];
  if (changed.length > MOST_NEW_FILES)
    throw new TooLarge(msg`${MOST_NEW_FILES.toLocaleString('en')} files`);
  const seen = await see(cwd, changed);
  let room = MOST_NEW_GB * 2 ** 30 - bytesOf(seen);
  if (room < 0) throw new TooLarge(`${MOST_NEW_GB} GB`);

  const crowded = [...survey.crowded];
  const folders = [...survey.ignoredFolders].sort(([, a], [, b]) => a.length - b.length);
  for (const [folder, paths] of folders) {
    const files = seen.length + paths.length > MOST_NEW_FILES ? undefined : await see(cwd, paths);
    if (!files || bytesOf(files) > room) crowded.push(folder);
    else {
      room -= bytesOf(files);
      for (const file of files) seen.push(file);
    }
  }
  return { seen, crowded };
}

async function see(cwd: string, paths: string[]): Promise<Seen[]> {
  const infos = await inBatches(paths, (path) => describe(cwd, path));
  return paths.flatMap((path, index) => {
    const info = infos[index];
    return info && (info.isFile() || info.isSymbolicLink()) ? [{ path, info }] : [];
  });
}

async function attributesAfter(
  cwd: string,
  previous: Notes | undefined,
  files: Seen[],
  removed: string[],
) {
  const all = new Map(Object.entries(previous?.attributes ?? {}));
  for (const path of removed) all.delete(path);
  await inBatches(files, async ({ path, info }) => {
    const attributes = info.isFile() && (await attributesOf(fileAt(cwd, path)));
    if (!attributes) all.delete(path);
    else if (all.size < MOST_WITH_ATTRIBUTES) all.set(path, attributes);
  });
  return inKeyOrder(all);
}

/** In a submodule or a worktree, `.git` is a file that points to the repository. */
async function repositoriesAmong(store: Store, paths: string[]) {
  const [repositories, pointers]: [string[], Record<string, string>] = [[], {}];
  const sorted = [...new Set(paths)].sort();
  const infos = await inBatches(sorted, (path) => describe(store.cwd, path));
  for (const [index, path] of sorted.entries()) {
    const info = infos[index];
    if (info?.isDirectory() && path !== '.git') repositories.push(path);
    else if (info?.isFile() && info.size < LARGEST_POINTER_BYTES)
      pointers[path] = await store.put(await readFile(fileAt(store.cwd, path)));
  }
  return { repositories, pointers };
}

function repositoriesIn(notes: Notes | undefined): string[] {
  const older = Object.keys(notes?.uncovered ?? {}).filter((path) => path.endsWith('/.git'));
  return [...(notes?.repositories ?? older), ...Object.keys(notes?.pointers ?? {})];
}

function isLarge({ info }: Seen): boolean {
  return info.size > LARGEST_BLOB_BYTES;
}

/** git tells times apart by the second, so it would miss another change within the same one. */
function isRecent({ info }: Seen, now: number): boolean {
  return Number(info.ctimeMs) >= Math.floor((now - CLOCK_SLACK_MS) / 1000) * 1000;
}

function describe(cwd: string, path: string): Promise<BigIntStats | undefined> {
  return lstat(fileAt(cwd, path), { bigint: true }).catch(() => undefined);
}

async function canRead(cwd: string, { path, info }: Seen): Promise<boolean> {
  const isOwnAndReadable = Number(info.uid) === process.getuid?.() && (info.mode & 0o400n) !== 0n;
  if (info.isSymbolicLink() || isOwnAndReadable) return true;
  return succeeds(access(fileAt(cwd, path), constants.R_OK));
}
