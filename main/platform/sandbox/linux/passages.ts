// The ways between a workspace's network and the user's. Each is a socat inside and a server of
// Coppice's outside, joined by a Unix socket that commands cannot see.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import pLimit from 'p-limit';
import { msg, PhrasedError } from '../../../core/text/phrase';
import { codeOf } from '../../files/entries';
import { boundPort, splice } from '../../network/loopback';
import type { SandboxFolder } from '../sandbox-folder';
import type { Namespaces } from './namespaces';

export const PROXY_PORT = 3128;

export interface Passage {
  /** A command can end the socat, as it can any process in its workspace. */
  readonly isOpen: boolean;
  close(): Promise<void>;
}

const NEIGHBOURS_TRIED = 20;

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

/** Hands each connection to `port` inside to `accept`. */
async function wayOut(
  namespaces: Namespaces,
  folder: SandboxFolder,
  port: number,
  accept: (socket: Socket) => void,
): Promise<Passage> {
  const path = socketIn(folder);
  const server = serving(accept);
  await once(server.listen(path), 'listening');
  const from = `TCP4-LISTEN:${port},bind=127.0.0.1,reuseaddr,nodelay`;
  return passage(namespaces, [from, `UNIX-CONNECT:${escaped(path)}`], [server]);
}

/** Offers a server inside on the user's loopback, under its own port or a free one. */
export async function wayIn(
  namespaces: Namespaces,
  folder: SandboxFolder,
  { host, port }: { host: string; port: number },
): Promise<Passage & { outerPort: number }> {
  const path = socketIn(folder);
  const accept = (socket: Socket) => splice(socket, connect({ path, allowHalfOpen: true }));
  const neighbours = Array.from({ length: NEIGHBOURS_TRIED }, (_, step) => port + step);
  for (const wanted of [...neighbours.filter((each) => each < 65_536), 0, 0, 0]) {
    const servers = await onLoopback(wanted, accept);
    if (!servers) continue;
    const to = `${host.includes(':') ? `TCP6:[${host}]` : `TCP4:${host}`}:${port},nodelay`;
    const opened = await passage(namespaces, [`UNIX-LISTEN:${escaped(path)}`, to], servers);
    return Object.assign(opened, { outerPort: boundPort(servers[0]) });
  }
  throw new PhrasedError(msg`No port is free on this machine.`);
}

function toLocalPort(port: number): (socket: Socket) => void {
  return (socket) =>
    splice(socket, connect({ host: 'localhost', port, allowHalfOpen: true, noDelay: true }));
}

/** On both addresses, since `localhost` would otherwise lead some clients to another's server. */
async function onLoopback(port: number, accept: (socket: Socket) => void) {
  const [first, second] = [serving(accept), serving(accept)];
  try {
    await once(first.listen(port, '127.0.0.1'), 'listening');
    await once(second.listen(boundPort(first), '::1'), 'listening');
    return [first, second] as const;
  } catch (error) {
    const lacksIPv6 = first.listening && codeOf(error) !== 'EADDRINUSE';
    if (lacksIPv6) return [first] as const;
    first.close();
    return undefined;
  }
}

async function passage(
  namespaces: Namespaces,
  addresses: [from: string, to: string],
  servers: readonly Server[],
): Promise<Passage> {
  const shut = () => servers.forEach((server) => server.close());
  const relay = await namespaces.relay(...addresses).catch((error: unknown) => {
    shut();
    throw error;
  });
  const opened = { isOpen: true, close: () => relay.stop() };
  void relay.ended.then(() => {
    opened.isOpen = false;
    shut();
  });
  return opened;
}

function serving(accept: (socket: Socket) => void): Server {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
    accept(socket.on('error', () => socket.destroy())),
  );
  // Running out of descriptors must not end Coppice.
  return server.on('error', () => undefined);
}

const socketIn = (folder: SandboxFolder) => folder.privateFile(randomBytes(3).toString('hex'));
/** socat gives meaning to many characters of an address. */
const escaped = (path: string) => path.replace(/[^\w/.-]/gu, '\\$&');
