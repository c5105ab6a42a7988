import { stat } from 'node:fs/promises';
import { describeSession, logPath, sessionIds } from '../../engine/log/listing';
import type { Located } from './saved';

export interface Log {
  id: string;
  projectId: string;
  path: string;
  writtenAt: number;
}

/** Some file systems keep times no finer. */
const COARSEST_TIME_MS = 2000;
const FILES_AT_ONCE = 4;

export async function logsIn(folder: string, projectId: string): Promise<Log[]> {
  const look = async (id: string) => {
    const path = logPath(folder, id);
    const info = await stat(path).catch(() => undefined);
    return info ? [{ id, projectId, path, writtenAt: info.mtimeMs }] : [];
  };
  return (await Promise.all((await sessionIds(folder)).map(look))).flat();
}

/**
 * Reads no more logs than it must: none has a message that is newer than its file. `isWanted` is
 * asked as late as possible.
 */
export async function* newestFirst(logs: Log[], isWanted: (id: string) => boolean) {
  const unread = logs.toSorted((a, b) => a.writtenAt - b.writtenAt);
  const read: Located[] = [];
  while (unread.length > 0) {
    const batch: Log[] = [];
    for (let log; batch.length < FILES_AT_ONCE && (log = unread.pop());)
      if (isWanted(log.id)) batch.push(log);
    const describe = async ({ path, projectId }: Log) => {
      const saved = await describeSession(path);
      if (saved) read.push({ ...saved, projectId });
    };
    await Promise.all(batch.map(describe));
    const newestUnread = (unread.at(-1)?.writtenAt ?? -Infinity) + COARSEST_TIME_MS;
    read.sort((a, b) => b.updatedAt - a.updatedAt);
    const sureCount = read.findLastIndex(({ updatedAt }) => updatedAt >= newestUnread) + 1;
    for (const saved of read.splice(0, sureCount)) if (isWanted(saved.id)) yield saved;
  }
}
