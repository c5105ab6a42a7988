import { listenersSeenBy, socketsHeldBy, type Listener } from '../../processes/sockets';
import type { Forward } from '../enclosure';
import type { SandboxFolder } from '../sandbox-folder';
import type { Namespaces } from './namespaces';
import { wayIn, type Passage } from './passages';
import type { View } from './view';

type Way = Passage & Forward & { host: string; seenAt: number };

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
    private readonly view: View,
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
    const listeners = await listenersSeenBy(`${namespaces.proc}/1`);
    if (listeners.some(({ inode }) => !this.#isOwn.has(inode))) {
      const pids = await this.view.processes();
      const held = new Set(
        (await Promise.all(pids.map((pid) => socketsHeldBy(`${namespaces.proc}/${pid}`)))).flat(),
      );
      this.#isOwn = new Map(listeners.map(({ inode }) => [inode, held.has(inode)]));
    }
    return listeners.filter(({ inode }) => this.#isOwn.get(inode));
  }
}
