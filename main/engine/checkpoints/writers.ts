// Who else is at work in a project's folders, in this process or another. Each writer has a file,
// whose first line says who it is. Whoever comes while it is there adds a line about themselves.
import { randomUUID } from 'node:crypto';
import { appendFile, constants, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseObject } from '../../core/json';
import { ignoreMissing } from '../../platform/files/entries';
import { isLocked, tryLock } from '../../platform/files/lock';

export interface Writer {
  /** The session in whose turn it writes. A person has none. */
  sessionId?: string;
  /** Absolute. A folder is meant with all that it holds. */
  paths: string[];
}

export interface Presence {
  /** Returns the writers that were at work at any time since it entered. Never fails. */
  leave(): Promise<Writer[] | undefined>;
}

const ENDING = '.jsonl';

export class Writers {
  constructor(private readonly folder: string) {}

  async enter(writer: Writer): Promise<Presence> {
    const own = join(this.folder, randomUUID() + ENDING);
    const line = `${JSON.stringify(writer)}\n`;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const unlock = await tryLock(own);
    const met: Writer[] = [];
    const leave = async () => {
      const told = await writersIn(own).catch(() => undefined);
      await Promise.allSettled([remove(own), unlock?.()]);
      return told && [...met, ...told.slice(1)];
    };
    try {
      // Of two that come at once, at least one finds the other, and tells both.
      await writeFile(own, line);
      for (const name of await readdir(this.folder)) {
        const other = join(this.folder, name);
        if (other !== own && name.endsWith(ENDING)) met.push(...(await meet(other, line)));
      }
    } catch (error) {
      await leave();
      throw error;
    }
    return { leave };
  }

  async during<Result>(writer: Writer, work: () => Promise<Result>): Promise<Result> {
    const presence = await this.enter(writer);
    return work().finally(() => presence.leave());
  }
}

async function meet(file: string, line: string): Promise<Writer[]> {
  if (!(await isLocked(file))) return remove(file).then(() => []);
  const [writer] = (await writersIn(file).catch(ignoreMissing)) ?? [];
  // A writer that has not said who it is has yet to look for others.
  if (!writer) return [];
  const flag = constants.O_WRONLY | constants.O_APPEND;
  await appendFile(file, line, { flag }).catch(ignoreMissing);
  return [writer];
}

async function writersIn(file: string): Promise<Writer[]> {
  const lines = (await readFile(file, 'utf8')).split('\n');
  return lines.flatMap((line) => (parseObject(line) as Writer | undefined) ?? []);
}

/** macOS keeps the lock in a file beside it. */
async function remove(file: string): Promise<void> {
  await Promise.all([file, `${file}.lock`].map((path) => rm(path, { force: true })));
}
