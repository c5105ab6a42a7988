// What a confined command may read and write.
import { mkdir, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Configuration } from '../config/configuration';
import type { Environment, Home } from '../config/home';
import { entryPaths, realOrSame } from '../files/entries';
import { isInside } from '../files/real-path';
import type { Git } from '../git/git';
import type { Machine } from '../secrets/places';
import { cachesRunByOthers } from './caches';
import { deniedReads } from './denied-reads';
import { fewer } from './fewer';
import { hiddenByRules } from './read-rules';
import type { SandboxFolder } from './sandbox-folder';

/** Commands find `from` at `path`. Only Linux can do that. */
export interface StandIn {
  path: string;
  from: string;
  writable: boolean;
}

export interface Policy {
  root: string;
  writable: string[];
  /** Exceptions within the writable. */
  readOnly: string[];
  hidden: string[];
  hiddenGlobs: string[];
  /** Exceptions within the hidden, for reading. */
  shown: string[];
  standIns: StandIn[];
  shelter?: Shelter;
}

/** The places of the user's credentials, whether or not there is one yet. */
export interface Places {
  hidden: string[];
  mixed: string[];
  /** Of the mixed files that hold no secret now. One may be written into them at any time. */
  copies: StandIn[];
}

/** What it takes to keep a command from a credential that comes while it runs. */
export interface Shelter extends Places {
  userFolder: string;
  /** Coppice's home. */
  ownFolder: string;
  /** Where a command's new names must be real ones at once. */
  live: string[];
  /** The project's own checkout, which a worktree's commands only read. */
  checkout: string;
  /** Whether commands may write in the home, as when it is the project. */
  isHomeWritable: boolean;
  /** The store takes no new names, and what it holds stays as it is. */
  isReadOnly: boolean;

  /** Takes its new names elsewhere in the home. */
  store: string;
}

export interface PolicySource {
  projectId: string;
  cwd: string;
  /** The top of the worktree that Coppice made for it, or else `cwd`. */
  root: string;
  /** The same folder in the project's own checkout. */
  projectFolder: string;
  home: Home;
  environment: Environment;
  git: Git;
  configuration: Configuration;
  /** The branch of the worktree that Coppice made for it. */
  branch?: string;
}

/** What one command gets of the repository. */
export type GitPaths = Pick<Policy, 'writable' | 'readOnly' | 'standIns'>;

export interface PolicyParts {
  git: GitPaths;
  folder: SandboxFolder;
  caches: string[];
  secrets: { hidden: string[]; readable: string[]; standIns: StandIn[]; places: Places };
  /** The files and folders of the workspace that undo could not bring back. */
  unkept: string[];
  /** Nothing but `$TMPDIR` may change. */
  isReadOnly?: boolean;
}

/** Editors, shells and other agents run what these say, outside any sandbox. */
const RUN_BY_OTHERS = [
  ...['.claude', '.mcp.json', '.envrc', '.gitconfig', '.ripgreprc'],
  ...['.bashrc', '.bash_profile', '.profile', '.zshrc', '.zshenv', '.zprofile'],
];
/** The same, for where the home folder is the project. */
const RUN_FROM_HOME = [
  '.ssh',
  '.config/autostart',
  '.config/systemd',
  '.config/fish',
  '.config/git',
  '.local/bin',
  'Library/LaunchAgents',
];
/** Editors run these too, but git must be able to change what a repository tracks in them. */
const EDITOR_FOLDERS = ['.vscode', '.idea'];
const NESTED_REPOSITORY_DEPTH = 2;
const MOST_SEARCHED_FOLDERS = 300;
/** Each takes a mount. */
const MOST_UNKEPT = 500;

export function machineOf({ home, environment }: PolicySource): Machine {
  return { userFolder: home.userFolder, environment, platform: process.platform };
}

export function settingPaths({ cwd, home }: PolicySource, paths: string[] = []): Promise<string[]> {
  return existing(paths.map((path) => resolve(cwd, home.expand(path))));
}

