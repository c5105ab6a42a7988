// Finds what differs between a workspace and the index of its latest snapshot.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { filterInBatches, inBatches } from '../../platform/files/entries';
import { decodePath } from '../../platform/git/paths';
import type { GitOptions } from '../../platform/git/spawn';
import type { Coverage } from './coverage';
import { fileAt, isWithin } from './names';
import { DEPENDENCIES, isRebuilt, rebuiltFolderFinder } from './rebuilt';
import { folded, otherFormOf, Spelling } from './spelling';
import type { Store } from './store';

export interface Survey {
  modified: string[];
  added: string[];
  removed: string[];
  /** Their content may be the same, but not their permissions or attributes. */
  touched: string[];
  /** The files of each ignored folder that the index knows nothing of. Folders end in a slash. */
  ignoredFolders: Map<string, string[]>;
  /** Ignored folders that hold too much to be taken in. */
  crowded: string[];
  rebuilt: string[];
  /** Where the `.git` of a repository inside the workspace may be, beside those that are known. */
  repositories: string[];
  /** The index differs from the latest snapshot, as after a crash. */
  interrupted: boolean;
}

const MOST_IN_IGNORED_FOLDER = 50_000;
// Above this many new files, one listing of the index is cheaper than a look at each.
const MOST_PROBED = 50;
// git matches each file against each name that it is given.
const MOST_NAMED = 50;
const STATUS = [
  ...['status', '--porcelain', '-z', '--no-renames'],
  ...['--untracked-files=all', '--ignored=matching'],
];

/**
 * `previous` is the latest snapshot. `crowded` are the folders that are known to hold too much, and
 * are not walked again.
 */
export async function surveyOf(
  store: Store,
  coverage: Coverage,
  { previous, crowded }: { previous?: string; crowded: ReadonlySet<string> },
  options: GitOptions,
): Promise<Survey> {
  const { cwd } = store;
  const { prefix, forced } = coverage;
  const survey: Survey = {
    ...{ modified: [], added: [], removed: [], touched: [], ignoredFolders: new Map() },
    ...{ crowded: [], rebuilt: [], repositories: [], interrupted: false },
  };
  const ignored: string[] = [];
  // If it refreshed the index, git would forget that a file was touched.
  const status = ['--no-optional-locks', ...store.ignoring, ...STATUS];

  const sort = async (folder: string, start: string, records: string[]): Promise<void> => {
    for (const record of records) {
      const [code, path] = [record.slice(0, 2), folder + record.slice(3 + start.length)];
      if (/^[AMDT]/.test(code)) survey.interrupted = true;
      if (/^[AMT] /.test(code)) survey.touched.push(path);
      if (code === '!!') ignored.push(path);
      else if (code.endsWith('D')) survey.removed.push(path);
      else if (code.endsWith(' ')) continue;
      else if (!path.endsWith('/')) (code === '??' ? survey.added : survey.modified).push(path);
      // Such a name cannot be given to git as an argument, so the folder is walked.
      else if (!path.isWellFormed()) ignored.push(path);
      else {
        survey.repositories.push(`${path}.git`);
        await sort(path, '', await inNestedRepository(path));
      }
    }
  };
  // git stops at a repository inside the work tree, until the index has one of its files.
  const inNestedRepository = (path: string) =>
    store.withScratch(async (scratch) => {
      const root = join(cwd, path);
      const variables = { GIT_WORK_TREE: root, GIT_INDEX_FILE: join(scratch, 'index') };
      const records = await store.fields(['-C', root, ...status], { ...options, variables });
      return records.filter((record) => /^(\?\?|!!)/.test(record));
    });
  const { touched, suspects, dependencies } = await suspectsIn(store, previous, options);
  survey.touched = touched;
  if (suspects.length > 0)
    await sort('', prefix, await store.fields([...status, '--', ...suspects], options));
  ignored.push(...dependencies);

  const rebuiltAbove = rebuiltFolderFinder(cwd);
  const rebuilt = new Set<string>();
  await inBatches([...new Set(ignored)], async (path) => {
    const above = await rebuiltAbove(path);
    if (above !== undefined) rebuilt.add(`${above}/`);
    else if (coverage.ownFolders.some((folder) => path.startsWith(folder))) return;
    else if (!path.endsWith('/')) survey.added.push(path);
    else if (crowded.has(path)) survey.crowded.push(path);
    else {
      const found = await walk(cwd, path, coverage.ownFolders, options.signal);
      if (!found) return void survey.crowded.push(path);
      survey.ignoredFolders.set(path, found.files);
      survey.repositories.push(...found.repositories);
      for (const folder of found.rebuilt) rebuilt.add(folder);
    }
  });
  survey.rebuilt = [...rebuilt].sort();
  // What the repository tracks is no tool's to rebuild.
  const isNew = new Set(ignored);
  survey.added.push(...forced.filter((path) => isWithin(rebuilt, path) && isWithin(isNew, path)));
  survey.removed.push(...(await respelt(store, survey, prefix, options)));
  return survey;
}

