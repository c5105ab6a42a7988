// What the user deletes is moved to the project's folder in the home, whole, and can be put back.
import { randomUUID } from 'node:crypto';
import { cp, mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { CoppiceError } from '../../core/text/phrase';
import { KEPT_DAYS } from '../../engine/checkpoints/prune';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { codeOf, inBatches, isThere, namesIn } from '../../platform/files/entries';
import { readJson, writeJson } from '../../platform/files/json-file';
import { renamePatiently } from '../../platform/files/rename';
import { onDisk } from '../../platform/git/paths';
import type { DeletedFile } from './contract';
import { asUser, entryAt, refuseTaken, touchedBy } from './entries';
import { nameIn, within } from './paths';

const MOST_LISTED = 200;
const origin = z.object({ cwd: z.string(), path: z.string(), at: z.number() });

function trashOf({ engine, projectId }: Workspace): string {
  return join(engine.home.projectFolder(projectId), 'deleted');
}

/** Each has a folder, named by its id, which starts with its time. */
function partsOf(workspace: Workspace, id: string) {
  const folder = join(trashOf(workspace), id);
  return { folder, content: join(folder, 'content'), note: join(folder, 'origin.json') };
}

export async function moveToTrash(session: Session, given: string): Promise<DeletedFile> {
  const { workspace } = session;
  const { cwd } = workspace;
  const path = await entryAt(cwd, given);
  if (!(await isThere(path))) throw CoppiceError.notFound`${given} does not exist.`;
  const at = Date.now();
  const deleted = { id: `${at}-${randomUUID()}`, path: nameIn(cwd, within(cwd, given)), at };
  const { folder, content, note } = partsOf(workspace, deleted.id);
  await asUser(
    session,
    { action: 'deleted', paths: [path] },
    await touchedBy(cwd, path, [path]),
    async () => {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeJson(note, { cwd, path: deleted.path, at });
      await move(path, content);
    },
  );
  await dropExpired(workspace).catch(() => undefined);
  return deleted;
}

export async function listTrash(workspace: Workspace): Promise<DeletedFile[]> {
  const ids = (await namesIn(trashOf(workspace))).sort().reverse();
  return (await inBatches(ids, (id) => find(workspace, id)))
    .filter((each) => each !== undefined)
    .slice(0, MOST_LISTED);
}

export async function restore(session: Session, id: string): Promise<void> {
  const { workspace } = session;
  const deleted = await find(workspace, id);
  if (!deleted) throw CoppiceError.notFound`That is no longer among the deleted files.`;
  const { folder, content } = partsOf(workspace, id);
  const path = await entryAt(workspace.cwd, deleted.path);
  const touched = await touchedBy(workspace.cwd, content, [path]);
  await asUser(session, { action: 'restored', paths: [path] }, touched, async () => {
    await refuseTaken(workspace.cwd, path);
    await mkdir(dirname(path), { recursive: true });
    await move(content, path);
  });
  await rm(folder, { recursive: true, force: true });
}

async function find(workspace: Workspace, id: string): Promise<DeletedFile | undefined> {
  const { content, note } = partsOf(workspace, id);
  const found = await readJson(note, origin);
  const isKept = found?.cwd === workspace.cwd && (await isThere(content));
  return isKept ? { id, path: found.path, at: found.at } : undefined;
}

/** Between disks, nothing is removed before all of it has been copied. */
async function move(from: string, to: string): Promise<void> {
  try {
    return await renamePatiently(onDisk(from), onDisk(to));
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
  }
  const exactly = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
  await cp(from, to, exactly).catch(async (error: unknown) => {
    await rm(to, { recursive: true, force: true });
    throw error;
  });
  await rm(from, { recursive: true });
}

async function dropExpired(workspace: Workspace): Promise<void> {
  for (const id of await namesIn(trashOf(workspace))) {
    if (Date.now() - parseInt(id) > KEPT_DAYS * 86_400_000)
      await rm(partsOf(workspace, id).folder, { recursive: true, force: true });
  }
}
