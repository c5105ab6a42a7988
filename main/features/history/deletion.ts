import { lstat, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { msg, wordsOf, type Words } from '../../core/text/phrase';
import type { EngineApi } from '../../engine/api/feature';
import { describeSession, listSessions } from '../../engine/log/listing';
import { Records } from '../../engine/workspace/worktree-records';
import { ignoreMissing, isThere } from '../../platform/files/entries';
import { isLocked } from '../../platform/files/lock';
import { isInside } from '../../platform/files/real-path';
import { Git } from '../../platform/git/git';
import { Worktrees, wouldLose } from '../worktrees';
import type { Deletion, Pruning } from './contract';
import { expired, hasLimit } from './retention';
import type { Located } from './saved';

export async function deletionOf(engine: EngineApi, saved: Located): Promise<Deletion> {
  const { id, title, path } = saved;
  const [log, beside, obstacle, worktree] = await Promise.all([
    bytesIn(path),
    bytesIn(join(dirname(path), id)),
    obstacleTo(engine, saved),
    worktreeOf(engine, saved),
  ]);
  return { title, bytes: log + beside, obstacle, worktree };
}

export async function prune(engine: EngineApi, folder: string, dryRun: boolean): Promise<Pruning> {
  const { home, projects, sessions } = engine;
  const project = await projects.identify(folder);
  const workspace = await sessions.workspace(project.id, project.folder);
  const limits = (await workspace.reloadConfiguration()).settings.history ?? {};
  const pruning: Pruning = { hasLimit: hasLimit(limits), deleted: [], kept: [] };
  if (!pruning.hasLimit) return pruning;

  const all = await listSessions(home.sessionsFolder(project.id));
  for (const each of expired(all, limits, Date.now())) {
    const { id, title } = each;
    try {
      const reason = await reasonToKeep(engine, { ...each, projectId: project.id });
      if (reason) pruning.kept.push({ id, title, reason });
      else if (!dryRun) await sessions.delete(id);
      if (!reason) pruning.deleted.push({ id, title });
    } catch (error) {
      pruning.kept.push({ id, title, reason: wordsOf(error) });
    }
  }
  return pruning;
}

async function reasonToKeep(engine: EngineApi, saved: Located): Promise<Words | undefined> {
  const worktree = await worktreeOf(engine, saved);
  if (worktree?.holdsWork) return msg`Its worktree ${worktree.name} holds work.`;
  const obstacle = await obstacleTo(engine, saved);
  if (obstacle) return obstacle;
  const now = await describeSession(saved.path);
  if (now?.archived) return msg`It has just been archived.`;
  if (now && now.updatedAt !== saved.updatedAt) return msg`It has just been used.`;
  return engine.sessions.loaded.get(saved.id)?.isUnused === false ? msg`It is open.` : undefined;
}

async function obstacleTo({ sessions }: EngineApi, { id, path }: Located): Promise<Words | null> {
  const loaded = sessions.loaded.get(id);
  if (loaded?.isAtWork) return msg`Its agent is working. Stop it first.`;
  const isElsewhere = !loaded?.journal.log.isHeld && (await isLocked(path));
  return isElsewhere ? msg`It is running in another Coppice process. Stop it there first.` : null;
}

async function worktreeOf(
  { home, environment }: EngineApi,
  { projectId, cwd }: Located,
): Promise<Deletion['worktree']> {
  const records = await Records.of(home, projectId).list();
  const record = records.find(({ path }) => cwd !== '' && isInside(path, cwd));
  if (record) {
    const worktrees = new Worktrees(new Git(record.project, environment), home, projectId);
    return { name: record.name, holdsWork: (await wouldLose(worktrees, record)).length > 0 };
  }
  // Without a record that can be read, nothing shows that the work in it has landed.
  const [, within] = cwd.replaceAll('\\', '/').split(`/worktrees/${projectId}/`);
  const name = within?.split('/')[0];
  return name && (await isThere(cwd)) ? { name, holdsWork: true } : null;
}

async function bytesIn(path: string): Promise<number> {
  const info = await lstat(path).catch(ignoreMissing);
  if (!info?.isDirectory()) return info?.size ?? 0;
  let bytes = 0;
  for (const name of await readdir(path)) bytes += await bytesIn(join(path, name));
  return bytes;
}
