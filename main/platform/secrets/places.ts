// Where the catalogue's credentials, and Coppice's own secrets, are on this machine.
import { stat } from 'node:fs/promises';
import nodePath, { join } from 'node:path';
import { remembered } from '../../core/remembered';
import type { Environment, Home } from '../config/home';
import { entryPaths, realOrSame } from '../files/entries';
import { withoutMissing } from '../files/listings';
import { isInside } from '../files/real-path';
import { HIDDEN, LOGINS, PROJECT_SETTINGS, USER_SETTINGS } from './catalogue';
import type { Format } from './formats';

export interface Machine {
  userFolder: string;
  environment: Environment;
  platform: NodeJS.Platform;
}

export interface MixedFile {
  path: string;
  format: Format;
  /** It holds no settings, so hiding it whole loses only the logins. */
  isLogin?: boolean;
}

export interface SecretPlaces {
  /** Files and folders to hide whole. */
  hidden: string[];
  /** What lies beneath them and is the project's own to read. It may not exist yet. */
  readable: string[];
  /** Files to show without what `secretsIn` finds. Most hold no secret. */
  mixed: MixedFile[];
}

export interface SecretsSource {
  home: Home;
  environment: Environment;
  projectId: string;
  /** Where a project's own settings are looked for: the workspace, and the main checkout. */
  folders: string[];
}

interface Catalogue {
  hidden: string[];
  mixed: MixedFile[];
}

/** By the user's folder, which may have two names. */
const cataloguesOf = remembered<Environment, Map<string, Catalogue>>(() => new Map());

/** The real paths of the secrets that exist now, none of them beneath another. */
export async function secretPlaces(source: SecretsSource): Promise<SecretPlaces> {
  const { home, environment, projectId, folders } = source;
  const listed = catalogueFor(home.userFolder, environment);
  const inProject = byFormat(PROJECT_SETTINGS, (name) => folders.map((each) => join(each, name)));
  const files = [...listed.mixed, ...inProject];
  let candidates = [...listed.hidden, ...files.map(({ path }) => path)];
  for (const top of [...folders, home.userFolder])
    candidates = await withoutMissing(candidates, top);
  const mayExist = new Set(candidates);
  const likely = listed.hidden.filter((path) => mayExist.has(path));
  const [found, own, mixed] = await Promise.all([
    withLinkTargets(likely, home.userFolder),
    realFilesAndFolders(ownSecrets(home)),
    existing(files.filter(({ path }) => mayExist.has(path))),
  ]);
  const hidden = outermost([...found, ...own]);
  const root = await realOrSame(home.root);
  return {
    hidden,
    readable: ownReadable(home, projectId).map((path) => root + path.slice(home.root.length)),
    mixed: mixed.filter(({ path }) => !hidden.some((folder) => isInside(folder, path))),
  };
}

/** Where the secrets of the user and of their `checkout` would be, whether or not they exist. */
export function possiblePlaces(home: Home, environment: Environment, checkout: string) {
  const { hidden, mixed } = catalogueFor(home.userFolder, environment);
  // Commands have a stand-in for `.git`.
  const inProject = Object.values(PROJECT_SETTINGS)
    .flat()
    .filter((name) => !name.startsWith('.git/'));
  return {
    hidden: [...hidden, ...ownSecrets(home)],
    mixed: [...mixed.map(({ path }) => path), ...inProject.map((name) => join(checkout, name))],
  };
}

/** Spelt out once, since the sandbox asks before every command. */
function catalogueFor(userFolder: string, environment: Environment) {
  const machine = { userFolder, environment, platform: process.platform };
  const known = cataloguesOf(environment).get(userFolder);
  if (known) return known;
  const spell = (entry: string) => placesOf([entry], machine);
  const logins = byFormat(LOGINS, spell).map((file) => ({ ...file, isLogin: true }));
  const mixed = [...logins, ...byFormat(USER_SETTINGS, spell)];
  const catalogue = { hidden: placesOf(HIDDEN, machine), mixed };
  cataloguesOf(environment).set(userFolder, catalogue);
  return catalogue;
}

/**
 * Settings count, since a provider's headers may hold a key. So does all that is kept for projects:
 * checkpoints and what is left of removed worktrees hold files that a rule may deny.
 */
export function ownSecrets(home: Home): string[] {
  return [
    ...[home.keysFile, home.settingsFile, home.sharingFolder, home.remoteFolder],
    ...[home.projectsFolder, home.logsFolder, home.debugFolder],
    join(home.root, 'plugin-data', 'mcp'),
    // Every project's stand-in for its git folder, with the objects that its commands have made.
    join(home.root, 'sandbox', 'git'),
  ];
}