export async function policyFor(source: PolicySource, parts: PolicyParts): Promise<Policy> {
  const { cwd, root, home, configuration } = source;
  const { git, folder, secrets, unkept, isReadOnly = false } = parts;
  const [editors, nested, shared, own, denied, ranByOthers, homeRoot, userFolder] =
    await Promise.all([
      untrackedEditorFolders(source),
      nestedRepositories([cwd]),
      sharedFolders(source, parts.caches),
      settingPaths(source, configuration.settings.sandbox?.allowWrite),
      deniedReads(hiddenByRules(configuration, cwd), cwd),
      cachesRunByOthers(machineOf(source)),
      realpath(home.root),
      realOrSame(home.userFolder),
      // Only what is there can be shown.
      ...secrets.readable.map((path) =>
        mkdir(path, { recursive: true, mode: 0o700 }).catch(() => ''),
      ),
    ]);
  const hidden = [...secrets.hidden, ...(await existing(denied.paths))];
  const masked = new Set(hidden);
  const isMasked = (path: string): boolean =>
    masked.has(path) || (dirname(path) !== path && isMasked(dirname(path)));
  const unmasked = (paths: string[]) => paths.filter((path) => !isMasked(path));
  // A mount there would put a file of the real repository into its stand-in.
  const isOwnPlace = (path: string) => !git.standIns.some((each) => isInside(each.path, path));
  const workspace = await existing([root]);
  const live = [...workspace, ...shared.temporary, ...own];
  // A read-only workspace is named in both lists, since on Windows only the writable can be read.
  const writable = (isReadOnly ? workspace : [...live, ...shared.caches]).filter(isOwnPlace);
  const readOnly = [
    ...(isReadOnly ? workspace : []),
    ...nested.flatMap((each) => [join(each, 'config'), join(each, 'hooks')]),
    ...configuration.trust.folders,
    ...fewer(unmasked(unkept), MOST_UNKEPT),
    ...[...new Set([root, cwd])].flatMap((top) => RUN_BY_OTHERS.map((name) => join(top, name))),
    ...editors.map((name) => join(cwd, name)),
    ...ranByOthers,
    ...(isInside(root, home.userFolder) ? RUN_FROM_HOME : []).map((name) =>
      join(home.userFolder, name),
    ),
    // Worktrees lie in Coppice's home.
    ...(isInside(homeRoot, root)
      ? ['plugins', 'cache', 'sandbox'].map((name) => join(homeRoot, name))
      : [homeRoot]),
  ];
  return {
    root,
    // What is writable can be read, even inside a hidden folder.
    writable: [...unmasked([...writable, ...git.writable]), folder.temporary],
    readOnly: [...git.readOnly, ...readOnly.filter(isOwnPlace)],
    hidden: [...hidden, folder.parent],
    hiddenGlobs: denied.globs,
    shown: [
      ...secrets.readable.filter((path) => !denied.paths.some((each) => isInside(each, path))),
      folder.shown,
    ],
    standIns: [
      ...git.standIns,
      ...secrets.standIns.filter(({ path }) => isOwnPlace(path) && !isMasked(path)),
    ],
    shelter: {
      ...secrets.places,
      copies: secrets.places.copies.filter(({ path }) => !isMasked(path)),
      userFolder,
      ownFolder: homeRoot,
      live: live.filter((folder) => !isInside(folder, userFolder)),
      checkout: source.projectFolder,
      isHomeWritable: !isReadOnly && live.some((folder) => isInside(folder, userFolder)),
      isReadOnly,
      store: join(home.projectFolder(source.projectId), 'home'),
    },
  };
}

async function untrackedEditorFolders({ cwd, git }: PolicySource): Promise<string[]> {
  if ((await existing(EDITOR_FOLDERS.map((name) => join(cwd, name)))).length === 0) {
    return EDITOR_FOLDERS;
  }
  const tracked = await git.fields(['ls-files', '-z', '--', ...EDITOR_FOLDERS]).catch(() => []);
  return EDITOR_FOLDERS.filter((name) => !tracked.some((path) => path.startsWith(`${name}/`)));
}

/**
 * Caches and the system's temporary folders. A folder that holds the workspace or a home would open
 * their neighbours too, and stays closed.
 */
async function sharedFolders({ root, home, environment }: PolicySource, caches: string[]) {
  const precious = await existing([root, home.root, home.userFolder]);
  const isNarrow = (folder: string) => !precious.some((path) => isInside(folder, path));
  const temporary = (await existing([environment.TMPDIR || tmpdir(), '/tmp', '/var/tmp'])).filter(
    isNarrow,
  );
  // A cache that lies in a writable folder could have been replaced by a link to anywhere.
  const around = [root, ...temporary, ...caches.filter(isNarrow)];
  const outermost = caches.filter(
    (path) => !around.some((each) => each !== path && isInside(each, path)),
  );
  const [own = home.root] = await existing([home.root]);
  // Coppice's own cache holds code that it runs.
  const real = (await existing(outermost)).filter((path) => isNarrow(path) && !isInside(own, path));
  return { temporary, caches: real };
}

/** The `.git` folders of the repositories beneath `folders`. */
export async function nestedRepositories(
  folders: string[],
  depth = NESTED_REPOSITORY_DEPTH,
): Promise<string[]> {
  const beneath = (folder: string) =>
    entryPaths(folder, (entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name));
  if (depth === 0) return [];
  const inner = (await Promise.all(folders.map(beneath))).flat().slice(0, MOST_SEARCHED_FOLDERS);
  const found = await existing(inner.map((folder) => join(folder, '.git')));
  return [...found, ...(await nestedRepositories(inner, depth - 1))];
}

/** The real paths of the files and folders that are there. */
async function existing(paths: string[]): Promise<string[]> {
  const real = await Promise.all(paths.map((path) => realpath(path).catch(() => undefined)));
  return [...new Set(real.filter((path) => path !== undefined))];
}
