// Which programs listen on this machine, and who started them.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { inBatches } from '../files/entries';
import { allProcesses, listenersSeenBy, socketsHeldBy } from './sockets';

export interface HeldPort {
  /** An address at which it answers. */
  host: string;
  port: number;
  /** The process that holds it and its ancestors, short of Coppice. Empty for another user's. */
  line: Forebear[];
}

interface Forebear {
  pid: number;
  /** Whether its environment has `NAME=value`. */
  has(assignment: string): boolean;
}

type Described = Forebear & { parent: number };

const DEEPEST_LINE = 64;

let known: { listeners: string; ports: Promise<HeldPort[]> } | undefined;

/** The TCP listeners, or `undefined` where the system does not tell. */
export async function heldPorts(): Promise<HeldPort[] | undefined> {
  if (process.platform === 'win32') return undefined;
  const { listeners, describe } = await (process.platform === 'linux' ? fromProc() : fromLsof());
  // Looking through all processes takes long, and is needed only when a listener has come or gone.
  if (known?.listeners !== listeners) known = { listeners, ports: describe() };
  return known.ports;
}

async function fromProc() {
  const listeners = await listenersSeenBy('/proc/self');
  async function describe() {
    const holders = new Map<string, number>();
    await inBatches(await allProcesses().catch(() => []), async (pid) => {
      for (const inode of await socketsHeldBy(`/proc/${pid}`)) holders.set(inode, pid);
    });
    // A process that Coppice has just started holds its sockets too, for a moment.
    for (const inode of await socketsHeldBy('/proc/self')) holders.delete(inode);
    return inBatches(listeners, async ({ host, port, inode }) => ({
      host,
      port,
      line: await lineOf(holders.get(inode), inProc),
    }));
  }
  return { listeners: listeners.map(({ inode }) => inode).join(), describe };
}

async function inProc(pid: number): Promise<Described> {
  const read = (name: string) => readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
  const [stat, variables] = await Promise.all([read('stat'), read('environ')]);
  const [, parent] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { pid, parent: Number(parent), has: (each) => `\0${variables}`.includes(`\0${each}\0`) };
}

async function fromLsof() {
  const listeners = await outputOf('/usr/sbin/lsof', ['-nP', '-iTCP', '-sTCP:LISTEN', '-Fptn']);
  const describe = async () =>
    portsInListings(listeners, await outputOf('/bin/ps', ['-axEww', '-o', 'pid=,ppid=,command=']));
  return { listeners, describe };
}

/** From what `lsof -Fptn` and `ps -E` have printed. */
export async function portsInListings(lsof: string, ps: string): Promise<HeldPort[]> {
  const processes = new Map<number, Described>();
  for (const [, pid, parent, rest = ''] of ps.matchAll(/^ *(\d+) +(\d+)( .*)$/gm)) {
    const has = (assignment: string) => `${rest} `.includes(` ${assignment} `);
    processes.set(Number(pid), { pid: Number(pid), parent: Number(parent), has });
  }
  const ports: HeldPort[] = [];
  const fields: Record<string, string> = {};
  for (const [, name = '', value = ''] of lsof.matchAll(/^([ptn])(.*)$/gm)) {
    fields[name] = value;
    const [, address, port] = (name === 'n' && /^\[?(.*?)\]?:(\d+)$/.exec(value)) || [];
    if (!address) continue;
    const host = address === '*' ? (fields.t === 'IPv6' ? '::1' : '127.0.0.1') : address;
    const line = await lineOf(Number(fields.p), (pid) => processes.get(pid));
    ports.push({ host, port: Number(port), line });
  }
  return ports;
}

async function lineOf(
  first: number | undefined,
  describe: (pid: number) => Promise<Described> | Described | undefined,
): Promise<Forebear[]> {
  const line: Described[] = [];
  for (let pid = first; pid && pid !== process.pid && line.length < DEEPEST_LINE;) {
    const found = await describe(pid);
    if (found) line.push(found);
    pid = found?.parent;
  }
  return line;
}

/** lsof fails where nothing listens. */
function outputOf(program: string, args: string[]): Promise<string> {
  return new Promise((resolve) =>
    execFile(program, args, { maxBuffer: 2 ** 28 }, (_error, stdout) => resolve(stdout)),
  );
}
