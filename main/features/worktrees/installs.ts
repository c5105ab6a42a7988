// Finds what a checkout needs installed. Nothing of the project's is run to find it.
import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
import type { Environment } from '../../platform/config/home';
import { foldersAbove, inBatches, infoOf, isThere } from '../../platform/files/entries';
import { readTextFile } from '../../platform/files/text-file';
import type { Git } from '../../platform/git/git';
import { programCandidates } from '../../platform/processes/find-program';
import { COMPANIONS, TOOLCHAINS, type Folder, type Recipe, type Toolchain } from './toolchains';

export interface Install extends Recipe {
  /** The lockfile or manifest that calls for it, from the root. */
  source: string;
  /** From the root: empty, or ending in a slash. */
  folder: string;
  /** The folder that the packages go into, from the root. */
  into?: string;
  /** Differs once the files that it reads do. */
  stamp: string;
  lacksProgram: boolean;
}

/** The files of a checkout or a commit, by their paths from the root. */
export interface Files {
  paths: string[];
  read(path: string): Promise<string>;
  hasFolder(path: string): Promise<boolean>;
}

export interface Wishes {
  subfolder: string;
  environment: Environment;
  check: string | undefined;
  /** Folders that are shared with the user's checkout, from the root. */
  links: string[];
}

const DEEPEST = 2;
const MOST_INSTALLS = 12;
const LARGEST_READ_BYTES = 32 * 2 ** 20;
/** What lies in these is installed only for an agent that works there. */
const ASIDE =
  /(^|\/)(\.[^/]*|node_modules|vendor|third.?party|examples?|samples?|demos?|templates?|fixtures?|testdata|tests?|docs?|bench(marks?)?)\//i;
const inputsOf = ({ locks, manifests, describedBy }: Toolchain) =>
  [locks, manifests, describedBy ?? []].flat();
const NAMES = [...new Set(TOOLCHAINS.flatMap(inputsOf)), ...COMPANIONS];

