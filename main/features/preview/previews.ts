import { CoppiceError } from '../../core/text/phrase';
import type { EngineApi } from '../../engine/api/feature';
import type { Session } from '../../engine/session/session';
import type { ProxyLogin } from '../../engine/workspace/context';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Links } from '../remote';
import { BrowserCalls } from './calls';
import { hostedSurfaces, InstalledChromium, type Surfaces } from './chromium';
import type { Starters } from './servers';
import { keyOf, Site } from './site';
import { Tab, type Backing } from './tab';

export interface Neighbours extends Starters {
  links: Links;
}

export interface PageAddress {
  sessionId: string;
  hostId?: string;
}

const MOST_OPEN_PAGES = 16;

/** The pages of all workspaces. */
export class Previews {
  readonly calls = new BrowserCalls((session) => {
    const site = this.siteOf(session);
    return { site, tab: this.#tab(site.key, site) };
  });
  readonly #sites = new Map<string, Site>();
  readonly #tabs = new Map<string, Tab>();
  /** The keys of other machines' workspaces, by host and session. */
  readonly #remoteKeys = new Map<string, string>();
  /** A session of each other machine's page, through which its engine is asked. */
  readonly #remoteSessions = new Map<string, string>();
  readonly #surfaces: Surfaces;
  #isClosed = false;

  constructor(
    private readonly engine: EngineApi,
    private readonly neighbours: Neighbours,
  ) {
    const { pages } = engine.host;
    this.#surfaces = pages ? hostedSurfaces(pages) : new InstalledChromium(engine);
  }

  /** From now on, that session's mode and rules hold for the page. */
  siteOf(session: Session): Site {
    this.#requireRunning();
    const site = this.#sites.get(keyOf(session.workspace)) ?? new Site(session, this.neighbours);
    this.#sites.set(site.key, site);
    site.driver = session;
    return site;
  }

  async tabAt({ sessionId, hostId }: PageAddress): Promise<Tab> {
    if (hostId) return this.#remoteTab(hostId, sessionId);
    const site = this.siteOf(await this.engine.sessions.getInFolder(sessionId));
    return this.#tab(site.key, site);
  }

  /** Ends its page, and deletes its cookies and storage. */
  async forget(workspace: Workspace): Promise<void> {
    const key = keyOf(workspace);
    const [site, tab] = [this.#sites.get(key), this.#tabs.get(key)];
    this.#sites.delete(key);
    this.#tabs.delete(key);
    await tab?.close();
    await site?.close();
    await this.#surfaces.forget(key);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#tabs.values()].map((tab) => tab.close()));
    await Promise.all([...this.#sites.values()].map((site) => site.close()));
  }

  /** The page is drawn here, and connects through that machine's proxy, under its rules. */
  async #remoteTab(hostId: string, sessionId: string): Promise<Tab> {
    const { links } = this.neighbours;
    const known = `${hostId} ${sessionId}`;
    const keyThere = async () => String(await links.call(hostId, 'preview/key', { sessionId }));
    // The id names storage here, and the other machine is not trusted with that.

    const id =
      this.#remoteKeys.get(known) ??
      `${hostId}-${(await keyThere()).replace(/\W/g, '').slice(0, 40)}`;
    this.#remoteKeys.set(known, id);
    this.#remoteSessions.set(id, sessionId);
    const latest = () => this.#remoteSessions.get(id);
    return this.#tab(id, {
      // The port is another after a restart there.
      proxyPort: (password) =>
        links.forward(hostId, id, async () =>
          Number(await links.call(hostId, 'preview/gate', { sessionId: latest(), password })),
        ),
      admit: async (url, isChosen) => {
        const admitted = await links.call(hostId, 'preview/admit', {
          sessionId: latest(),
          url,
          isChosen,
        });
        // A `file:` address would be one of this machine's.
        if (typeof admitted === 'string' && /^https?:/.test(admitted)) return admitted;
        throw CoppiceError.failed`The host has answered with something that is no web address.`;
      },
    });
  }

  #tab(id: string, backing: Backing): Tab {
    const open = async (proxy: ProxyLogin) => {
      this.#requireRunning();
      await this.#makeRoom();
      // Nothing here would learn that another machine's worktree has gone, and delete what it has stored.
      return this.#surfaces.open(id, proxy, this.#sites.has(id));
    };
    const tab = this.#tabs.get(id) ?? new Tab(id, !!this.engine.host.pages, backing, open);
    this.#tabs.set(id, tab);
    return tab;
  }

  async #makeRoom(): Promise<void> {
    const open = [...this.#tabs.values()].filter(({ state }) => state.isOpen);
    if (open.length < MOST_OPEN_PAGES) return;
    const oldest = open.reduce((one, other) => (other.usedAt < one.usedAt ? other : one));
    if (oldest.usedAt === Infinity)
      throw CoppiceError.usage`${MOST_OPEN_PAGES} pages are in use. Try again in a moment.`;
    await oldest.close();
  }

  #requireRunning(): void {
    if (this.#isClosed) throw CoppiceError.failed`Coppice is closing.`;
  }
}
