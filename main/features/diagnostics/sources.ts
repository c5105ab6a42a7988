// The files that a server may be shown, and those that it may not.
import { execFile } from 'node:child_process';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import { ALWAYS_REBUILT } from '../../engine/checkpoints/rebuilt';
import { ownRules, readFilter, secretsOf } from '../../engine/permissions/policy';
import type { Workspace } from '../../engine/workspace/workspace';
import { isInside, slashed } from '../../platform/files/real-path';
import { readTextStart } from '../../platform/files/text-file';
import type { FileEvent } from '../../platform/git/watch';
import { anchor } from '../../platform/permissions/globs';
import { namesTool } from '../../platform/permissions/rules';
import { unpackedPath } from '../../platform/processes/platform';
import { deniedReads, filesNamedBy } from '../../platform/sandbox/denied-reads';
import { hiddenByRules } from '../../platform/sandbox/read-rules';
import { serves, type ServerSpec } from './catalogue';

export const LARGEST_SOURCE_MB = 2;
export const NEWEST_FIRST = ['--files', '--sortr=modified'];
const MOST_DEPENDENTS = 30;
/** A module in such a file goes by the name of its folder. */
const NAMELESS = /^(?:index|__init__|mod)$/;

export type Change = FileEvent & { ignored?: boolean };

/** Servers hear of changes to dependencies and build output, but are not asked to check them. */
export function pathsToCheck(changes: Change[]): string[] {
  const isBuilt = ({ path, ignored }: Change) =>
    ignored ?? path.split(sep).some((name) => ALWAYS_REBUILT.includes(name));
  return changes.filter((change) => !isBuilt(change)).map(({ path }) => path);
}

/** Whether every agent of the workspace may know all that a file holds. */
export function openFilter(workspace: Workspace): (path: string) => Promise<boolean> {
  const mayRead = readFilter(workspace);
  return async (path) => (await mayRead(path)) && !(await secretsOf(workspace)).mayBeMixed(path);
}

export async function onlyOpen(workspace: Workspace, paths: string[]): Promise<string[]> {
  const isOpen = await Promise.all(paths.map(openFilter(workspace)));
  return paths.filter((_path, index) => isOpen[index]);
}

/** `undefined` if it is missing, hidden, too large or no text. */
export async function readSource(workspace: Workspace, path: string): Promise<string | undefined> {
  if (!(await openFilter(workspace)(path))) return undefined;
  const read = await readTextStart(path, LARGEST_SOURCE_MB * 2 ** 20).catch(() => undefined);
  return read?.isCut === false ? read.text : undefined;
}

export function shownPath({ cwd }: Workspace, path: string): string {
  return isInside(cwd, path) ? slashed(relative(cwd, path)) : path;
}

/** A server reads files by itself, and its messages quote them. */
export async function hiddenFrom(workspace: Workspace, spec: ServerSpec, isConfined: boolean) {
  const { cwd, configuration, engine } = workspace;
  const { userFolder } = engine.home;
  const folders = { workspace: slashed(cwd), home: slashed(userFolder) };
  const ofSandbox = isConfined ? hiddenByRules(configuration, cwd) : [];
  const others = ownRules(workspace)
    .filter((rule) => rule.list !== 'allow' && namesTool(rule, 'read'))
    .map((rule) => anchor(rule, folders))
    .filter(({ base, glob }) => !ofSandbox.some((it) => it.base === base && it.glob === glob));
  const [hidden, named] = await Promise.all([
    deniedReads(ofSandbox, cwd),
    filesNamedBy(others, cwd),
  ]);
  const blanked = named.filter((path) => serves(spec, path));
  return { hidden: [...hidden.paths, ...hidden.globs].sort(), blanked: blanked.sort() };
}

/** The files beneath `folder` that git would not ignore. `filter` is in ripgrep's options. */
export async function findSources(
  folder: string,
  extensions: string[],
  filter: string[],
  signal: AbortSignal,
): Promise<string[]> {
  const { rgPath } = await import('@vscode/ripgrep');
  const args = [
    ...['--no-config', '--no-require-git', '--null', `--max-filesize=${LARGEST_SOURCE_MB}M`],
    ...ALWAYS_REBUILT.map((name) => `--glob=!${name}`),
    ...extensions.map((each) => `--type-add=source:*${each}`),
    ...['--type=source', ...filter, '--', '.'],
  ];
  const options = { cwd: folder, env: {}, signal, maxBuffer: 2 ** 26 };
  // It fails if there are none, or if a folder is closed to it.
  const { stdout = '' } = await promisify(execFile)(unpackedPath(rgPath), args, options).catch(
    (error: { stdout?: string }) => error,
  );
  signal.throwIfAborted();
  const paths = stdout.split('\0').slice(0, -1);
  return paths.map((path) => resolve(folder, path)).filter((path) => serves({ extensions }, path));
}

export function holding(...words: string[]): string[] {
  return ['--files-with-matches', '--fixed-strings', ...words.map((word) => `--regexp=${word}`)];
}

/**
 * Most servers check only what they are shown. These are the files that name the module in `path`,
 * and then those that name one of them, as through a re-export. The nearest come first.
 */
export async function dependentsOf(
  path: string,
  { extensions }: ServerSpec,
  root: string,
  signal: AbortSignal,
): Promise<string[]> {
  const found = new Set([path]);
  const distance = (other: string) => relative(dirname(path), other).split(sep).length;
  for (let step = 0; step < 2 && found.size <= MOST_DEPENDENTS; step++) {
    const filter = ['--word-regexp', ...holding(...new Set([...found].flatMap(namesOf)))];
    const naming = (await findSources(root, extensions, filter, signal)).sort();
    for (const each of naming.sort((a, b) => distance(a) - distance(b))) found.add(each);
  }
  return [...found].slice(1, MOST_DEPENDENTS + 1);
}

function namesOf(path: string): string[] {
  const [stem = ''] = basename(path).split(/(?<=.)\./);
  return NAMELESS.test(stem) ? [stem, basename(dirname(path))] : [stem];
}
