// Making and moving files and folders for the user.
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { CoppiceError, msg, type Words } from '../../core/text/phrase';
import type { OwnEdit } from '../../engine/checkpoints/own-edits';
import type { Session } from '../../engine/session/session';
import { forgetFileList } from '../../engine/workspace/file-list';
import { codeOf, infoOf, isThere, namesIn } from '../../platform/files/entries';
import { isInside, realDestination } from '../../platform/files/real-path';
import { renamePatiently } from '../../platform/files/rename';
import { onDisk } from '../../platform/git/paths';
import { nameIn, within } from './paths';

/** Past this, what is moved is not copied for checkpoints, and undo asks whose doing it was. */
const MOST_KEPT = { entries: 500, bytes: 32 * 2 ** 20 };

const REASONS: Record<string, Words> = {
  ENOSPC: msg`the disk is full`,
  EDQUOT: msg`the disk is full`,
  EROFS: msg`it or its folder is read-only`,
  EACCES: msg`it or its folder is read-only`,
  EPERM: msg`it or its folder is read-only`,
  EBUSY: msg`another program has it locked`,
  ENOTDIR: msg`a part of its path is a file`,
  EEXIST: msg`a part of its path is a file`,
  ENAMETOOLONG: msg`its name is too long`,
};

/** Does `work` as the user's own: undo leaves it, and the agents hear of it. */
export async function asUser(
  { workspace, checkpoints }: Session,
  what: Pick<OwnEdit, 'action' | 'paths'>,
  touched: string[] | 'too_much',
  work: () => Promise<unknown>,
): Promise<void> {
  const { ownEdits, writers } = checkpoints;
  try {
    if (touched !== 'too_much') await ownEdits.record(what, touched, work);
    else await writers.during({ paths: what.paths }, () => ownEdits.record(what, [], work));
  } catch (error) {
    const reason = REASONS[codeOf(error) ?? ''];
    const name = nameIn(workspace.cwd, what.paths.at(-1) ?? '');
    throw reason ? CoppiceError.failed`Cannot change ${name}: ${reason}.` : error;
  } finally {
    if (what.action !== 'edited') forgetFileList(workspace);
    workspace.changes.poke();
  }
}

/** The entry itself, also if it is a link. Neither the folder nor git's own data is one to change. */
export async function entryAt(cwd: string, given: string): Promise<string> {
  const path = within(cwd, given);
  if (path === cwd || /(^|\/)\.git(\/|$)/i.test(nameIn(cwd, path)))
    throw CoppiceError.usage`${given} cannot be changed here.`;
  return join(await realDestination(dirname(path)), basename(path));
}

export async function refuseTaken(cwd: string, path: string): Promise<void> {
  if (await infoOf(path).catch(() => undefined))
    throw CoppiceError.usage`${nameIn(cwd, path)} already exists.`;
}

/** What changes at each of `places` if the entry that is at `source` comes or goes there. */
export async function touchedBy(cwd: string, source: string, places: string[]) {
  const inner: string[] = [];
  const waiting = [''];
  let bytes = 0;
  for (const name of waiting) {
    const info = await infoOf(source, name).catch(() => undefined);
    const names = info?.isDirectory() ? await namesIn(join(source, name)).catch(() => []) : [];
    bytes += info?.size ?? 0;
    if (waiting.length + names.length > MOST_KEPT.entries || bytes > MOST_KEPT.bytes)
      return 'too_much';
    inner.push(info?.isDirectory() ? `${name}/` : name);
    waiting.push(...names.map((each) => `${name}/${each}`));
  }
  return places.flatMap((place) => inner.map((rest) => nameIn(cwd, place) + rest));
}

export async function create(session: Session, given: string, kind: 'file' | 'folder') {
  const { cwd } = session.workspace;
  const path = await entryAt(cwd, given);
  await refuseTaken(cwd, path);
  const touched = [nameIn(cwd, path) + (kind === 'folder' ? '/' : '')];
  await asUser(session, { action: 'created', paths: [path] }, touched, async () => {
    await mkdir(kind === 'folder' ? path : dirname(path), { recursive: true });
    if (kind === 'file') await writeFile(path, '', { flag: 'wx' });
  });
}

export async function rename(session: Session, given: string, wanted: string): Promise<void> {
  const { cwd } = session.workspace;
  const [from, to] = await Promise.all([entryAt(cwd, given), entryAt(cwd, wanted)]);
  if (!(await isThere(from))) throw CoppiceError.notFound`${given} does not exist.`;
  if (from === to) return;
  if (isInside(from, to)) throw CoppiceError.usage`${given} cannot be moved into itself.`;
  // Where letter case is folded, the new spelling leads to the same entry.
  const isRespelt =
    from.toLowerCase() === to.toLowerCase() && !(await namesIn(dirname(to))).includes(basename(to));
  const touched = await touchedBy(cwd, from, [from, to]);
  await asUser(session, { action: 'renamed', paths: [from, to] }, touched, async () => {
    if (!isRespelt) await refuseTaken(cwd, to);
    await mkdir(dirname(to), { recursive: true });
    await renamePatiently(onDisk(from), onDisk(to));
  });
}