/** Saved tool output lies beside the sessions, and the dev server writes into `logs`. */
export function ownReadable(home: Home, projectId: string): string[] {
  const folder = home.projectFolder(projectId);
  return [home.sessionsFolder(projectId), join(folder, 'logs'), join(folder, 'memory')];
}

/** The places that hold nothing but credentials, whether or not they exist. */
export function credentialPlaces(userFolder: string, environment: Environment): string[] {
  const { hidden, mixed } = catalogueFor(userFolder, environment);
  return [...hidden, ...mixed.filter(({ isLogin }) => isLogin).map(({ path }) => path)];
}

/** The same from the top of a home on any platform, with forward slashes. */
export function namesInAnyHome(): string[] {
  return [...HIDDEN, ...Object.values(LOGINS).flat()]
    .flatMap((entry) => {
      const [first = ''] = entry.split('/');
      const starts = Object.values(BASES[first] ?? { all: [first] }).flat();
      return starts.map((start) => start + entry.slice(first.length));
    })
    .filter((name) => !name.startsWith('$'));
}

/** Spells out entries of the catalogue. A place that a variable has moved counts at both ends. */
export function placesOf(entries: string[], machine: Machine): string[] {
  const paths = machine.platform === 'win32' ? nodePath.win32 : nodePath.posix;
  const starts = (first: string): string[] => {
    const { all = [], [machine.platform]: own = [] } = BASES[first] ?? {};
    if (first.startsWith('{')) return [...all, ...own].flatMap(starts);
    if (!first.startsWith('$')) return [paths.join(machine.userFolder, first)];
    return (machine.environment[first.slice(1)] ?? '')
      .split(paths.delimiter)
      .map((path) => path.replace(/^~(?=[\\/])/, () => machine.userFolder))
      .filter((path) => paths.isAbsolute(path));
  };
  const places = entries.flatMap((entry) => {
    const [first = '', ...rest] = entry.split('/');
    return starts(first).map((start) => paths.resolve(start, ...rest));
  });
  return [...new Set(places)];
}

// Many tools keep to Linux's folders on every platform.
const BASES: Record<string, Partial<Record<NodeJS.Platform | 'all', string[]>>> = {
  '{config}': {
    all: ['.config', '$XDG_CONFIG_HOME'],
    darwin: ['Library/Application Support'],
    win32: ['AppData/Roaming', '$APPDATA'],
  },
  '{data}': {
    all: ['.local/share', '$XDG_DATA_HOME'],
    darwin: ['Library/Application Support'],
    win32: ['AppData/Local', '$LOCALAPPDATA', 'AppData/Roaming', '$APPDATA'],
  },
};

/**
 * The real paths of the places that exist, and of what the links directly in them lead to, as a
 * dotfile manager makes them. A place that holds the home is a slip in a variable, and is left out.
 */
async function withLinkTargets(places: string[], userFolder: string): Promise<string[]> {
  const [home = userFolder] = await realFilesAndFolders([userFolder]);
  const isNarrow = (path: string) => !isInside(path, home);
  const found = (await realFilesAndFolders(places)).filter(isNarrow);
  const linksIn = (folder: string) => entryPaths(folder, (entry) => entry.isSymbolicLink());
  const links = (await Promise.all(found.map(linksIn))).flat();
  return [...new Set([...found, ...(await realFilesAndFolders(links)).filter(isNarrow)])];
}

/** `HISTFILE=/dev/null` names no secret. */
async function realFilesAndFolders(paths: string[]): Promise<string[]> {
  const real = async (path: string) => {
    const stats = await stat(path).catch(() => undefined);
    return stats?.isFile() || stats?.isDirectory() ? [await realOrSame(path)] : [];
  };
  return (await Promise.all(paths.map(real))).flat();
}

/** The regular files, once each and at their real paths. */
async function existing(files: MixedFile[]): Promise<MixedFile[]> {
  const real = await Promise.all(
    files.map(async ({ path, ...rest }) => {
      const isFile = (await stat(path).catch(() => undefined))?.isFile();
      return isFile ? [{ path: await realOrSame(path), ...rest }] : [];
    }),
  );
  return real.flat().filter(({ path }, at, all) => all.findIndex((b) => b.path === path) === at);
}

function byFormat(
  table: Partial<Record<Format, string[]>>,
  spell: (entry: string) => string[],
): MixedFile[] {
  return Object.entries(table).flatMap(([format, entries]) =>
    entries.flatMap(spell).map((path) => ({ path, format: format as Format })),
  );
}

function outermost(paths: string[]): string[] {
  const all = [...new Set(paths)];
  return all.filter((path) => !all.some((other) => other !== path && isInside(other, path)));
}
