import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Dispose } from '../../core/emitter';
import { msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { followSnapshots } from '../../engine/api/snapshots';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { codeOf } from '../../platform/files/entries';
import { listenersSeenBy } from '../../platform/processes/sockets';
import { endpointOf, hostOf, isLocal, parseAddress, type Endpoint } from './addresses';
import type { PreviewSite } from './contract';
import { FilePages } from './file-pages';
import { PageProxy } from './proxy';
import { Reach } from './reach';
import { Servers, type Starters } from './servers';

/** No system tells of a new listener, so a pane that shows the servers has them looked for. */
const LOOK_EVERY_MS = process.platform === 'linux' ? 1000 : 3000;
const MOST_FAILURES_KEPT = 200;

/** A worktree that takes the name of an earlier one does not get its cookies. */
export function keyOf({ cwd, worktree }: Workspace): string {
  return createHash('sha256').update(`${cwd}\0${worktree?.createdAt}`).digest('hex').slice(0, 12);
}

/** A workspace as its page sees it: the servers, the files and the hosts that it can reach. */
export class Site {
  readonly key: string;
  readonly servers: Servers;
  readonly reach = new Reach(() => this.driver);
  readonly files = new FilePages(() => this.driver);
  /** Why the last connection to each host failed. A proxy cannot tell that to the browser. */
  readonly #failures = new Map<string, Words>();
  readonly #proxy = new PageProxy({
    dial: (to) => this.#dial(to),
    listenerAt: ({ hostname }) => (hostname === this.files.hostname ? this.files.serve : undefined),
  });

  /** `driver` is the session that last used the page. */
  constructor(
    public driver: Session,
    starters: Starters,
  ) {
    this.key = keyOf(driver.workspace);
    this.servers = new Servers(() => this.driver.workspace, starters);
  }

  proxyPort(password: string): Promise<number> {
    return this.#proxy.openTo(password);
  }

  async isOwn(to: Endpoint): Promise<boolean> {
    return isLocal(to) && (await this.servers.at(to.port)) !== undefined;
  }

  /** The address for the browser. One that the user has chosen is allowed from now on. */
  async admit(address: string, isChosen: boolean): Promise<string> {
    const url = parseAddress(address);
    this.reach.forgetBlocked();
    if (url.protocol === 'file:') {
      if (isChosen) await this.files.grant(url);
      return this.files.addressOf(url);
    }
    const to = endpointOf(url);
    if (isChosen && !(await this.isOwn(to))) this.reach.grant(hostOf(to), true);
    return url.href;
  }

  failureAt(address: string): Words | undefined {
    const url = URL.parse(address);
    return url ? this.#failures.get(hostOf(endpointOf(url))) : undefined;
  }

  follow(emit: (site: PreviewSite) => void): Dispose {
    const { key, servers, reach } = this;
    const read = async () => ({ key, servers: await servers.list(), blocked: reach.blocked });
    const watch = (refresh: () => void) => {
      const timer = setInterval(refresh, LOOK_EVERY_MS);
      refresh();
      return [() => clearInterval(timer), reach.changed.on(refresh)];
    };
    return followSnapshots({ read, watch }, emit);
  }

  close(): Promise<void> {
    return this.#proxy.close();
  }

  async #dial(to: Endpoint): Promise<Socket> {
    const host = hostOf(to);
    try {
      const socket = await this.#connect(to);
      this.#failures.delete(host);
      return socket.setNoDelay();
    } catch (error) {
      if (this.#failures.size >= MOST_FAILURES_KEPT) this.#failures.clear();
      const isSilent = codeOf(error) === 'ECONNREFUSED';
      this.#failures.set(host, isSilent ? nothingAt(host) : wordsOf(error));
      throw error;
    }
  }

  async #connect(to: Endpoint): Promise<Socket> {
    const own = isLocal(to) && (await this.servers.at(to.port));
    if (!own) {
      // A server that is down is nothing to ask the user about.
      if (await isDeserted(to)) throw new PhrasedError(nothingAt(hostOf(to)));
      return this.reach.connect(to);
    }
    const socket = connect(own.outerPort, own.host);
    await once(socket, 'connect');
    return socket;
  }
}

export function nothingAt(host: string): Words {
  return msg`Nothing listens at ${host}.`;
}

/** Whether it is known, without a try, that nothing listens there. */
export async function isDeserted(to: Endpoint): Promise<boolean> {
  // Elsewhere the list lacks other users' servers.
  if (!isLocal(to) || process.platform !== 'linux') return false;
  return !(await listenersSeenBy('/proc/self')).some(({ port }) => port === to.port);
}
