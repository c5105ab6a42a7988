// The previewed pages, each a view of its own that is laid over the window where its pane is.
import {
  BaseWindow,
  WebContentsView,
  type BrowserWindow,
  type Rectangle,
  type Session,
  type WebContents,
} from 'electron';
import type { JsonObject } from '../../core/json';
import { untilAborted } from '../../core/timing';
import type { PagePlacement } from '../../engine/api/desktop';
import type { HostedPage, PageHost, PageSize, ProxyLogin } from '../../engine/workspace/context';
import { installContextMenu } from './context-menu';
import { PageDebugger } from './page-debugger';
import { confine, forgetSession, sessionFor } from './preview-session';

const USUAL_SIZE = { width: 1280, height: 800 };
const PICTURE_MS = 500;
/** Less than an action may take, after which the page would be taken for hung. */
const ASIDE_MS = 8000;

class View implements HostedPage {
  readonly transport: PageDebugger;
  readonly #view: WebContentsView;
  /** The view forgets them once they are destroyed. */
  readonly #contents: WebContents;
  #place: Rectangle | undefined;
  #lastSize: PageSize = USUAL_SIZE;
  #size: PageSize | null = null;
  #scale = 1;

  constructor(
    private readonly window: BrowserWindow,
    session: Session,
    onEnd: () => void,
  ) {
    this.#view = new WebContentsView({
      webPreferences: {
        session,
        sandbox: true,
        contextIsolation: true,
        // An agent uses it out of sight, and must not take the keyboard from the user.
        backgroundThrottling: false,
        focusOnNavigation: false,
      },
    });
    this.#view.setBackgroundColor('#ffffff');
    const contents = (this.#contents = this.#view.webContents);
    const end = () => void (contents.isDestroyed() || contents.close());
    confine(contents);
    installContextMenu(window, contents);
    contents.on(
      'before-input-event',
      (_event, { key }) => key === 'F6' && window.webContents.focus(),
    );
    contents.once('destroyed', () => {
      window.off('closed', end);
      if (!window.isDestroyed()) window.contentView.removeChildView(this.#view);
      onEnd();
    });
    window.once('closed', end).contentView.addChildView(this.#view);
    this.transport = new PageDebugger(contents, (...command) => this.#pass(...command), end);
  }

  async load(): Promise<void> {
    await this.#contents.loadURL('about:blank');
    await this.#arrange();
  }

  resize(size: PageSize | null): Promise<void> {
    this.#size = size;
    return this.#arrange();
  }

  place(place: Rectangle | undefined): Promise<void> {
    this.#place = place;
    if (place) this.#lastSize = place;
    else if (this.#contents.isFocused()) this.window.webContents.focus();
    return this.#arrange();
  }

  async picture(): Promise<string> {
    const taking = this.#contents.capturePage();
    const image = await untilAborted(taking, AbortSignal.timeout(PICTURE_MS));
    return `data:image/jpeg;base64,${image.toJPEG(90).toString('base64')}`;
  }

  /** A view with no pixel in the window gets no size and draws nothing, so one always stays in its corner. */
  async #arrange(): Promise<void> {
    const size = this.#size;
    const { width, height } = this.#place ?? size ?? this.#lastSize;
    this.#view.setBounds(this.#place ?? { x: 1 - width, y: 1 - height, width, height });
    const scale = (this.#scale = size ? width / size.width : 1);
    const metrics = {
      ...size,
      scale,
      deviceScaleFactor: 0,
      mobile: false,
      dontSetVisibleSize: true,
    };
    const { debugger: protocol } = this.#contents;
    await (size
      ? protocol.sendCommand('Emulation.setDeviceMetricsOverride', metrics)
      : protocol.sendCommand('Emulation.clearDeviceMetricsOverride'));
  }

  /** A window that has been put away draws nothing. One that was never shown does, slowly. */
  async #captureAside(params: JsonObject): Promise<unknown> {
    const { width, height } = this.#view.getBounds();
    const aside = new BaseWindow({ show: false, width, height, frame: false, skipTaskbar: true });
    aside.contentView.addChildView(this.#view);
    this.#view.setBounds({ x: 0, y: 0, width, height });
    try {
      const taking = this.#contents.debugger.sendCommand('Page.captureScreenshot', params);
      return await untilAborted(taking, AbortSignal.timeout(ASIDE_MS));
    } catch (error) {
      throw new Error('No picture could be taken while the window is hidden. Use "snapshot".', {
        cause: error,
      });
    } finally {
      if (!this.window.isDestroyed() && !this.#contents.isDestroyed()) {
        this.window.contentView.addChildView(this.#view);
        void this.#arrange().catch(() => undefined);
      }
      aside.destroy();
    }
  }

  async #pass(method: string, params: JsonObject = {}): Promise<unknown> {
    const isPutAway = () => !this.window.isVisible() || this.window.isMinimized();
    if (method === 'Page.captureScreenshot' && isPutAway()) return this.#captureAside(params);
    const contents = this.#contents;
    if (!method.startsWith('Input.')) return contents.debugger.sendCommand(method, params);
    // The mouse is in the view's pixels, and the page may be drawn smaller than it is.
    const { x, y } = params;
    const scaled = typeof x === 'number' &&
      typeof y === 'number' && { x: x * this.#scale, y: y * this.#scale };
    const own = this.window.webContents;
    const hadKeyboard = own.isFocused();
    const sent = contents.debugger.sendCommand(method, { ...params, ...scaled });
    return sent.finally(() => hadKeyboard && !own.isDestroyed() && !own.isFocused() && own.focus());
  }
}

export class PreviewViews implements PageHost {
  readonly #views = new Map<string, View>();
  /** By holder. Where two want one page, the later has it. */
  readonly #placements = new Map<string, { pageId: string; bounds: Rectangle }>();
  readonly #followed = new WeakSet<BrowserWindow>();

  constructor(private readonly window: () => BrowserWindow) {}

  async open(id: string, proxy: ProxyLogin, isLasting: boolean): Promise<HostedPage> {
    const session = await sessionFor(id, proxy, isLasting);
    const view: View = new View(this.window(), session, () => {
      if (this.#views.get(id) === view) this.#views.delete(id);
    });
    await view.load();
    this.#views.set(id, view);
    await this.#show(id);
    return view;
  }

  forget(id: string): Promise<void> {
    return forgetSession(id);
  }

  /** Returns a picture of a page that is taken away, to stand in its place. */
  async place({ pageId, holder, bounds }: PagePlacement): Promise<string | null> {
    const window = this.window();
    this.#forgetOnReload(window);
    const zoom = window.webContents.getZoomFactor();
    const isShown = this.#placements.has(holder);
    if (bounds) {
      const [x, y, width, height] = bounds.map((length) =>
        Math.round(length * zoom),
      ) as typeof bounds;
      this.#placements.set(holder, { pageId, bounds: { x, y, width, height } });
    } else this.#placements.delete(holder);
    const picture =
      isShown &&
      !bounds &&
      (await this.#views
        .get(pageId)
        ?.picture()
        .catch(() => null));
    await this.#show(pageId);
    return picture || null;
  }

  async #show(id: string): Promise<void> {
    const wanted = [...this.#placements.values()].findLast(({ pageId }) => pageId === id);
    await this.#views
      .get(id)
      ?.place(wanted?.bounds)
      .catch(() => undefined);
  }

  #forgetOnReload(window: BrowserWindow): void {
    if (this.#followed.has(window)) return;
    this.#followed.add(window);
    const forget = () => {
      this.#placements.clear();
      for (const id of this.#views.keys()) void this.#show(id);
    };
    window.webContents.on('did-navigate', forget).on('destroyed', forget);
  }
}
