// Makes a fresh checkout ready to run.
import { cp, lstat, mkdir, readdir, realpath, symlink } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { msg, wordsOf, type Words } from '../../core/text/phrase';
import { isWithin } from '../../engine/checkpoints/names';
import { ignoreMissing, isThere } from '../../platform/files/entries';
import { isInside, realDestination, slashed } from '../../platform/files/real-path';
import { readTextFile } from '../../platform/files/text-file';
import type { Git } from '../../platform/git/git';
import { gitPath } from '../../platform/git/history';
import { submodulesOf } from '../../platform/git/submodules';
import { exclude, patternFor } from './ignoring';

export interface Preparation {
  /** At the root of the project's own checkout. */
  main: Git;
  /** The root of the new one. */
  path: string;
  /** Folders to link, from the root. */
  links: string[];
  /** Patterns of ignored files to copy, besides those in the project's own list. */
  copy: string[];
  /** Gets the files and folders that are copied. */
  made: string[];
  signal: AbortSignal;
}

const INCLUDE_FILE = '.worktreeinclude';
const MOST_INCLUDED = 10_000;

/** Returns warnings. */
export async function prepareFiles(preparation: Preparation): Promise<Words[]> {
  const { main, path, links, signal } = preparation;
  const warnings = await initialiseSubmodules(main, main.at(path), signal);
  for (const link of links) warnings.push(...(await linkFolder(preparation, link)));
  await copyHooks(preparation);
  return [...warnings, ...(await copyIncluded(preparation))];
}

/** From the copy that is already on this disk where there is one, which needs no network. */
async function initialiseSubmodules(main: Git, git: Git, signal: AbortSignal): Promise<Words[]> {
  const warnings: Words[] = [];
  for (const { name, path } of await submodulesOf(git)) {
    const [source, inner] = [main.at(join(main.cwd, path)), git.at(join(git.cwd, path))];
    // A submodule that the user has not checked out is not wanted here either.
    if (!(await isThere(join(source.cwd, '.git'))) || (await isThere(join(inner.cwd, '.git'))))
      continue;
    const isFresh = !(await isThere(await gitPath(git, `modules/${name}`)));
    const update = ['submodule', 'update', '--init', '--checkout', '--', path];
    const local = ['-c', 'protocol.file.allow=always', '-c', `submodule.${name}.url=${source.cwd}`];
    try {
      await git.asUser
        .run([...local, ...update], { signal })
        .catch(() => git.asUser.run(update, { signal }));
      const origin = await source.ask(['remote', 'get-url', 'origin']);
      if (origin) await inner.run(['remote', 'set-url', 'origin', '--', origin]);
      // So that what it starts with is never taken for unpublished work.
      const format = '--format=update refs/remotes/coppice/%(refname) %(objectname)';
      const cloned = isFresh ? await inner.run(['for-each-ref', format, 'refs/tags']) : '';
      const input = `${cloned}update refs/remotes/coppice/start HEAD\n`;
      if (isFresh) await inner.run(['update-ref', '--stdin'], { input });
      warnings.push(...(await initialiseSubmodules(source, inner, signal)));
    } catch (error) {
      warnings.push(msg`The submodule ${path} could not be checked out: ${wordsOf(error)}`);
    }
  }
  return warnings;
}

