import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { Dialog, Page, Request } from 'playwright-core';
import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError, msg, type Words } from '../../core/text/phrase';
import { followSnapshots } from '../../engine/api/snapshots';
import type { ProxyLogin } from '../../engine/workspace/context';
import { parseAddress } from './addresses';
import type { Surface } from './chromium';
import { LONGEST_ADDRESS, type PageSize, type PageState, type PointedElement } from './contract';
import { withFileAddresses } from './file-pages';
import { Mirror } from './mirror';
import { isProblem, PageLog, wasGivenUp } from './page-log';
import { point } from './pointing';

/** The workspace behind a page, which may be on another machine. */
export interface Backing {
  /** The proxy takes that password from then on. */
  proxyPort(password: string): Promise<number>;
  admit(address: string, isChosen: boolean): Promise<string>;
  failureAt?(address: string): Words | undefined;
}

export const IDLE_MS = 5 * 60_000;
export const PATIENCE_MS = { action: 10_000, load: 30_000 };
const TELL_EVERY_MS = 30;
const LONGEST_TEXT = 2000;
const FAILED_AT_PROXY = /ERR_(TUNNEL_CONNECTION_FAILED|EMPTY_RESPONSE|CONNECTION_RESET)/;

const CLOSED = {
  ...{ isOpen: false, isLoading: false, canGoBack: false, canGoForward: false },
  ...{ dialog: null, isPointing: false },
};

/** A workspace's one page, which the user and its agents share. It opens when it is needed. */
export class Tab {
  readonly log = new PageLog();
  readonly mirror = new Mirror();
  /** When it was last in use. `Infinity` while it is. */
  usedAt = Date.now();
  state: Omit<PageState, 'errors'>;
  readonly #changed = new Emitter();
  readonly #inTurn = pLimit(1);
  readonly #password = randomUUID();

