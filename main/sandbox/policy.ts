// What a confined command may read, write and reach.
import { readdir, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Configuration } from '../config/configuration';
import type { Environment, Home } from '../config/home';
import { isInside } from '../files/real-path';
import type { Git } from '../git/git';
import { deniedReadGlobs } from '../permissions/read-rules';
import { anthropicConfigFolder } from '../providers/anthropic-login';
import { deniedReads } from './denied-reads';
import type { GitAccess } from './git/repository';
import { REGISTRIES } from './packages';

/** Commands find `from` at `path`. Only Linux can do that. */
export interface StandIn {
  path: string;
  from: string;
  writable: boolean;
}

export interface Policy {
  writable: string[];
  /** Exceptions within the writable. */
  readOnly: string[];
  hidden: string[];
  hiddenGlobs: string[];
  domains: string[];
}

export interface PolicySource {
  cwd: string;
  home: Home;
  environment: Environment;
  git: Git;
  configuration: Configuration;
  /** The branch of the worktree that Coppice made for it. */
  branch?: string;
}

/** Editors, shells and other agents run what these say, outside any sandbox. */
const RUN_BY_OTHERS = [
  ...['.claude', '.mcp.json', '.envrc', '.gitconfig', '.ripgreprc'],
  ...['.bashrc', '.bash_profile', '.profile', '.zshrc', '.zshenv', '.zprofile'],
];
/** Editors run these too, but git must be able to change what a repository tracks in them. */
const EDITOR_FOLDERS = ['.vscode', '.idea'];
const CREDENTIALS = ['.ssh', '.gnupg', '.aws', '.local/share/keyrings'];
const NESTED_REPOSITORY_DEPTH = 2;
const MOST_SEARCHED_FOLDERS = 300;
/** Each takes a mount. */
const MOST_UNKEPT = 500;

/** `unkept` are the files and folders of the workspace that undo could not bring back. */
export async function policyFor(
  source: PolicySource,
  git: GitAccess,
  opened: string[],
  unkept: string[],
): Promise<Policy> {
  const { cwd, home, configuration } = source;
  const { allowWrite = [], allowedDomains = [] } = configuration.settings.sandbox ?? {};
  const [editors, nested, temporary, secrets, denied] = await Promise.all([
    untrackedEditorFolders(source),
    nestedRepositories([cwd], NESTED_REPOSITORY_DEPTH),
    sharedTemporaryFolders(source),
    secretPlaces(source),
    deniedReads(deniedReadGlobs(configuration.settings, cwd, home.userFolder), cwd),
  ]);
  const hidden = await existing([...secrets, ...denied.paths]);
  const own = allowWrite.map((path) => resolve(cwd, home.expand(path)));
  const writable = [...(await existing([cwd, ...opened, ...temporary, ...own])), ...git.writable];
  // On Linux, what is hidden is also out of reach of a write.
  const masked = new Set(process.platform === 'linux' ? hidden : []);
  const isMasked = (path: string): boolean =>
    masked.has(path) || (dirname(path) !== path && isMasked(dirname(path)));
  const holdsWorkspace = isInside(await realpath(home.root), cwd);
  return {
    // What is writable can be read, even inside a hidden folder.
    writable: writable.filter((path) => !hidden.some((folder) => isInside(folder, path))),
    readOnly: [
      ...git.readOnly,
      ...nested.flatMap((folder) => [join(folder, 'config'), join(folder, 'hooks')]),
      ...configuration.trust.folders,
      ...(await existing(fewer(unkept.filter((path) => !isMasked(path))))),
      ...[...RUN_BY_OTHERS, ...editors].map((name) => join(cwd, name)),
      ...(holdsWorkspace
        ? [home.projectsFolder, join(home.root, 'plugins'), home.cacheFolder]
        : [home.root]),
    ],
    hidden,
    hiddenGlobs: denied.globs,
    domains: [...REGISTRIES, ...allowedDomains],
  };
}

