// What the user's git would ignore in a workspace. Only among that is a folder left out as rebuilt.
import { readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import type { Environment } from '../../platform/config/home';
import { isInside, slashed } from '../../platform/files/real-path';
import type { Git } from '../../platform/git/git';
import { ALWAYS_REBUILT } from './rebuilt';

export interface Coverage {
  /** The folder from which ignore files count: the repository's root, or the workspace. */
  root: string;
  /** The way from there to the workspace: empty, or ending in a slash. */
  prefix: string;
  /** The patterns that are in no `.gitignore`. */
  excludes: string;
  /** Files that the repository tracks although a pattern ignores them. */
  forced: string[];
  /** Coppice's home, if it lies inside the workspace. It ends in a slash. */
  ownFolders: string[];
  /** Whether the repository has changed in a way that may alter all this. */
  isStale(): Promise<boolean>;
}

const ALWAYS_IGNORED = ALWAYS_REBUILT.map((name) => `${name}/`);
const LIST_IGNORED = [
  ...['ls-files', '--cached', '--ignored', '--exclude-standard', '-z'],
  ...ALWAYS_IGNORED.map((pattern) => `--exclude=${pattern}`),
];

export async function coverageOf(
  git: Git,
  homeFolder: string,
  environment: Environment,
): Promise<Coverage> {
  const { cwd } = git;
  const places = ['--show-toplevel', '--git-path', 'index', '--git-path', 'info/exclude'];
  const answer = await git.ask(['rev-parse', ...places]);
  const [top, index = join(cwd, '.git'), exclude] =
    answer?.split('\n').map((path) => resolve(cwd, path)) ?? [];
  const stamp = async () => String(await Promise.all([index, exclude].map(changedAt)));
  const stampThen = await stamp();
  const [globalFile, forced, ignoredItself] = await Promise.all([
    git.ask(['config', '--path', 'core.excludesFile']),
    top ? git.fields(LIST_IGNORED).catch(() => []) : [],
    // As in a home folder whose repository ignores all that it does not name.
    top && top !== cwd && git.ask(['--no-literal-pathspecs', 'check-ignore', '.']),
  ]);

  const root = top && !ignoredItself ? await realpath(top) : cwd;
  const configFolder =
    environment.XDG_CONFIG_HOME || join(environment.HOME ?? homedir(), '.config');
  const files = [
    globalFile ?? join(configFolder, 'git', 'ignore'),
    ignoredItself ? undefined : exclude,
  ];
  const texts = await Promise.all(
    files.map((file) => readFile(file ?? '', 'utf8').catch(() => '')),
  );
  const home = await realpath(homeFolder);
  const ownFiles = isInside(cwd, home)
    ? `/${slashed(relative(root, home)).replace(/[*?[\\]/g, '\\$&')}/`
    : '';
  return {
    root,
    prefix: root === cwd ? '' : `${slashed(relative(root, cwd))}/`,
    excludes: [...texts, ...ALWAYS_IGNORED, ownFiles].join('\n'),
    forced,
    ownFolders: ownFiles ? [`${slashed(relative(cwd, home))}/`] : [],
    isStale: async () => (await stamp()) !== stampThen,
  };
}

async function changedAt(path: string | undefined): Promise<number | undefined> {
  return (await stat(path ?? '').catch(() => undefined))?.mtimeMs;
}