  #surface: Promise<Surface> | undefined;
  #showing: Promise<unknown> | undefined;
  #closing: Promise<void> | undefined;
  #dialog: Dialog | undefined;
  #pointing: AbortController | undefined;
  #users = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(
    id: string,
    isHosted: boolean,
    private readonly backing: Backing,
    private readonly openSurface: (proxy: ProxyLogin) => Promise<Surface>,
  ) {
    this.state = {
      ...{ id, isHosted, url: '', title: '', problem: null, size: null, agent: null },
      ...CLOSED,
    };
  }

  follow(emit: (state: PageState) => void): Dispose {
    const read = () => ({ ...this.state, errors: this.log.current.filter(isProblem).length });
    const watch = (refresh: () => void) => {
      refresh();
      return [this.#changed.on(refresh), this.log.changed.on(refresh), this.#use()];
    };
    return followSnapshots({ settleMs: TELL_EVERY_MS, read, watch }, emit);
  }

  /** For the user, who does not wait for the page to load. */
  async show(address: string, isChosen: boolean): Promise<void> {
    const url = parseAddress(address, this.state.url);
    const admitted = await this.backing.admit(url.href, isChosen);
    const { page } = await this.surface();
    this.#set({ url: url.href, isLoading: true });
    // `problem` says why it fails.
    this.#showing = page.goto(admitted, { waitUntil: 'domcontentloaded' }).catch(() => undefined);
  }

  async go(to: 'back' | 'forward' | 'reload'): Promise<void> {
    const { isOpen, url, problem } = this.state;
    if (to === 'reload' && url && (problem || !isOpen)) return this.show(url, false);
    const page = (await this.#surface)?.page;
    const going =
      to === 'reload' ? page?.reload() : to === 'back' ? page?.goBack() : page?.goForward();
    going?.catch(() => undefined);
  }

  async resize(size: PageSize | null): Promise<void> {
    await (await this.#surface)?.resize(size);
    this.#set({ size });
  }

  async point(): Promise<PointedElement | null> {
    await this.#showing;
    const surface = await this.#surface;
    if (!surface) throw CoppiceError.usage`No page is open.`;
    if (this.#pointing) return null;
    this.#pointing = new AbortController();
    this.#set({ isPointing: true });
    return point(surface, this.#pointing.signal).finally(() => {
      this.#pointing = undefined;
      this.#set({ isPointing: false });
    });
  }

  stopPointing(): void {
    this.#pointing?.abort();
  }

  async answer(text: string | undefined): Promise<void> {
    const dialog = this.#dialog;
    this.#dialog = undefined;
    this.#set({ dialog: null });
    await (text === undefined ? dialog?.dismiss() : dialog?.accept(text))?.catch(() => undefined);
  }

  /** For an agent. One acts at a time, and the user is shown what it does. */
  act<Result>(doing: string, work: () => Promise<Result>): Promise<Result> {
    const release = this.#use();
    return this.#inTurn(async () => {
      const agent = { calls: (this.state.agent?.calls ?? 0) + 1, doing };
      this.#set({ agent: { ...agent, isActing: true } });
      // Either would keep the page from hearing the agent.
      this.stopPointing();
      await this.answer(undefined);
      return work().finally(() => this.#set({ agent: { ...agent, isActing: false } }));
    }).finally(release);
  }

  surface(): Promise<Surface> {
    this.#use()();
    return (this.#surface ??= this.#open().catch((error: unknown) => {
      this.#surface = undefined;
      throw error;
    }));
  }

  async close(): Promise<void> {
    clearTimeout(this.#idle);
    const surface = this.#surface;
    if (surface) {
      this.#surface = this.#dialog = undefined;
      this.stopPointing();
      this.mirror.attach(undefined);
      this.#set(CLOSED);
      this.#closing = surface.then((open) => open.close()).catch(() => undefined);
    }
    await this.#closing;
  }

  /** Reads the address, the title and the history anew. */
  async refresh({ protocol }: Surface): Promise<void> {
    const history = await protocol.send('Page.getNavigationHistory').catch(() => undefined);
    const { entries = [], currentIndex = 0 } = history ?? {};
    const isPage = (step: number) => /^https?:/.test(entries[currentIndex + step]?.url ?? '');
    const { url = '', title = '' } = entries[currentIndex] ?? {};
    if (!isPage(0)) return;
    this.#set({
      url: withFileAddresses(url).slice(0, LONGEST_ADDRESS),
      title: title.slice(0, LONGEST_TEXT).toWellFormed(),
      canGoBack: isPage(-1),
      canGoForward: isPage(1),
    });
  }

  async #open(): Promise<Surface> {
    await this.#closing;
    const port = await this.backing.proxyPort(this.#password);
    const surface = await this.openSurface({ port, password: this.#password });
    const { page } = surface;
    page.setDefaultTimeout(PATIENCE_MS.action);
    page.setDefaultNavigationTimeout(PATIENCE_MS.load);
    this.#followLoading(surface);
    this.log.listenTo(page, (request) => String(this.#reasonFor(request)));
    page.on('dialog', (dialog) => this.#meet(dialog));
    const end = async (problem: Words | null) => {
      if ((await this.#surface?.catch(() => undefined)) !== surface) return;
      this.#set({ problem });
      await this.close();
    };
    page.on('crash', () => void end(msg`The page has crashed.`));
    page.on('close', () => void end(msg`The page has closed.`));
    if (this.state.size) await surface.resize(this.state.size).catch(() => undefined);
    this.mirror.attach(surface);
    this.#set({ isOpen: true, problem: null });
    return surface;
  }

  #followLoading(surface: Surface): void {
    const { page } = surface;
    page.on('request', (request) => {
      if (!loads(page, request)) return;
      this.stopPointing();
      this.#set({ isLoading: true, problem: null });
      if (!request.redirectedFrom()) this.log.add('load', request.url());
    });
    page.on('requestfailed', (request) => {
      if (!loads(page, request)) return;
      this.#set({
        isLoading: false,
        problem: wasGivenUp(request) ? null : this.#reasonFor(request),
      });
    });
    page.on('framenavigated', (frame) => frame === page.mainFrame() && void this.refresh(surface));
    page.on('load', () => {
      this.#set({ isLoading: false });
      void this.refresh(surface);
    });
  }

  #reasonFor(request: Request): Words {
    const said = request.failure()?.errorText ?? '';
    if (!FAILED_AT_PROXY.test(said)) return said;
    const { host } = new URL(request.url());
    return (
      this.backing.failureAt?.(request.url()) ??
      msg`${host} does not answer, or has not been allowed.`
    );
  }

  /** An agent's own listener answers the dialogs that it brings about. */
  #meet(dialog: Dialog): void {
    if (this.state.agent?.isActing) return;
    this.#dialog = dialog;
    const [message = '', defaultValue = ''] = [dialog.message(), dialog.defaultValue()].map(
      (text) => text.slice(0, LONGEST_TEXT).toWellFormed(),
    );
    this.#set({ dialog: { type: dialog.type(), message, defaultValue } });
  }

  /** Keeps the page open until some time after the result is called. */
  #use(): Dispose {
    this.#users++;
    this.usedAt = Infinity;
    clearTimeout(this.#idle);
    return () => {
      if (--this.#users > 0) return;
      this.usedAt = Date.now();
      this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    };
  }

  #set(changes: Partial<PageState>): void {
    this.state = { ...this.state, ...changes };
    this.#changed.emit();
  }
}

function loads(page: Page, request: Request): boolean {
  return request.isNavigationRequest() && request.frame() === page.mainFrame();
}
