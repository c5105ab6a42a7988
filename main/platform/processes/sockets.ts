// What Linux's /proc says about processes and their sockets. Elsewhere no listener is found.
import { readdir, readFile, readlink } from 'node:fs/promises';
import { inBatches } from '../files/entries';

export interface Listener {
  /** An address at which it answers. */
  host: string;
  port: number;
  inode: string;
}

// Slot, address:port, peer, the state LISTEN, five more columns, inode.
const LISTENING = /^ *\d+: (\w+):(\w+) \S+ 0A(?: +\S+){5} +(\d+)/gm;

/** The TCP listeners in the network of a process, given its folder in /proc. */
export async function listenersSeenBy(process: string): Promise<Listener[]> {
  const tables = ['tcp', 'tcp6'].map((name) =>
    readFile(`${process}/net/${name}`, 'utf8').catch(() => ''),
  );
  return listenersIn((await Promise.all(tables)).join('\n'));
}

export function listenersIn(table: string): Listener[] {
  return [...table.matchAll(LISTENING)].map(([, address = '', port = '', inode = '']) => {
    const bytes = Buffer.from(address, 'hex').swap32();
    const isIPv4 = bytes.length === 4 || bytes.readUInt16BE(10) === 0xffff;
    const ipv4 = bytes
      .subarray(-4)
      .join('.')
      .replace(/^0\.0\.0\.0$/, '127.0.0.1');
    return { host: isIPv4 ? ipv4 : '::1', port: Number.parseInt(port, 16), inode };
  });
}

/** The inodes of the sockets that a process holds, given its folder in /proc. */
export async function socketsHeldBy(process: string): Promise<string[]> {
  const descriptors = await readdir(`${process}/fd`).catch(() => []);
  const targets = await Promise.all(
    descriptors.map((each) => readlink(`${process}/fd/${each}`).catch(() => '')),
  );
  return targets.flatMap((each) => /^socket:\[(\d+)\]$/.exec(each)?.[1] ?? []);
}

/** A sandbox's /proc goes when the sandbox ends. A failure to list the machine's is an error. */
export async function allProcesses(sandboxProc?: string): Promise<number[]> {
  const names = await (sandboxProc ? readdir(sandboxProc).catch(() => []) : readdir('/proc'));
  return names.map(Number).filter(Number.isInteger);
}

/** The sockets of the processes in the session of a terminal's shell. */
export async function socketsOfSession(leader: number): Promise<Set<string>> {
  const held = new Set<string>();
  await inBatches(process.platform === 'linux' ? await allProcesses() : [], async (pid) => {
    const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
    const [, , , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (Number(session) === leader)
      for (const inode of await socketsHeldBy(`/proc/${pid}`)) held.add(inode);
  });
  return held;
}
