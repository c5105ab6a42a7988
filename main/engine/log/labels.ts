// What the user has said about a session. It lies beside the log and not in it, since it belongs to
// no branch, and may change while another process is writing the log.
import { readFile } from 'node:fs/promises';
import { parseObject, type JsonObject } from '../../core/json';
import { writeJson } from '../../platform/files/json-file';
import { withLock } from '../../platform/files/lock';

export interface Label {
  /** Takes the place of the title in the log. */
  title?: string;
  archived?: boolean;
  /** What its card showed when it was taken off the board. */
  dismissed?: string;
}

const EXTENSION = '.label.json';

export function labelPath(logPath: string): string {
  return logPath.replace(/\.jsonl$/, EXTENSION);
}

export function labelledIdOf(fileName: string): string | undefined {
  return fileName.endsWith(EXTENSION) ? fileName.slice(0, -EXTENSION.length) : undefined;
}

/** A label that cannot be read must not hide its session. */
export async function readLabel(logPath: string): Promise<Label> {
  const { title, archived, dismissed } = await read(labelPath(logPath));
  return {
    title: typeof title === 'string' && title.trim() ? title : undefined,
    archived: archived === true,
    dismissed: typeof dismissed === 'string' ? dismissed : undefined,
  };
}

/** Keeps the fields that a later release may have added. */
export function changeLabel(logPath: string, change: Label): Promise<void> {
  const path = labelPath(logPath);
  return withLock(path, async () => {
    const label = { version: 1, ...(await read(path)), ...change };
    await writeJson(path, label, 0o600);
  });
}

async function read(path: string): Promise<JsonObject> {
  const text = await readFile(path, 'utf8').catch(() => '');
  return parseObject(text.replace(/^\ufeff/, '')) ?? {};
}
