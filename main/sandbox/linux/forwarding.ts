import { readFile } from 'node:fs/promises';
import type { Forward } from '../enclosure';
import type { SandboxFolder } from '../sandbox-folder';
import type { Namespaces } from './namespaces';
import { wayIn, type Passage } from './passages';
import { processesOf, socketsOf } from './processes';

interface Listener {
  host: string;
  port: number;
  inode: string;
}

type Way = Passage & Forward & { host: string; seenAt: number };

// Slot, address:port, peer, the state LISTEN, five more columns, inode.
const LISTENING = /^ *\d+: (\w+):(\w+) \S+ 0A(?: +\S+){5} +(\d+)/gm;
/** A server that restarts keeps its address. */
const GRACE_MS = 3000;
const MOST_FORWARDS = 20;

/** Keeps the servers of one command reachable from the user's loopback. */
export class Forwarding {
  readonly #ways = new Map<number, Way>();
  /** Whether the command holds it, by the inode of each listening socket. */
  #isOwn = new Map<string, boolean>();
  #told = '[]';

  constructor(
    private readonly namespaces: Namespaces,
    private readonly folder: SandboxFolder,
    private readonly label: string,
    private readonly onChange: (forwards: Forward[]) => void,
  ) {}

  async update(): Promise<void> {
    const listeners = await this.#ownListeners();
    for (const [port, way] of this.#ways) {
      const onPort = listeners.filter((each) => each.port === port);
      const isServed = onPort.some(({ host }) => host === way.host);
      if (isServed) way.seenAt = Date.now();
      const isStale = !isServed && (onPort.length > 0 || Date.now() - way.seenAt > GRACE_MS);
      if (way.isOpen && !isStale) continue;
      this.#ways.delete(port);
      await way.close();
    }
    for (const { host, port } of listeners) {
      if (this.#ways.has(port) || this.#ways.size >= MOST_FORWARDS) continue;
      const way = await wayIn(this.namespaces, this.folder, { host, port });
      this.#ways.set(port, Object.assign(way, { host, port, seenAt: Date.now() }));
    }
    const forwards = [...this.#ways.values()].map(({ port, outerPort }) => ({ port, outerPort }));
    if (JSON.stringify(forwards) === this.#told) return;
    this.#told = JSON.stringify(forwards);
    this.onChange(forwards);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#ways.values()].map((way) => way.close()));
  }

  async #ownListeners(): Promise<Listener[]> {
    const { namespaces } = this;
    const tables = await Promise.all(
      ['tcp', 'tcp6'].map((name) =>
        readFile(`${namespaces.proc}/1/net/${name}`, 'utf8').catch(() => ''),
      ),
    );
    const listeners = listenersIn(tables.join('\n'));
    if (listeners.some(({ inode }) => !this.#isOwn.has(inode))) {
      const held = await socketsOf(namespaces, await processesOf(namespaces, this.label));
      this.#isOwn = new Map(listeners.map(({ inode }) => [inode, held.has(inode)]));
    }
    return listeners.filter(({ inode }) => this.#isOwn.get(inode));
  }
}

/** Reads the kernel's table of TCP sockets. `host` is an address at which the socket answers. */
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