async function linkFolder({ main, path }: Preparation, given: string): Promise<Words[]> {
  const [source, target] = [resolve(main.cwd, given), resolve(path, given)];
  const name = slashed(relative(main.cwd, source));
  const skipped = (why: Words) => [msg`worktree.link: ${given} is not linked, since ${why}.`];
  if (isAbsolute(given) || !name || !(await liesInside(path, target)))
    return skipped(msg`it is not inside the project`);
  if (!(await isThere(source))) return skipped(msg`the project has no such folder`);
  if (await isThere(target))
    return (await lstat(target)).isSymbolicLink() ? [] : skipped(msg`the worktree has its own`);
  await mkdir(dirname(target), { recursive: true });
  await symlink(source, target, 'junction');

  // A pattern that ends in a slash matches the folder but not the link, which would get committed.
  const isIgnored = async (git: Git) =>
    (await git.ask(['--no-literal-pathspecs', 'check-ignore', `./${name}`])) !== undefined;
  if (!(await isIgnored(main.at(path))) && (await isIgnored(main)))
    await exclude(main, patternFor(name));
  const packages = name.endsWith('node_modules') ? await workspacePackages(source, main.cwd) : [];
  if (packages.length === 0) return [];
  const remedy = msg`Install with worktree.setup instead.`;
  return [
    msg`The linked ${name} resolves ${packages.slice(0, 3).join(', ')} to the main checkout, not to this worktree. ${remedy}`,
  ];
}

/** The packages in a `node_modules` that are links back into the project. */
async function workspacePackages(modules: string, root: string, scope = ''): Promise<string[]> {
  const found: string[] = [];
  const entries = await readdir(join(modules, scope), { withFileTypes: true }).catch(() => []);
  for (const entry of entries) {
    const name = scope + entry.name;
    if (!scope && name.startsWith('@'))
      found.push(...(await workspacePackages(modules, root, `${name}/`)));
    const real =
      entry.isSymbolicLink() && (await realpath(join(modules, name)).catch(() => undefined));
    if (real && isInside(root, real) && !real.includes('node_modules')) found.push(name);
  }
  return found;
}

/** Hook managers point git at a folder that they generate, and that a checkout therefore lacks. */
async function copyHooks({ main, path, made }: Preparation): Promise<void> {
  const folder = await main.asUser.ask(['config', '--path', 'core.hooksPath']);
  if (!folder || isAbsolute(folder) || !(await isThere(join(main.cwd, folder)))) return;
  if (!(await liesInside(path, join(path, folder)))) return;
  await copyMissing(join(main.cwd, folder), join(path, folder));
  made.push(slashed(relative(path, join(path, folder))));
}

/** The ignored files that `more` or the project's own list names. */
export async function includedFiles(main: Git, more: string[]): Promise<string[]> {
  const text = await readTextFile(join(main.cwd, INCLUDE_FILE)).catch(ignoreMissing);
  const patterns = [...(text ?? '').split(/\r\n?|\n/), ...more]
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));
  if (patterns.length === 0) return [];
  const list = ['ls-files', '--others', '--ignored', '-z'];
  const [named, ignored] = await Promise.all([
    main.fields([...list, ...patterns.map((pattern) => `--exclude=${pattern}`)]),
    main.fields([...list, '--exclude-standard', '--directory']),
  ]);
  const places = new Set(ignored);
  // A name such as `.env` also turns up inside packages, and is not meant there.
  const wantsPackages = patterns.some((pattern) => pattern.includes('node_modules'));
  return named.filter(
    (file) => isWithin(places, file) && (wantsPackages || !file.includes('node_modules/')),
  );
}

async function copyIncluded({ main, path, copy, made, signal }: Preparation): Promise<Words[]> {
  const wanted = await includedFiles(main, copy);
  for (const file of wanted.slice(0, MOST_INCLUDED)) {
    signal.throwIfAborted();
    if (!(await isThere(join(path, file)))) made.push(file);
    if (await liesInside(path, join(path, file)))
      await copyMissing(join(main.cwd, file), join(path, file));
  }
  return wanted.length > MOST_INCLUDED
    ? [msg`${INCLUDE_FILE} names over ${MOST_INCLUDED} files. The rest are not copied.`]
    : [];
}

function copyMissing(source: string, target: string): Promise<void> {
  return cp(source, target, { recursive: true, force: false, verbatimSymlinks: true });
}

/** A folder on the way may be a link out of the worktree. */
async function liesInside(root: string, path: string): Promise<boolean> {
  return isInside(root, await realDestination(dirname(path)));
}
