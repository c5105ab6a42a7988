// The rule for the folders that checkpoints leave out, because a tool makes them again.
import { lstat, readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { foldersAbove } from '../../platform/files/entries';
import { fileAt, infoAt } from './names';

/** Left out even where nothing ignores them yet, as in a new project. */
export const ALWAYS_REBUILT = ['node_modules', '.venv', '__pycache__'];
/** Matches the path of such a folder, with its slash. */
export const DEPENDENCIES = new RegExp(
  `(^|/)(${ALWAYS_REBUILT.join('|').replaceAll('.', '\\.')})/$`,
);

/** Names that only a tool gives to a folder. */
const TOOLS_OWN = new Set([
  ...ALWAYS_REBUILT,
  ...['.next', '.nuxt', '.svelte-kit', '.angular', '.turbo', '.parcel-cache', '.docusaurus'],
  ...['.pnpm-store', 'bower_components', '.tox', '.nox', '.gradle', '.dart_tool', '.stack-work'],
  ...['dist-newstyle', '.zig-cache', 'zig-out', 'elm-stuff', 'DerivedData', '.terraform'],
]);

/** A file, by its path from the folder, and what it must say. */
type Sign = [file: string, says?: RegExp];

const beside = (...files: string[]) => files.map((file): Sign => [`../${file}`]);
const inside = (...files: string[]) => files.map((file): Sign => [file]);

/** A script or a compiler's settings name it as their output, or the package starts from it. */
function namedAsOutput(name: string): Sign[] {
  const folder = String.raw`(?:\./)?${name}(?![\w.-])`;
  const option = String.raw`(?: -[od]|--(?:out|dist)[\w-]*)[ =]`;
  const entry = String.raw`"(?:main|module|types|import|require|default)":\s*"`;
  const setting = new RegExp(String.raw`outDir["']?:\s*["']${folder}`);
  return [
    ['../package.json', new RegExp(`(?:${option}|${entry})${folder}`)],
    ...['tsconfig.json', 'tsconfig.build.json', 'vite.config.ts', 'vite.config.js'].map(
      (file): Sign => [`../${file}`, setting],
    ),
  ];
}

const WRITES_DIST =
  /"(?:vite|webpack|parcel|astro|tsup|tsdown|unbuild|@rsbuild\/core|@(?:angular|nestjs)\/cli|@vue\/cli-service)":/;
const WRITES_BUILD =
  /"(?:react-scripts|@docusaurus\/core|@(?:remix-run|react-router)\/dev|@sveltejs\/adapter-(?:node|static))":/;

/** Names that people use too. They count only with a sign that one of the project's tools writes there. */
const SIGNS: Record<string, Sign[]> = {
  dist: [
    ...namedAsOutput('dist'),
    ['../package.json', WRITES_DIST],
    ['../pyproject.toml', /^\[build-system]/m],
    ...beside('setup.py'),
  ],
  build: [
    ...namedAsOutput('build'),
    ['../package.json', WRITES_BUILD],
    ['../pyproject.toml', /^build-backend\s*=\s*["']setuptools/m],
    ...beside('setup.py', 'build.gradle', 'build.gradle.kts', 'pubspec.yaml', 'binding.gyp'),
  ],
  coverage: inside('lcov.info', 'coverage-final.json', 'clover.xml', '.resultset.json'),
  target: beside('Cargo.toml', 'pom.xml', 'build.sbt'),
  vendor: inside('modules.txt', 'composer/installed.json'),
  'vendor/bundle': beside('../Gemfile'),
  '.yarn/cache': beside('../.yarnrc.yml'),
  _build: beside('mix.exs', 'dune-project'),
  deps: beside('mix.exs'),
  '.build': beside('Package.swift'),
  Pods: beside('Podfile'),
};

/** What a virtual environment, the build folders of CMake, Meson and .NET, and any cache hold. */
const MARKERS: Sign[] = [
  ...inside('pyvenv.cfg', 'conda-meta', 'CMakeCache.txt', 'meson-private', 'project.assets.json'),
  // https://bford.info/cachedir/
  ['CACHEDIR.TAG', /^Signature: 8a477f597d28d172789f06886806bc55/],
];
/** A project that was built in place has a marker among its sources. */
const SOURCES = inside('CMakeLists.txt', 'pyproject.toml', 'requirements.txt');

/** For a folder that git ignores, given without a slash at its end. */
export async function isRebuilt(cwd: string, folder: string): Promise<boolean> {
  if (TOOLS_OWN.has(posix.basename(folder))) return true;
  const isShown = async ([file, says]: Sign) =>
    says ? says.test(await textIn(cwd, folder, file)) : infoAt(cwd, folder, file).then(Boolean);
  const showsAny = async (signs: Sign[]) => (await Promise.all(signs.map(isShown))).includes(true);
  const signs = Object.entries(SIGNS).flatMap(([name, own]) =>
    `/${folder}`.endsWith(`/${name}`) ? own : [],
  );
  return (await showsAny(signs)) || ((await showsAny(MARKERS)) && !(await showsAny(SOURCES)));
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

async function ignoresItself(cwd: string, folder: string): Promise<boolean> {
  return /^\*\r?$/m.test(await textIn(cwd, folder, '.gitignore'));
}

/** Anything but a plain file counts as empty, since reading a pipe would wait for ever. */
async function textIn(cwd: string, folder: string, name: string): Promise<string> {
  const path = fileAt(cwd, folder, name);
  const info = await lstat(path).catch(() => undefined);
  return info?.isFile() ? readFile(path, 'utf8').catch(() => '') : '';
}
