import type { Socket } from 'node:net';
import pLimit from 'p-limit';
import type { SandboxFolder } from '../sandbox-folder';
import type { Namespaces } from './namespaces';
import { toLocalPort, wayOut, type Passage } from './passages';

export const PROXY_PORT = 3128;

/** The ports inside that lead out: the proxy's, and those of the user's that have been opened. */
export class WaysOut {
  readonly #ways = new Map<number, Passage>();
  readonly #inTurn = pLimit(1);
  #generation = 0;

  constructor(
    private readonly namespaces: Namespaces,
    private readonly folder: SandboxFolder,
    private readonly toProxy: (socket: Socket) => void,
  ) {}

  /** Opens these and closes the rest. */
  set(localPorts: number[]): Promise<void> {
    return this.#inTurn(() => this.#set(new Set([PROXY_PORT, ...localPorts])));
  }

  async #set(ports: Set<number>): Promise<void> {
    const hasSockets = this.#generation === this.folder.generation;
    this.#generation = this.folder.generation;
    for (const [port, way] of this.#ways) {
      if (hasSockets && way.isOpen && ports.has(port)) continue;
      this.#ways.delete(port);
      await way.close();
    }
    for (const port of [...ports].filter((each) => !this.#ways.has(each))) {
      const accept = port === PROXY_PORT ? this.toProxy : toLocalPort(port);
      try {
        this.#ways.set(port, await wayOut(this.namespaces, this.folder, port, accept));
      } catch (error) {
        // A job of the workspace's own listens there, and commands reach that instead.
        if (!/Address already in use/.test(String(error))) throw error;
      }
    }
  }
}
