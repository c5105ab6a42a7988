import { once } from 'node:events';
import { connect } from 'node:net';
import { succeeds } from '../../platform/files/entries';
import { listenersSeenBy, socketsOfSession } from '../../platform/processes/sockets';

const PRINTED =
  /https?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d{2,5}[\w/-]*(?=[\s,)]|\.\s)/g;
const MOST_PRINTED = 20;
const LONGEST_ADDRESS = 200;

/** Works out where a dev server listens, since not every one takes the port that it is offered. */
export class ServerAddress {
  readonly #printed = new Set<string>();
  #tail = '';
  #listeners = '';
  #ownPorts: number[] = [];

  constructor(
    private readonly shellPid: number,
    private readonly offered: number,
  ) {}

  addOutput(text: string): void {
    for (const address of addressesIn(this.#tail + text))
      if (this.#printed.size < MOST_PRINTED) this.#printed.add(address);
    this.#tail = (this.#tail + text).slice(-LONGEST_ADDRESS);
  }

  /** A server also prints the addresses of others. Where its sockets cannot be seen, its word counts. */
  async find(): Promise<string | undefined> {
    const own = await this.#portsHeld();
    const printed = [...this.#printed];
    if (own.length > 0) {
      const port = own.includes(this.offered) ? this.offered : Math.min(...own);
      return printed.find((each) => own.includes(portOf(each))) ?? `http://localhost:${port}`;
    }
    if (printed.length > 0) return printed[0];
    return (await answers(this.offered)) ? `http://localhost:${this.offered}` : undefined;
  }

  /** Whether more than its own word says that the port is the server's. */
  owns(port: number): boolean {
    return port === this.offered || this.#ownPorts.includes(port);
  }

  async #portsHeld(): Promise<number[]> {
    const listeners = await listenersSeenBy('/proc/self');
    const now = listeners.map(({ inode }) => inode).join();
    if (now !== this.#listeners) {
      const held = await socketsOfSession(this.shellPid);
      this.#ownPorts = listeners.filter(({ inode }) => held.has(inode)).map(({ port }) => port);
      this.#listeners = now;
    }
    return this.#ownPorts;
  }
}

/** The local web addresses that a program has printed. */
export function addressesIn(output: string): string[] {
  return [...output.matchAll(PRINTED)]
    .map(([address]) => address.replace(/0\.0\.0\.0|\[::\]/, 'localhost'))
    .filter((address) => URL.canParse(address));
}

export function portOf(address: string): number {
  return Number(new URL(address).port);
}

function answers(port: number): Promise<boolean> {
  const socket = connect(port, 'localhost');
  return succeeds(once(socket, 'connect')).finally(() => socket.destroy());
}
