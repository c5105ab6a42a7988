// The rule for the folders that checkpoints leave out, because a tool makes them again.
import { lstat, readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { foldersAbove } from '../files/tree';
import { fileAt } from './names';

/** Left out even where nothing ignores them yet, as in a new project. */
export const ALWAYS_REBUILT = ['node_modules', '.venv', '__pycache__'];

/** Names that only a tool gives to a folder. */
const TOOLS_OWN = new Set([
  ...ALWAYS_REBUILT,
  ...['.next', '.nuxt', '.svelte-kit', '.angular', '.turbo', '.parcel-cache', '.docusaurus'],
  ...['.pnpm-store', 'bower_components', '.tox', '.nox', '.gradle', '.dart_tool', '.stack-work'],
  ...['dist-newstyle', '.zig-cache', 'zig-out', 'elm-stuff', 'DerivedData', '.terraform'],
]);

const PYTHON = ['pyproject.toml', 'setup.py'];
const GRADLE = ['build.gradle', 'build.gradle.kts'];
/** Names that people use too. They count only beside the manifest of a tool that writes there. */
const BESIDE = new Map([
  ['dist', ['package.json', ...PYTHON]],
  ['build', ['package.json', 'CMakeLists.txt', 'pubspec.yaml', ...PYTHON, ...GRADLE]],
  ['coverage', ['package.json']],
  ['target', ['Cargo.toml', 'pom.xml', 'build.sbt']],
  ['vendor', ['composer.json', 'go.mod', 'Gemfile']],
  ['_build', ['mix.exs', 'dune-project']],
  ['bundle', ['../Gemfile']],
  ['cache', ['../.yarnrc.yml']],
  ['deps', ['mix.exs']],
  ['.build', ['Package.swift']],
  ['Pods', ['Podfile']],
]);

/** What a virtual environment, and the build folders of CMake, Meson and .NET, hold. */
const MARKERS = [
  'pyvenv.cfg',
  'conda-meta',
  'CMakeCache.txt',
  'meson-private',
  'project.assets.json',
];
// https://bford.info/cachedir/
const CACHE_SIGNATURE = 'Signature: 8a477f597d28d172789f06886806bc55';

/** For a folder that git ignores, given without a slash at its end. */
export async function isRebuilt(cwd: string, folder: string): Promise<boolean> {
  const name = posix.basename(folder);
  if (TOOLS_OWN.has(name)) return true;
  const manifests = (BESIDE.get(name) ?? []).map((manifest) => `../${manifest}`);
  const isThere = (path: string) => lstat(fileAt(cwd, folder, path)).then(Boolean, () => false);
  const found = await Promise.all([...manifests, ...MARKERS].map(isThere));
  return found.includes(true) || isTagged(cwd, folder);
}

/**
 * The rebuilt folder that an ignored path lies in. git lists such a folder's content where it
 * tracks a file there, or where the folder ignores itself from within, as Python's tools have it.
 */
export function rebuiltFolderFinder(cwd: string): (path: string) => Promise<string | undefined> {
  const verdicts = new Map<string, Promise<boolean>>();
  const judge = async (folder: string) =>
    TOOLS_OWN.has(posix.basename(folder)) ||
    ((await ignoresItself(cwd, folder)) && isRebuilt(cwd, folder));
  return async (path) => {
    for (const folder of foldersAbove(path.replace(/\/$/, ''))) {
      const verdict = verdicts.get(folder) ?? judge(folder);
      verdicts.set(folder, verdict);
      if (await verdict) return folder;
    }
    return undefined;
  };
}

async function isTagged(cwd: string, folder: string): Promise<boolean> {
  return (await textIn(cwd, folder, 'CACHEDIR.TAG')).startsWith(CACHE_SIGNATURE);
}

async function ignoresItself(cwd: string, folder: string): Promise<boolean> {
  return /^\*\r?$/m.test(await textIn(cwd, folder, '.gitignore'));
}

/** Anything but a plain file counts as empty, since reading a pipe would wait for ever. */
async function textIn(cwd: string, folder: string, name: string): Promise<string> {
  const path = fileAt(cwd, folder, name);
  const info = await lstat(path).catch(() => undefined);
  return info?.isFile() ? readFile(path, 'utf8').catch(() => '') : '';
}
