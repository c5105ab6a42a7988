// How far the agent has read a file: the file tools note it, and the guard of writes asks.
import type { SessionHandle } from '../session-handle';
import type { FileAccess } from '../tools';

export async function unreadKey(path: string, files: FileAccess): Promise<string> {
  return `files.unread:${await files.realPath(path)}`;
}

/** `undefined` unless only a part of the file was read. */
export async function firstUnreadLine(path: string, files: FileAccess, session: SessionHandle) {
  const line = session.getState(await unreadKey(path, files));
  return typeof line === 'number' ? line : undefined;
}
