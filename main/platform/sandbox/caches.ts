// Where tools keep what they can fetch or build again.
import { mkdir, readdir, readFile, stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../config/home';
import { filterInBatches } from '../files/entries';
import { findProgram } from '../processes/find-program';
import type { ShellCommand } from '../processes/run';
import type { Machine } from '../secrets/places';

/** Shells, editors and agents run code from these caches at every start, and updaters install from them. */
const RUN_BY_OTHERS =
  /^(?:p10k|gitstatus|zsh|zinit|oh-?my-|antidote|antigen|fish|nushell|bash|starship|direnv|mise|n?vim|emacs|JetBrains|yay|paru|claude|codex|gemini|cursor|vscode|opencode)|updater$|ShipIt$/i;
const NAMES_CACHE =
  /CACHE(?:_?(?:DIR|FOLDER|HOME|PATH))?$|^(?:DENO_DIR|COREPACK_HOME|PRE_COMMIT_HOME)$/i;

/** The folders that the system sets aside for caches, whichever tool's. */
export function cacheHomes({ userFolder, environment, platform }: Machine): [string, ...string[]] {
  const xdg = named(environment, 'XDG_CACHE_HOME') ?? join(userFolder, '.cache');
  return platform === 'darwin' ? [xdg, join(userFolder, 'Library', 'Caches')] : [xdg];
}

/**
 * Caches outside those, by the program that uses them. Folders that hold programs on PATH or a
 * tool's settings, such as `~/.cargo` and `~/.gradle` as a whole, are left out.
 */
export function packageCaches(machine: Machine): Record<string, string[]> {
  const { userFolder: home, environment } = machine;
  const at = (variable: string, ...usual: string[]) =>
    named(environment, variable) ?? join(home, ...usual);
  const inside = (folder: string, names: string) =>
    names.split(' ').map((name) => join(folder, name));
  const go = at('GOPATH', 'go').split(':')[0] ?? '';
  return {
    npm: [at('NPM_CONFIG_CACHE', '.npm')],
    yarn: [join(home, '.yarn', 'berry')],
    pnpm: [pnpmStore(machine)],
    bun: [join(at('BUN_INSTALL', '.bun'), 'install', 'cache')],
    conda: [join(home, '.conda', 'pkgs')],
    cargo: inside(at('CARGO_HOME', '.cargo'), 'registry git'),
    go: inside(join(go, 'pkg'), 'mod sumdb'),
    bundle: [join(home, '.bundle', 'cache')],
    mvn: inside(join(home, '.m2'), 'repository wrapper'),
    gradle: inside(
      at('GRADLE_USER_HOME', '.gradle'),
      'caches daemon native notifications workers wrapper .tmp',
    ),
    dotnet: [at('NUGET_PACKAGES', '.nuget', 'packages')],
    dart: [join(at('PUB_CACHE', '.pub-cache'), 'hosted')],
    mix: [join(home, '.hex', 'packages')],
  };
}

/** Only a folder that is there can be opened for writing, so an installed tool is given its own. */
export async function prepareCaches(machine: Machine): Promise<string[]> {
  const { userFolder, environment } = machine;
  const packages = Object.entries(packageCaches(machine));
  const hasCorepack = await findProgram('corepack', environment);
  const installed = await filterInBatches(
    packages,
    async ([name]) =>
      (hasCorepack && /^(?:yarn|pnpm)$/.test(name)) || findProgram(name, environment),
  );
  const configured = Object.values(await setInNpmrc(machine));
  const made = [
    ...configured,
    ...cacheHomes(machine),
    // New names beside Hugging Face's token are one project's own, and its models are large.
    ...(machine.platform !== 'win32' ? [join(cacheHomes(machine)[0], 'huggingface', 'hub')] : []),
    ...installed.flatMap(([, folders]) => folders),
  ];
  await Promise.allSettled(made.map((folder) => mkdir(folder, { recursive: true })));

  const moved = Object.keys(environment)
    .filter((name) => NAMES_CACHE.test(name))
    .flatMap((name) => named(environment, name) ?? []);
  const ofDotFolders = (await readdir(userFolder).catch(() => []))
    .filter((name) => name.startsWith('.') && !RUN_BY_OTHERS.test(name.slice(1)))
    .flatMap((name) => (/[-_]cache$/.test(name) ? [name] : [`${name}/cache`, `${name}/caches`]));
  const all = [
    ...made,
    ...packages.flatMap(([, folders]) => folders),
    ...moved,
    ...ofDotFolders.map((name) => join(userFolder, name)),
  ];
  const isFolder = async (path: string) => (await stat(path).catch(() => undefined))?.isDirectory();
  return filterInBatches([...new Set(all)], isFolder);
}

export async function cachesRunByOthers(machine: Machine): Promise<string[]> {
  const inHome = async (home: string) =>
    (await readdir(home).catch(() => []))
      .filter((name) => RUN_BY_OTHERS.test(name))
      .map((name) => join(home, name));
  return (await Promise.all(cacheHomes(machine).map(inHome))).flat();
}

/**
 * A file cannot be linked from one mount to another. uv would warn of that, and pnpm would start a
 * store in the project. npm warns of pnpm's variable, so only who may need it gets it.
 */
export async function cacheVariables(
  machine: Machine,
  command: ShellCommand,
  root: string,
): Promise<Environment> {
  if (machine.platform !== 'linux') return {};
  const lockfiles = [root, command.cwd].map((folder) =>
    stat(join(folder, 'pnpm-lock.yaml')).catch(() => undefined),
  );
  const usesPnpm = /\bpnp[mx]\b/.test(command.line) || (await Promise.all(lockfiles)).some(Boolean);
  const store = usesPnpm && ((await setInNpmrc(machine))['store-dir'] ?? pnpmStore(machine));
  return {
    UV_LINK_MODE: command.environment.UV_LINK_MODE ?? 'copy',
    ...(store && { npm_config_store_dir: store, pnpm_config_store_dir: store }),
  };
}

/** Only the user's own settings can move a cache, since a project's could open any folder. */
async function setInNpmrc({ userFolder }: Machine): Promise<Record<string, string>> {
  const files = ['.config/pnpm/rc', '.npmrc'].map((name) =>
    readFile(join(userFolder, name), 'utf8').catch(() => ''),
  );
  const settings = (await Promise.all(files))
    .join('\n')
    .matchAll(/^\s*(cache|store-dir) *= *"?([~/][^"\r\n]*)/gm);
  const expanded = (path = '') => path.trim().replace(/^~/, () => userFolder);
  return Object.fromEntries([...settings].map(([, key = '', path]) => [key, expanded(path)]));
}

function pnpmStore({ userFolder, environment, platform }: Machine): string {
  const usual = platform === 'darwin' ? 'Library' : join('.local', 'share');
  const data = named(environment, 'XDG_DATA_HOME') ?? join(userFolder, usual);
  return join(named(environment, 'PNPM_HOME') ?? join(data, 'pnpm'), 'store');
}

function named(environment: Environment, variable: string): string | undefined {
  const value = environment[variable] ?? environment[variable.toLowerCase()];
  return value && isAbsolute(value) ? value : undefined;
}

/** For a command that may not write the user's caches. Go and npm do not run without one. */
export function cachesIn(folder: string): Environment {
  const cache = join(folder, 'cache');
  return {
    XDG_CACHE_HOME: cache,
    GOCACHE: join(cache, 'go-build'),
    npm_config_cache: join(cache, 'npm'),
    UV_CACHE_DIR: join(cache, 'uv'),
    CARGO_TARGET_DIR: join(cache, 'cargo-target'),
  };
}
