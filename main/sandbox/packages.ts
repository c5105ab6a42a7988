// What package managers need: their registries and their caches.
import { mkdir } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../config/home';
import { findProgram } from '../processes/find-program';

export const REGISTRIES = [
  'registry.npmjs.org',
  'registry.yarnpkg.com',
  'repo.yarnpkg.com',
  'jsr.io',
  'npm.jsr.io',
  'pypi.org',
  'files.pythonhosted.org',
  'conda.anaconda.org',
  'crates.io',
  'index.crates.io',
  'static.crates.io',
  'proxy.golang.org',
  'sum.golang.org',
  'rubygems.org',
  'index.rubygems.org',
  'repo.maven.apache.org',
  'repo1.maven.org',
  'plugins.gradle.org',
  'plugins-artifacts.gradle.org',
  'api.nuget.org',
  'repo.packagist.org',
  'pub.dev',
  'repo.hex.pm',
];

/**
 * By the program that uses them. Folders that hold programs on PATH or a tool's settings, such as
 * `~/.cargo` and `~/.gradle` as a whole, are left out.
 */
export function packageCaches(
  home: string,
  environment: Environment,
  platform: NodeJS.Platform,
): Record<string, string[]> {
  const named = (variable: string, ...usual: string[]) => {
    const value = environment[variable] ?? environment[variable.toLowerCase()];
    return value && isAbsolute(value) ? value : join(...usual);
  };
  const onMac = platform === 'darwin';
  const xdgCache = named('XDG_CACHE_HOME', home, '.cache');
  const cache = onMac ? join(home, 'Library', 'Caches') : xdgCache;
  const data = onMac ? join(home, 'Library') : named('XDG_DATA_HOME', home, '.local', 'share');
  const cargo = named('CARGO_HOME', home, '.cargo');
  const go = join(named('GOPATH', home, 'go').split(':')[0] ?? '', 'pkg');
  const gradle = named('GRADLE_USER_HOME', home, '.gradle');
  return {
    npm: [named('NPM_CONFIG_CACHE', home, '.npm')],
    'node-gyp': [join(cache, 'node-gyp')],
    corepack: [named('COREPACK_HOME', xdgCache, 'node', 'corepack')],
    yarn: [
      named('YARN_CACHE_FOLDER', cache, onMac ? 'Yarn' : 'yarn'),
      join(home, '.yarn', 'berry'),
    ],
    pnpm: [join(named('PNPM_HOME', data, 'pnpm'), 'store'), join(cache, 'pnpm')],
    bun: [join(home, '.bun', 'install', 'cache')],
    deno: [named('DENO_DIR', cache, 'deno')],
    pip3: [named('PIP_CACHE_DIR', cache, 'pip')],
    uv: [named('UV_CACHE_DIR', xdgCache, 'uv')],
    poetry: [join(cache, 'pypoetry')],
    conda: [join(home, '.conda', 'pkgs')],
    cargo: [join(cargo, 'registry'), join(cargo, 'git')],
    go: [named('GOMODCACHE', go, 'mod'), join(go, 'sumdb'), named('GOCACHE', cache, 'go-build')],
    bundle: [join(home, '.bundle', 'cache')],
    mvn: [join(home, '.m2', 'repository')],
    gradle: ['caches', 'daemon', 'native', 'wrapper', '.tmp'].map((name) => join(gradle, name)),
    dotnet: [named('NUGET_PACKAGES', home, '.nuget', 'packages')],
    composer: [join(cache, 'composer')],
    dart: [join(named('PUB_CACHE', home, '.pub-cache'), 'hosted')],
    mix: [join(home, '.hex', 'packages')],
  };
}

/** Only a folder that is there can be opened for writing, so an installed tool is given its own. */
export async function prepareCaches(home: string, environment: Environment): Promise<string[]> {
  const caches = Object.entries(packageCaches(home, environment, process.platform));
  const prepare = async ([program, folders]: [string, string[]]) => {
    if (!(await findProgram(program, environment))) return;
    await Promise.allSettled(folders.map((folder) => mkdir(folder, { recursive: true })));
  };
  await Promise.all(caches.map(prepare));
  return caches.flatMap(([, folders]) => folders);
}
