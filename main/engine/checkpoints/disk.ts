// Writes versions of files into the workspace. Each file changes in one step, so a crash leaves it
// either as it was or as it was to be.
import { randomBytes } from 'node:crypto';
import { chmod, lstat, mkdir, open, readdir, rm, rmdir, symlink } from 'node:fs/promises';
import { basename, dirname, relative, resolve } from 'node:path';
import { msg, PhrasedError } from '../../core/text/phrase';
import { writeAtomically } from '../../platform/files/atomic-write';
import { attributesOf, giveAttributes } from '../../platform/files/attributes';
import {
  codeOf,
  foldersAbove,
  ignoreMissing,
  infoOf,
  liesBehindLink,
  namesIn,
} from '../../platform/files/entries';
import { isInside, realDestination, slashed } from '../../platform/files/real-path';
import { renamePatiently } from '../../platform/files/rename';
import { decodePath } from '../../platform/git/paths';
import { CLOCK_SLACK_MS } from '../../platform/steps/git-locks';
import { folderVersion, holdersOf, isFolder, missingAmong } from './folders';
import { fileAt } from './names';
import { keepsContent, type FileChange, type FileVersion } from './records';
import { Spelling } from './spelling';
import type { Store } from './store';

type Write = FileChange & { after: FileVersion };

const HEAD_OF_REPOSITORY = /(?:^|\/)\.git\/(?:modules\/(?!.*\/(?:logs|refs)\/).*\/)?HEAD$/;

/** How a checkpoint names the file that a path really leads to. */
export async function recordedPath(cwd: string, absolute: string): Promise<string> {
  const real = await realDestination(absolute);
  return isInside(cwd, real) ? new Spelling(cwd).of(slashed(relative(cwd, real))) : real;
}

/** The changes, and the making of each folder that they need, so that taking them back removes it. */
export async function withMissingFolders(cwd: string, changes: FileChange[]) {
  const writes = changes.filter(isWrite);
  // git knows a repository by these two folders, which may have held no file.
  const marks = writes
    .filter(({ path }) => HEAD_OF_REPOSITORY.test(path))
    .flatMap(({ path }) => ['objects/', 'refs/'].map((name) => `${dirname(path)}/${name}`));
  const planned = new Set(changes.map(({ path }) => path));
  const needed = [...new Set([...holdersOf(writes), ...marks])].filter((it) => !planned.has(it));
  const modes = new Map(writes.flatMap(({ after }) => Object.entries(after.folderModes ?? {})));
  const made = (await missingAmong(cwd, needed)).map((path): FileChange => ({
    path,
    before: null,
    after: folderVersion(modes.get(path.slice(0, -1))),
  }));
  return [...changes, ...made];
}

export async function writeChanges(store: Store, changes: FileChange[]): Promise<void> {
  const { cwd } = store;
  const refuseBehindLink = async (path: string) => {
    if (await liesBehindLink(cwd, path)) throw new PhrasedError(msg`${path} lies behind a link.`);
  };
  const folders = changes.filter(isFolder).sort((a, b) => a.path.length - b.path.length);
  // A folder's mode may forbid writing, so it is loosened first and tightened last.
  for (const { path, before, after } of folders) {
    if (before?.mode === undefined) continue;
    await refuseBehindLink(path);
    const loose = before.mode | (after?.mode ?? 0o700);
    if (loose !== before.mode) await chmod(fileAt(cwd, path), loose);
  }
  // Removals come before writes, since a file may be to take the place of a folder.
  const files = changes.filter((change) => !isFolder(change));
  for (const { path, after } of files) if (!after) await rm(fileAt(cwd, path), { force: true });
  for (const { path, after } of folders.toReversed())
    if (!after) await rmdir(fileAt(cwd, path)).catch(ignoreIfInUse);

  await respellFolders(cwd, changes.filter(isWrite));
  for (const { path, after } of folders.filter(isWrite)) {
    await refuseBehindLink(path);
    await mkdir(fileAt(cwd, path), { recursive: true, mode: (after.mode ?? 0o777) | 0o700 });
  }
  const writes = files.filter(isWrite);
  const needsContent = (write: Write) => !write.after.large && !keepsContent(write);
  const contents = store.getAll(writes.filter(needsContent).map(({ after }) => after.blob));
  for (const write of writes) {
    await refuseBehindLink(write.path);
    const content = needsContent(write) ? (await contents.next()).value : undefined;
    await writeVersion(store, write, content ?? undefined);
  }
  for (const { path, after } of folders.toReversed())
    if (after?.mode !== undefined) await chmod(fileAt(cwd, path), after.mode);
}

