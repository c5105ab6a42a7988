// Who runs in a workspace's namespaces. A command cannot leave its mount namespace, so that tells
// exactly whose a process is, also of one that has detached itself or cleared its environment.
import { readFile, readlink } from 'node:fs/promises';
import { allProcesses } from '../../processes/sockets';
import type { Namespaces } from './namespaces';

interface Member {
  pid: number;
  parent: number;
  view: string;
}

/** On the command line of the bubblewrap that starts a command, which stays outside its view. */
export const labelArguments = (label: string) => ['--unsetenv', `COPPICE_${label}`];

/** The ids of the processes of the command with that label. */
export async function processesOf(namespaces: Namespaces, label: string): Promise<number[]> {
  const { confined, roots } = await survey(namespaces);
  const lines = await Promise.all(
    roots.map(({ parent }) => read(`${namespaces.proc}/${parent}/cmdline`)),
  );
  const root = roots.find((_, at) => lines[at]?.includes(labelArguments(label).join('\0')));
  return confined.filter(({ view }) => view === root?.view).map(({ pid }) => pid);
}

/** Ends what the commands that are over have left running. */
export async function endLeftovers(namespaces: Namespaces): Promise<void> {
  // One may start another before it is ended.
  for (let round = 0; round < 20; round++) {
    const { confined, roots } = await survey(namespaces);
    const left = confined.filter(({ view }) => !roots.some((root) => root.view === view));
    if (left.length === 0) return;
    await endProcesses(
      namespaces,
      left.map(({ pid }) => pid),
    );
  }
}

export async function endProcesses(namespaces: Namespaces, pids: number[]): Promise<void> {
  const args = ['-c', 'kill -s KILL "$@"', 'kill', ...pids.map(String)];
  // It fails if one has ended by itself.
  await namespaces.run('/bin/sh', args).catch(() => undefined);
}

/** `roots` are the first processes of the commands that still run. */
async function survey({ proc }: Namespaces): Promise<{ confined: Member[]; roots: Member[] }> {
  const pids = await allProcesses(proc);
  const views = await Promise.all(pids.map((pid) => target(`${proc}/${pid}/ns/mnt`)));
  const own = views[pids.indexOf(1)];
  const describe = async (pid: number, at: number): Promise<Member[]> => {
    const view = views[at];
    if (!view || view === own) return [];
    const parent = /^PPid:\s*(\d+)/m.exec(await read(`${proc}/${pid}/status`))?.[1];
    return parent === undefined ? [] : [{ pid, parent: Number(parent), view }];
  };
  const confined = (await Promise.all(pids.map(describe))).flat();
  const isStarter = (pid: number) => pid !== 1 && views[pids.indexOf(pid)] === own;
  return { confined, roots: confined.filter(({ parent }) => isStarter(parent)) };
}

const read = (path: string) => readFile(path, 'utf8').catch(() => '');
const target = (path: string) => readlink(path).catch(() => '');
