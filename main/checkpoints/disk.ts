// Writes versions of files into the workspace. Each file changes in one step, so a crash leaves it
// either as it was or as it was to be.
import { randomBytes } from 'node:crypto';
import { chmod, lstat, mkdir, open, readdir, rm, rmdir, symlink } from 'node:fs/promises';
import { basename, dirname, isAbsolute, relative, resolve } from 'node:path';
import { ignoreMissing } from '../core/errors';
import { writeAtomically } from '../files/atomic-write';
import { attributesOf, giveAttributes } from '../files/attributes';
import { isInside, realDestination } from '../files/real-path';
import { renamePatiently } from '../files/rename';
import { foldersAbove, liesBehindLink } from '../files/tree';
import { decodePath } from '../git/paths';
import { CLOCK_SLACK_MS } from './attribution';
import { slashed } from './coverage';
import { fileAt } from './names';
import type { FileChange, FileVersion } from './records';
import { Spelling } from './spelling';
import type { Store } from './store';

type Write = FileChange & { after: FileVersion };

const HEAD_OF_REPOSITORY = /(?:^|\/)\.git\/(?:modules\/(?!.*\/(?:logs|refs)\/).*\/)?HEAD$/;

/** How a checkpoint names the file that a path really leads to. */
export async function recordedPath(cwd: string, absolute: string): Promise<string> {
  const real = await realDestination(absolute);
  return isInside(cwd, real) ? new Spelling(cwd).of(slashed(relative(cwd, real))) : real;
}

/** Folders that were made after `since` and end up empty are removed too. */
export async function writeChanges(
  store: Store,
  changes: FileChange[],
  since: number,
): Promise<void> {
  const { cwd } = store;
  // Removals come first, since a file may be to take the place of a folder.
  for (const { path } of changes.filter(({ after }) => !after)) {
    await rm(fileAt(cwd, path), { force: true });
    await removeEmptyFolders(cwd, path, since);
  }
  const writes = changes.filter((change): change is Write => change.after !== null);
  await respellFolders(cwd, writes);
  const contents = store.getAll(writes.flatMap(({ after }) => (after.large ? [] : after.blob)));
  const madeFolders = new Map<string, number>();
  for (const write of writes) {
    if (await liesBehindLink(cwd, write.path)) throw new Error(`${write.path} lies behind a link.`);
    for (const [folder, mode] of Object.entries(write.after.folderModes ?? {})) {
      if (await mkdir(fileAt(cwd, folder), { recursive: true })) madeFolders.set(folder, mode);
    }
    const content = write.after.large ? undefined : (await contents.next()).value;
    await writeVersion(store, write, content ?? undefined);
  }
  // git knows a repository by these two folders, which may have held no file.
  for (const { path } of writes.filter((each) => HEAD_OF_REPOSITORY.test(each.path))) {
    for (const name of ['objects', 'refs'])
      await mkdir(fileAt(cwd, dirname(path), name), { recursive: true });
  }
  // Last, and innermost first, since a mode may forbid writing.
  for (const [folder, mode] of [...madeFolders].reverse()) await chmod(fileAt(cwd, folder), mode);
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
    await removeEmptyFolders(cwd, `${folder}/`, since);
  }
}

/** `content` is absent for a large file. */
async function writeVersion(store: Store, write: Write, content: Buffer | undefined) {
  const { cwd } = store;
  const { path, before, after } = write;
  const target = fileAt(cwd, path);
  if (!before) await removeFolderTree(resolve(cwd, path));
  await mkdir(fileAt(cwd, dirname(path)), { recursive: true });
  const old = before && before.kind !== 'link' ? await lstat(target) : undefined;
  const mode = old ? old.mode & 0o7777 : after.mode;
  const isExecutable = after.kind === 'executable';
  const withKind = (bits: number) =>
    isExecutable === Boolean(bits & 0o100)
      ? bits
      : isExecutable
        ? bits | ((bits & 0o444) >> 2)
        : bits & ~0o111;

  // It keeps the file's owner, hard links and extended attributes.
  const isPlain = old && after.kind !== 'link' && !before?.large && typeof target === 'string';
  if (isPlain && content && old.mode & 0o200) {
    const wanted = withKind(old.mode);
    await writeAtomically(target, content, wanted === old.mode ? undefined : wanted & 0o7777);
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

async function removeEmptyFolders(cwd: string, path: string, since: number): Promise<void> {
  for (const folder of isAbsolute(path) ? [] : foldersAbove(path).reverse()) {
    if (folder === '.') return;
    const info = await lstat(fileAt(cwd, folder)).catch(ignoreMissing);
    if (info && info.birthtimeMs < since - CLOCK_SLACK_MS) return;
    if (info && (await rmdir(fileAt(cwd, folder)).catch(() => false)) === false) return;
  }
}

/** Fails if it holds anything but folders. */
async function removeFolderTree(folder: string): Promise<void> {
  if (!(await lstat(fileAt(folder)).catch(ignoreMissing))?.isDirectory()) return;
  for (const name of await readdir(fileAt(folder), 'buffer'))
    await removeFolderTree(resolve(folder, decodePath(name)));
  await rmdir(fileAt(folder));
}