/**
 * The guarded paths that a long command must not outlast. Branches and Coppice's settings are not
 * among them: every commit and every answer of "always" replaces one.
 */
export async function vitalGuards({ writable, readOnly, hidden }: Policy, { home }: PolicySource) {
  const isBranch = (path: string) => /\/refs\/heads(\/|$)|\/packed-refs$/.test(path);
  const settings = await existing([home.settingsFile, home.projectsFolder]);
  // Elsewhere, what takes the place of a read-only file is read-only too.
  const exposed = (await existing(readOnly.filter((path) => !isBranch(path)))).filter((path) =>
    writable.some((folder) => isInside(folder, path)),
  );
  return [...exposed, ...hidden.filter((path) => !settings.some((each) => isInside(each, path)))];
}

/** Puts folders in the place of their files, deepest first, until few remain and all can be named. */
function fewer(given: string[]): string[] {
  const nameable = (path: string): string => (path.isWellFormed() ? path : nameable(dirname(path)));
  const depthOf = (path: string) => path.split('/').length;
  let paths = [...new Set(given.map(nameable))];
  while (paths.length > MOST_UNKEPT) {
    const deepest = paths.reduce((most, path) => Math.max(most, depthOf(path)), 0);
    paths = [...new Set(paths.map((path) => (depthOf(path) === deepest ? dirname(path) : path)))];
  }
  return paths;
}

async function untrackedEditorFolders({ cwd, git }: PolicySource): Promise<string[]> {
  if ((await existing(EDITOR_FOLDERS.map((name) => join(cwd, name)))).length === 0) {
    return EDITOR_FOLDERS;
  }
  const tracked = await git.fields(['ls-files', '-z', '--', ...EDITOR_FOLDERS]).catch(() => []);
  return EDITOR_FOLDERS.filter((name) => !tracked.some((path) => path.startsWith(`${name}/`)));
}

/** Settings count among them, since a provider's headers may hold a key. */
async function secretPlaces({ home, configuration: { variables } }: PolicySource) {
  const projects = await readdir(home.projectsFolder).catch(() => []);
  const login = anthropicConfigFolder((name) => variables.get(name), process.platform);
  return [
    home.keysFile,
    home.sharingFolder,
    home.settingsFile,
    // Sign-ins to MCP servers.
    join(home.root, 'plugin-data', 'mcp'),
    ...projects.map((id) => home.projectSettingsFile(id)),
    // They hold ignored files, and what was copied before a read rule came to deny it.
    ...projects.map((id) => join(home.projectFolder(id), 'checkpoints')),
    ...CREDENTIALS.map((name) => join(home.userFolder, name)),
    ...(login ? [login] : []),
    home.remoteFolder,
  ];
}

/** One that holds the workspace or a home would open their neighbours too, and stays closed. */
async function sharedTemporaryFolders({ cwd, home, environment }: PolicySource) {
  const precious = await existing([cwd, home.root, home.userFolder]);
  const folders = await existing([environment.TMPDIR || tmpdir(), '/tmp', '/var/tmp']);
  return folders.filter((folder) => !precious.some((path) => isInside(folder, path)));
}

/** The `.git` folders of the repositories beneath `folders`. */
async function nestedRepositories(folders: string[], depth: number): Promise<string[]> {
  const beneath = async (folder: string) =>
    (await readdir(folder, { withFileTypes: true }).catch(() => []))
      .filter((entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name))
      .map(({ name }) => join(folder, name));
  if (depth === 0) return [];
  const inner = (await Promise.all(folders.map(beneath))).flat().slice(0, MOST_SEARCHED_FOLDERS);
  const found = await existing(inner.map((folder) => join(folder, '.git')));
  return [...found, ...(await nestedRepositories(inner, depth - 1))];
}

/** The real paths of those that are there. */
async function existing(paths: string[]): Promise<string[]> {
  const real = await Promise.all(paths.map((path) => realpath(path).catch(() => undefined)));
  return [...new Set(real.filter((path) => path !== undefined))];
}
