import { untrack } from 'svelte';
import type { PageSize, PointedElement, PreviewSite } from '../backend/contract';
import { messageOf } from '../ui/format';
import { LOOPBACK } from '../ui/forwarded';
import type { Services } from '../ui/services';
import { EnginePage } from './page.svelte';

/**
 * What the pane shows of one workspace. On the desktop the user and the agent share a page. Where the
 * agent's is on another machine, or the window is in a browser, the user has one of their own too.
 */
export class Preview {
  site = $state.raw<PreviewSite>();
  /** Why the pane cannot show a page at all. */
  problem = $state('');
  /** Which of the two is shown, where there are two. */
  whose = $state<'user' | 'agent'>('user');
  /** In a browser. `loads` counts the times that it was asked for. */
  frame = $state({ url: '', loads: 0, size: null as PageSize | null });
  readonly agents: EnginePage;
  readonly hasTwo: boolean;
  /** `undefined` stands for the frame. */
  readonly #users: EnginePage | undefined;
  #knownServers: string[] = [];
  #knownCalls = 0;

  constructor(
    private readonly services: Pick<Services, 'backend' | 'machine' | 'shell' | 'toasts'>,
    private readonly sessionId: string,
  ) {
    const { backend, machine, shell } = services;
    this.agents = new EnginePage(backend, { sessionId });
    if (shell.placePage && machine)
      this.#users = new EnginePage(machine.local, { sessionId, hostId: machine.id });
    // On another computer than the engine's, a frame would find no server.
    else if (shell.placePage || !this.reachesServers) this.#users = this.agents;
    this.hasTwo = this.#users !== this.agents;
  }

  get reachesServers(): boolean {
    return !!this.services.shell.placePage || LOOPBACK.test(location.hostname);
  }

  get page(): EnginePage | undefined {
    return this.whose === 'agent' ? this.agents : this.#users;
  }

  get url(): string {
    return (this.page ? this.page.state?.url : this.frame.url) ?? '';
  }

  get size(): PageSize | null {
    return (this.page ? this.page.state?.size : this.frame.size) ?? null;
  }

  /** Returns the way to stop. */
  followPages(): () => void {
    const pages = [this.agents, ...(this.hasTwo && this.#users ? [this.#users] : [])];
    const stops = pages.map((page) => page.follow((problem) => (this.problem = problem)));
    return () => stops.forEach((stop) => stop());
  }

  /** The engine looks for servers meanwhile. Returns the way to stop. */
  followSite(): () => void {
    return this.services.backend.subscribe(
      'preview',
      { sessionId: this.sessionId },
      (site) => (this.site = site),
      (problem) => (this.problem = problem),
    );
  }

  /** For an effect: turns to the agent's page when it is used, and opens a server that has come. */
  keepUp(): void {
    const calls = this.agents.state?.agent?.calls ?? 0;
    if (calls > this.#knownCalls && this.hasTwo) this.whose = 'agent';
    this.#knownCalls = calls;
    const { site, page } = this;
    if (!site || !this.agents.state || (page && !page.state)) return;
    const servers = site.servers.filter(({ isOwn }) => isOwn).map(({ address }) => address);
    untrack(() => this.#openFresh(servers));
  }

  /** A page that shows nothing yet then opens the server. */
  turnTo(whose: 'user' | 'agent'): void {
    [this.whose, this.problem, this.#knownServers] = [whose, '', []];
  }

  /** `isChosen` is for what the user has typed or picked, which the page may then reach. */
  async open(address: string, isChosen: boolean): Promise<void> {
    this.problem = '';
    if (!this.page) {
      const url = URL.parse(
        address.replace(/^(?!\w+:\/\/|[/?#])/, 'http://'),
        this.frame.url || undefined,
      );
      if (url && LOOPBACK.test(url.hostname) && /^https?:$/.test(url.protocol)) {
        this.frame.url = url.href;
        return void this.frame.loads++;
      }
      // The window's policy lets no other site into a frame.
      this.whose = 'agent';
    }
    await this.page?.open(address, isChosen).catch((error: unknown) => {
      if (this.page?.state?.isOpen) throw error;
      this.problem = messageOf(error);
    });
  }

  async reload(): Promise<void> {
    if (this.page) await this.page.go('reload');
    else this.frame.loads++;
  }

  async resize(size: PageSize | null): Promise<void> {
    if (this.page) await this.page.resize(size);
    else this.frame.size = size;
  }

  /** A frame on another origin tells nothing of itself, so its address is opened in the engine's page. */
  async inspectable(): Promise<EnginePage> {
    if (this.page) return this.page;
    const { url, size } = this.frame;
    this.whose = 'agent';
    if (url && (url !== this.agents.state?.url || !this.agents.state.isOpen)) {
      await this.agents.resize(size);
      await this.open(url, true);
    }
    return this.agents;
  }

  async point(): Promise<PointedElement | null> {
    const { backend, at, state } = await this.inspectable();
    if (this.problem) return null;
    if (!state?.isPointing) return backend.call('preview/point', at);
    await backend.call('preview/stopPointing', at);
    return null;
  }

  allow(host: string, always: boolean): Promise<void> {
    const { sessionId } = this;
    return this.services.backend
      .call('preview/allow', { sessionId, host, always })
      .then(() => this.reload());
  }

  /** Where a browser on the workspace's machine finds the page. `apart` gives it the workspace's own cookies. */
  addressOutside(address: string, apart: boolean): string | undefined {
    const { site } = this;
    const url = URL.parse(address);
    if (!url || !/^https?:$/.test(url.protocol)) return undefined;
    if (!LOOPBACK.test(url.hostname)) return address;
    if (!this.reachesServers || !site) return undefined;
    const server = site.servers.find((each) => new URL(each.address).port === url.port);
    if (server) url.port = String(server.outerPort);
    if (apart) url.hostname = `${site.key}.localhost`;
    return url.href;
  }

  #openFresh(servers: string[]): void {
    const { url, page } = this;
    const known = this.#knownServers;
    this.#knownServers = servers;
    const fresh = servers.find((address) => !known.includes(address));
    if (fresh === undefined || page?.state?.agent?.isActing) return;
    const isServed = servers.some((address) => new URL(address).port === URL.parse(url)?.port);
    const hasFailed = page ? !!page.state?.problem || !page.state?.isOpen : known.length === 0;
    if (url && !(hasFailed && LOOPBACK.test(URL.parse(url)?.hostname ?? ''))) return;
    this.open(isServed ? url : fresh, false).catch(this.services.toasts.report);
  }
}
