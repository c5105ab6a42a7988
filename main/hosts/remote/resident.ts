import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import type { Engine } from '../../compose';
import { parseObject } from '../../core/json';
import { Channel } from '../../features/remote/channel';
import {
  knock,
  linkMessage,
  OWN_RELEASE,
  type ResidentMessage,
} from '../../features/remote/protocol';
import type { Home } from '../../platform/config/home';
import { writeJson } from '../../platform/files/json-file';
import { tryLock, type Unlock } from '../../platform/files/lock';
import { isSecret, newSecret } from '../../platform/secrets/access-tokens';
import { knownKeys } from '../../platform/secrets/known-keys';
import { Link } from './link';
import { recordFile, type ResidentRecord } from './record';

const MOST_CONNECTIONS = 100;
const MOST_REMEMBERED_LINKS = 1000;
const KNOCK_PATIENCE_MS = 10_000;
/** Never given back, so a free lock shows that its process has ended, with every log closed. */
const heldLocks: Unlock[] = [];

/** The one engine of a home that other machines attach to, through `coppice remote attach`. */
export class Resident {
  readonly #dismissed: Promise<void>;
  readonly #server = createServer({ noDelay: true }, (socket) => this.#receive(socket));
  readonly #secrets = { token: newSecret(), proof: newSecret() };
  readonly #channels = new Set<Channel>();
  readonly #admitted = new WeakSet<Channel>();
  readonly #links = new Map<string, Link>();
  #onDismissed = () => {};

  private constructor(
    private readonly engine: Engine,
    private readonly file: string,
  ) {
    this.#dismissed = new Promise((resolve) => (this.#onDismissed = resolve));
    this.#server.maxConnections = MOST_CONNECTIONS;
    knownKeys.learn('COPPICE_REMOTE_TOKEN', this.#secrets.token);
  }

  /** False if another process is the resident. */
  static async claim(home: Home): Promise<boolean> {
    await home.create();
    const unlock = await tryLock(recordFile(home));
    if (unlock) heldLocks.push(unlock);
    return unlock !== undefined;
  }

  /** After `claim`. */
  static async start(engine: Engine, home: Home): Promise<Resident> {
    const file = recordFile(home);
    const resident = new Resident(engine, file);
    await once(resident.#server.listen(0, '127.0.0.1'), 'listening');
    const { port } = resident.#server.address() as AddressInfo;
    const record: ResidentRecord = { version: 1, pid: process.pid, port, ...resident.#secrets };
    await writeJson(file, record, 0o600);
    return resident;
  }

  /** Ends sooner if a caller tells the resident to stop. */
  async stayUntil(interrupted: Promise<void>): Promise<void> {
    await Promise.race([interrupted, this.#dismissed]);
    this.#server.close();
    await rm(this.file, { force: true });
    for (const channel of this.#channels) channel.close();
  }

  #receive(socket: Socket): void {
    const channel = new Channel(socket, socket);
    const timer = setTimeout(() => channel.close(), KNOCK_PATIENCE_MS);
    this.#channels.add(channel);
    void channel.closed.then(() => {
      clearTimeout(timer);
      this.#channels.delete(channel);
    });
    channel.onLine = (line) => {
      const { data } = knock.safeParse(parseObject(line));
      if (!data || !isSecret(data.token, this.#secrets.token)) return channel.close();
      clearTimeout(timer);
      channel.send({ ...OWN_RELEASE, proof: this.#secrets.proof });
      if (data.wish === 'stop') return this.#dismiss();
      channel.establish();
      channel.onLine = (hello) => this.#greet(channel, hello);
    };
  }

  #greet(channel: Channel, line: string): void {
    const { data: hello } = linkMessage.safeParse(parseObject(line));
    if (hello?.type !== 'hello') return channel.close();
    const link = this.#links.get(hello.link) ?? new Link(this.engine, () => this.#dismiss());
    this.#links.set(hello.link, link);
    this.#admitted.add(channel);
    link.takeUp(channel, hello);
    for (const [id, { isConnected }] of this.#links)
      if (this.#links.size > MOST_REMEMBERED_LINKS && !isConnected) this.#links.delete(id);
  }

  #dismiss(): void {
    for (const channel of this.#channels)
      if (this.#admitted.has(channel)) channel.send({ type: 'stopping' } satisfies ResidentMessage);
    this.#onDismissed();
  }
}