function isWrite(change: FileChange): change is Write {
  return change.after !== null;
}

/** Someone has put something into the folder since the plan was made, or has removed it. */
function ignoreIfInUse(error: unknown): undefined {
  return /^(ENOTEMPTY|EEXIST)$/.test(codeOf(error) ?? '') ? undefined : ignoreMissing(error);
}

/**
 * Removes what writes of these files have left beside them, having been cut short since that time:
 * temporary files, or the backups of those that were written in place.
 */
export async function removeLeftovers(
  cwd: string,
  paths: string[],
  since: number,
  kind: 'temporary' | 'backup',
): Promise<void> {
  const names = new Set(paths.map((path) => [...basename(path)].slice(0, 50).join('')));
  const isLeftover = (name: string) =>
    kind === 'temporary'
      ? /^\.coppice-[\da-f]{12}\.tmp$/.test(name)
      : names.has(/^(.*)\.[\da-f]{8}\.coppice-backup$/s.exec(name)?.[1] ?? '');
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    const listing = await readdir(fileAt(cwd, folder), 'buffer').catch(() => []);
    for (const name of listing.map(decodePath).filter(isLeftover)) {
      const file = fileAt(cwd, folder, name);
      if ((await lstat(file)).ctimeMs >= since - CLOCK_SLACK_MS) await rm(file, { force: true });
    }
  }
}

/** `content` is absent for a large file, and where it stays. */
async function writeVersion(store: Store, write: Write, content: Buffer | undefined) {
  const { cwd } = store;
  const { path, before, after } = write;
  const target = fileAt(cwd, path);
  if (!before) await removeFolderTree(resolve(cwd, path));
  await mkdir(fileAt(cwd, dirname(path)), { recursive: true });
  const old = before && before.kind !== 'link' ? await lstat(target) : undefined;
  const mode = after.mode ?? (old && old.mode & 0o7777);
  const isExecutable = after.kind === 'executable';
  const withKind = (bits: number) =>
    isExecutable === Boolean(bits & 0o100)
      ? bits
      : isExecutable
        ? bits | ((bits & 0o444) >> 2)
        : bits & ~0o111;

  if (old?.isFile() && mode !== undefined && keepsContent(write))
    return chmod(target, withKind(mode));
  if (keepsContent(write)) throw new PhrasedError(msg`${path} is not a regular file.`);

  // It keeps the file's owner, hard links and extended attributes.
  const isPlain = old && after.kind !== 'link' && !before?.large && typeof target === 'string';
  if (isPlain && content && old.mode & 0o200) {
    const wanted = withKind(mode ?? old.mode) & 0o7777;
    await writeAtomically(target, content, wanted === (old.mode & 0o7777) ? undefined : wanted);
    return giveAttributes(target, after.attributes);
  }

  const temporary = fileAt(cwd, dirname(path), `.coppice-${randomBytes(6).toString('hex')}.tmp`);
  try {
    if (content && after.kind === 'link') await symlink(content, temporary);
    else {
      const file = await open(temporary, 'wx', mode === undefined ? 0o666 : 0o600);
      try {
        const usual = (await file.stat()).mode & 0o777;
        await (content ? file.writeFile(content) : store.large.copyTo(after.blob, temporary));
        await giveAttributes(temporary, {
          ...after.attributes,
          ...(old && (await attributesOf(target))),
        });
        await chmod(temporary, withKind(mode ?? usual));
        if (content) await file.sync();
      } finally {
        await file.close();
      }
    }
    await renamePatiently(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Where letter case is folded, a file would otherwise come back into a folder's new spelling. */
async function respellFolders(cwd: string, writes: Write[]): Promise<void> {
  const created = writes.filter(({ before }) => !before);
  let spelling = new Spelling(cwd);
  for (const folder of new Set(created.flatMap(({ path }) => foldersAbove(path)))) {
    const spelt = await spelling.of(folder);
    if (spelt === folder) continue;
    await renamePatiently(fileAt(cwd, spelt), fileAt(cwd, folder));
    spelling = new Spelling(cwd);
  }
}

/** Fails if it holds anything but folders. */
async function removeFolderTree(folder: string): Promise<void> {
  if (!(await infoOf(folder))?.isDirectory()) return;
  for (const name of await namesIn(folder)) await removeFolderTree(resolve(folder, name));
  await rmdir(fileAt(folder));
}