/** `git` is at the root. Ignored files do not count, since a new checkout would lack them. */
export async function filesInCheckout(git: Git): Promise<Files> {
  const list = (flags: string[], names: string[]) => {
    const patterns = names.map((name) => `:(glob)**/${name}`);
    return git.fields(['--no-literal-pathspecs', 'ls-files', '-z', ...flags, '--', ...patterns]);
  };
  const [named, committed] = await Promise.all([
    list(['--cached', '--others', '--exclude-standard'], NAMES),
    list([], ['node_modules', 'node_modules/**', '.venv', '.venv/**']),
  ]);
  const listed = named.filter((path) => !/(^|\/)(node_modules|\.venv)\//.test(path));
  const infos = await inBatches(listed, (path) => infoOf(git.cwd, path).catch(() => undefined));
  // A link may lead to a pipe, or to a file that the sandbox would hide.
  const readable = new Set(
    listed.filter((_, at) => infos[at]?.isFile() && infos[at].size <= LARGEST_READ_BYTES),
  );
  return {
    paths: [...listed.filter((_, at) => infos[at]), ...committed],
    read: async (path) =>
      readable.has(path) ? readTextFile(join(git.cwd, path)).catch(() => '') : '',
    hasFolder: (path) => isThere(join(git.cwd, path)),
  };
}

export async function filesInCommit(git: Git, commit: string): Promise<Files> {
  return {
    paths: await git.fields(['ls-tree', '-r', '-z', '--name-only', commit]),
    read: (path) => git.run(['cat-file', 'blob', `${commit}:${path}`]).catch(() => ''),
    hasFolder: () => Promise.resolve(false),
  };
}

/** For each toolchain: the nearest lockfile in or above the subfolder, and those just beneath it. */
export async function installsFor(files: Files, wishes: Wishes): Promise<Install[]> {
  const paths = new Set(files.paths);
  const folderAt = (folder: string): Folder => ({
    has: (name) => paths.has(folder + name),
    read: async (name) =>
      paths.has(folder + name) ? (await files.read(folder + name)).replace(/^\uFEFF/, '') : '',
  });
  const isInstalled = (program: string) => isOnPath(program, wishes.environment);
  const found: Install[] = [];
  for (const toolchain of TOOLCHAINS) {
    for (const { folder, name } of sourcesOf(toolchain, paths, wishes.subfolder)) {
      const into = toolchain.into && folder + toolchain.into;
      if (into && isProvided(into, files.paths, wishes.links)) continue;
      const recipe = await toolchain.recipe(folderAt(folder), {
        platform: process.platform,
        isInstalled,
        isUpdate: !!into && (await files.hasFolder(into)),
        check: wishes.check,
      });
      if (!recipe) continue;
      const hash = createHash('sha256');
      for (const each of inputsOf(toolchain)) hash.update(`${await folderAt(folder).read(each)}\0`);
      const lacksProgram = !!recipe.program && !(await isInstalled(recipe.program));
      const stamp = hash.digest('hex').slice(0, 16);
      found.push({ ...recipe, source: folder + name, folder, into, stamp, lacksProgram });
      if (found.length === MOST_INSTALLS) return found;
    }
  }
  return found;
}

/** The folders in which packages would go into one of that name. */
export function foldersInstalledInto(name: string, { paths }: Files, subfolder: string): string[] {
  return TOOLCHAINS.filter(({ into }) => into === name)
    .flatMap((toolchain) => sourcesOf(toolchain, new Set(paths), subfolder))
    .map(({ folder }) => folder);
}

/** The subfolder and the folders above it, nearest first. */
export function wayUpFrom(subfolder: string): string[] {
  return ['', ...foldersAbove(subfolder).map((folder) => `${folder}/`)].reverse();
}

/** Whether a command or its output has the folder's own name as a word or as part of a path. */
export function namesFolder(text: string, folder: string): boolean {
  return text.split(/[\s/\\'"=;&|():]+/).includes(posix.basename(folder));
}

function sourcesOf({ locks, manifests, isNested }: Toolchain, paths: Set<string>, from: string) {
  const among = (folders: string[], names: string[]) =>
    folders.flatMap((folder) => {
      const name = names.find((each) => paths.has(folder + each));
      return name ? [{ folder, name }] : [];
    });
  const above = among(wayUpFrom(from), locks);
  const own = above.at(isNested ? -1 : 0) ?? among([from], manifests)[0];
  const beneath = [...paths]
    .filter((path) => path.startsWith(from) && locks.includes(posix.basename(path)))
    .map((path) => posix.dirname(path.slice(from.length)) + '/')
    .filter((way) => way !== './' && foldersAbove(way).length <= DEEPEST && !ASIDE.test(way))
    .map((way) => from + way);
  const all = [...(own ? [own] : []), ...among([...new Set(beneath)].sort(), locks)];
  const isInner = (folder: string) =>
    all.some((outer) => outer.folder !== folder && folder.startsWith(outer.folder));
  return isNested ? all.filter(({ folder }) => !isInner(folder)) : all;
}

/** An install would write through a link into the user's checkout, or over committed packages. */
function isProvided(into: string, paths: string[], links: string[]): boolean {
  const isLinked = links.some((link) => `${into}/`.startsWith(link.replace(/\/?$/, '/')));
  const isCommitted = (path: string) =>
    `${path}/`.startsWith(`${into}/`) && !into.endsWith('.bundle');
  return isLinked || paths.some(isCommitted);
}

async function isOnPath(program: string, environment: Environment): Promise<boolean> {
  // On Windows, most package managers are scripts.
  const files = programCandidates(program, environment, process.platform).flatMap((path) =>
    process.platform === 'win32' ? [path, path.replace(/\.exe$/, '')] : [path],
  );
  return (await Promise.all(files.map(isThere))).includes(true);
}