/**
 * The places where `git status` may find something. It passes over a file that was only touched, so
 * each file needs a look anyway, and a status of them all would take that look a second time.
 */
async function suspectsIn(store: Store, previous: string | undefined, options: GitOptions) {
  if (previous === undefined) return { touched: [], suspects: ['.'], dependencies: [] };
  const names = ['--relative', '-z', '--name-only'];
  const [touched, uncommitted, unknown] = await Promise.all([
    store.fields(['diff-files', ...names], options),
    store.fields(['diff-index', '--cached', ...names, previous], options),
    store.fields(['ls-files', '-z', '--others', '--directory'], options),
  ]);
  // A Python project has hundreds, and git need not be asked about them.
  const dependencies = unknown.filter((path) => DEPENDENCIES.test(path));
  const suspects = [...touched, ...uncommitted, ...unknown.filter((it) => !DEPENDENCIES.test(it))];
  const canBeNamed = suspects.length <= MOST_NAMED && suspects.every((path) => path.isWellFormed());
  return { touched, suspects: canBeNamed ? suspects : ['.'], dependencies };
}

/** What an ignored folder holds. `undefined` if that is too much. */
async function walk(cwd: string, top: string, own: string[], signal: AbortSignal | undefined) {
  const found = { files: [] as string[], rebuilt: [] as string[], repositories: [] as string[] };
  let entries = 0;
  const look = async (folder: string): Promise<string[]> => {
    if (entries > MOST_IN_IGNORED_FOLDER || own.includes(folder)) return [];
    if (await isRebuilt(cwd, folder.slice(0, -1))) return (found.rebuilt.push(folder), []);
    const listing = { withFileTypes: true, encoding: 'buffer' } as const;
    const inner: string[] = [];
    for (const entry of await readdir(fileAt(cwd, folder), listing).catch(() => [])) {
      const path = folder + decodePath(entry.name);
      entries++;
      if (path.endsWith('/.git')) found.repositories.push(path);
      else if (entry.isDirectory()) inner.push(`${path}/`);
      else if (entry.isFile() || entry.isSymbolicLink()) found.files.push(path);
    }
    return inner;
  };
  for (let level = [top]; level.length > 0; level = (await inBatches(level, look)).flat())
    signal?.throwIfAborted();
  return entries > MOST_IN_IGNORED_FOLDER ? undefined : found;
}

/**
 * The index's files that have been renamed in nothing but letter case. Where the file system folds
 * case, git finds the new name, and still finds the file under its old one.
 */
async function respelt(store: Store, survey: Survey, prefix: string, options: GitOptions) {
  const added = [survey.added, ...survey.ignoredFolders.values()].flat();
  const spelling = new Spelling(store.cwd);
  const folds = async (path: string) => {
    const other = otherFormOf(path);
    return other !== undefined && (await spelling.of(other)) !== other;
  };
  if (added.length <= MOST_PROBED && !(await inBatches(added, folds)).includes(true)) return [];

  const names = new Set(added.map(folded));
  const known = await store.fields(['ls-files', '-z', '--full-name'], options);
  const twins = known
    .map((path) => path.slice(prefix.length))
    .filter((path) => names.has(folded(path)));
  return filterInBatches(twins, async (path) => (await spelling.of(path)) !== path);
}
