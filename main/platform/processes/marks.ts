// Everything that Coppice starts in a worktree carries its path, so that it can be found later.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { pause } from '../../core/timing';
import type { Environment } from '../config/home';
import { inBatches } from '../files/entries';
import { allProcesses } from './sockets';
import { sendSignal } from './trees';

const GRACE_MS = 500;
// What a person starts in a terminal, such as an editor, may hold work from elsewhere.
const BY_HAND = 'COPPICE_INTERACTIVE=1';

export function variablesOf({ path, port }: { path: string; port: number }): Environment {
  // Coppice itself may have been started by hand in one of its own terminals.
  return { COPPICE_WORKTREE: path, COPPICE_PORT: String(port), COPPICE_INTERACTIVE: '0' };
}

/** For a program that must outlive any worktree, also the one that Coppice was started in. */
export const UNMARKED = { COPPICE_WORKTREE: undefined, COPPICE_PORT: undefined };

/** Names the folder whose command or job has started a process, and so whose servers it holds. */
export const COMMAND_MARK = 'COPPICE_COMMAND_FOLDER';

/** Has no space, at which macOS's list of variables would make "shop copy" pass for "shop". */
export const markOf = (folder: string) => encodeURI(folder.toWellFormed());

/** Ends those processes, whichever Coppice started them. */
export function endProcessesOf(path: string): Promise<void> {
  return endMarked(`COPPICE_WORKTREE=${path}`);
}

/** `mark` is `NAME=value`. Windows does not show a process's variables. */
export async function endMarked(mark: string): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    const found = await marked(mark);
    // This may be running in one of that worktree's own terminals.
    const others = found.filter((pid) => pid !== process.pid && pid !== process.ppid);
    if (others.length === 0) return;
    for (const pid of others) sendSignal(pid, signal);
    await pause(GRACE_MS);
  }
}

async function marked(mark: string): Promise<number[]> {
  if (process.platform === 'win32') return [];
  if (process.platform !== 'linux') {
    const list = ['-axEww', '-o', 'pid=,command='];
    const { stdout } = await promisify(execFile)('/bin/ps', list, { maxBuffer: 2 ** 28 });
    return stdout
      .split('\n')
      .filter((line) => `${line} `.includes(` ${mark} `) && !line.includes(BY_HAND))
      .map((line) => Number.parseInt(line, 10));
  }
  const found = await inBatches(await allProcesses(), async (pid) => {
    const variables = await readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '');
    return variables.split('\0').includes(mark) && !variables.includes(BY_HAND) ? [pid] : [];
  });
  return found.flat();
}
