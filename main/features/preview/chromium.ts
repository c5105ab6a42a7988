// The two browsers that a page can live in: the host's own, or an installed Chromium.
import { isAbsolute, join } from 'node:path';
import type { Browser, BrowserContextOptions, CDPSession, Page } from 'playwright-core';
import { CoppiceError, messageOf } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { EngineContext, PageHost, PageSize, ProxyLogin } from '../../engine/workspace/context';
import type { Environment } from '../../platform/config/home';
import { isProgram, programCandidates } from '../../platform/processes/find-program';
import { isLocal } from './addresses';

/** A page that is open. */
export interface Surface {
  page: Page;
  protocol: CDPSession;
  resize(size: PageSize | null): Promise<void>;
  close(): Promise<void>;
}

export interface Surfaces {
  open(...page: Parameters<PageHost['open']>): Promise<Surface>;
  forget(id: string): Promise<void>;
}

const USUAL_SIZE = { width: 1280, height: 800 };
const SAVING_MS = 2000;
const NAMES = [
  ...['chromium-headless-shell', 'chromium', 'chromium-browser'],
  ...['google-chrome', 'google-chrome-stable', 'microsoft-edge', 'brave-browser'],
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser'];
const WINDOWS_APPS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];
/** What would not pass the proxy: the looking up of names, and WebRTC's datagrams. */
const NO_OTHER_WAY_OUT = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];
/** The browser gets these alone, and so none of the user's keys. */
const NEEDED_VARIABLES =
  /^(PATH|HOME|USER|LANG|LC_\w+|TZ|TMPDIR|TE?MP|XDG_\w+|FONTCONFIG_\w+|LD_LIBRARY_PATH|SYSTEM(ROOT|DRIVE)|(LOCAL)?APPDATA|USERPROFILE|PROGRAMFILES.*)$/i;

export function hostedSurfaces(host: PageHost): Surfaces {
  return {
    forget: (id) => host.forget(id),
    async open(...wanted) {
      const { chromium } = await import('playwright-core');
      const hosted = await host.open(...wanted);
      const browser = await chromium.connectOverCDP(hosted.transport, { noDefaults: true });
      const [page] = browser.contexts().flatMap((context) => context.pages());
      if (!page) throw CoppiceError.failed`The page has closed.`;
      const protocol = await page.context().newCDPSession(page);
      return {
        page,
        protocol,
        resize: (size) => hosted.resize(size),
        close: () => browser.close(),
      };
    },
  };
}

/** One headless Chromium, which runs for as long as it has a page. */
export class InstalledChromium implements Surfaces {
  /** The cookies and storage of pages that have ended for being idle. */
  readonly #storage = new Map<string, BrowserContextOptions['storageState']>();
  #browser: Promise<Browser> | undefined;
  #pages = 0;

  constructor(private readonly engine: EngineContext) {}

  async open(id: string, proxy: ProxyLogin): Promise<Surface> {
    this.#pages++;
    try {
      return await this.#open(await (this.#browser ??= this.#launch()), id, proxy);
    } catch (error) {
      await this.#release();
      throw error;
    }
  }

  forget(id: string): Promise<void> {
    this.#storage.delete(id);
    return Promise.resolve();
  }

  async #open(browser: Browser, id: string, { port, password }: ProxyLogin): Promise<Surface> {
    const context = await browser.newContext({
      proxy: {
        server: `http://127.0.0.1:${port}`,
        bypass: '<-loopback>',
        username: 'page',
        password,
      },
      viewport: USUAL_SIZE,
      acceptDownloads: false,
      storageState: this.#storage.get(id),
    });
    const page = await context.newPage();
    const protocol = await context.newCDPSession(page);
    // There is one page, so what would open beside it opens in it.
    context.on('page', (other) => {
      const address = other.url();
      void other.close().catch(() => undefined);
      if (/^https?:/.test(address)) void page.goto(address).catch(() => undefined);
    });
    // A dev server signs its own certificate.
    page.on('request', (request) => {
      if (!request.isNavigationRequest() || request.frame() !== page.mainFrame()) return;
      const url = new URL(request.url());
      const ignore = url.protocol === 'https:' && isLocal(url);
      void protocol.send('Security.setIgnoreCertificateErrors', { ignore }).catch(() => undefined);
    });
    return {
      page,
      protocol,
      resize: (size) => page.setViewportSize(size ?? USUAL_SIZE),
      close: async () => {
        const saving = untilAborted(context.storageState(), AbortSignal.timeout(SAVING_MS));
        await saving.then((state) => this.#storage.set(id, state)).catch(() => undefined);
        await context.close().catch(() => undefined);
        await this.#release();
      },
    };
  }

  async #release(): Promise<void> {
    if (--this.#pages > 0) return;
    const ending = this.#browser;
    this.#browser = undefined;
    await ending?.then((browser) => browser.close()).catch(() => undefined);
  }

  async #launch(): Promise<Browser> {
    const { chromium } = await import('playwright-core');
    const { environment, log } = this.engine;
    const executablePath = await findChromium(environment, chromium.executablePath());
    const launch = (chromiumSandbox: boolean) =>
      chromium.launch({
        executablePath,
        chromiumSandbox,
        args: NO_OTHER_WAY_OUT,
        env: Object.fromEntries(
          Object.entries(environment).filter(([name]) => NEEDED_VARIABLES.test(name)),
        ),
        // The hosts see to these, and close the engine.
        ...{ handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false },
      });
    // Chromium's own sandbox refuses root, and needs namespaces that many containers lack.
    return launch(process.getuid?.() !== 0)
      .catch((error: unknown) => {
        if (!/sandbox/i.test(messageOf(error).replace(/--no-sandbox/g, ''))) throw error;
        log.write('info', `${executablePath} runs without its own sandbox, which cannot start.`);
        return launch(false);
      })
      .catch((error: unknown) => {
        throw CoppiceError.failed`${executablePath} did not start: ${messageOf(error).slice(0, 1000)}`;
      });
  }
}

async function findChromium(environment: Environment, playwrights: string): Promise<string> {
  const { COPPICE_BROWSER: chosen, HOME = '' } = environment;
  if (chosen) {
    if (isAbsolute(chosen) && (await isProgram(chosen))) return chosen;
    throw CoppiceError.settings`COPPICE_BROWSER must be the full path of a Chromium, but is ${chosen}.`;
  }
  const windowsFolders = Object.entries(environment)
    .filter(([name]) => /^(ProgramFiles(\(x86\))?|LocalAppData)$/i.test(name))
    .map(([, folder = '']) => folder);
  const candidates = [
    ...NAMES.flatMap((name) => programCandidates(name, environment, process.platform)),
    ...['/', HOME].flatMap((root) =>
      MAC_APPS.map((app) => join(root, 'Applications', `${app}.app`, 'Contents', 'MacOS', app)),
    ),
    ...WINDOWS_APPS.flatMap((app) => windowsFolders.map((folder) => join(folder, app))),
    playwrights,
  ];
  for (const path of candidates) if (isAbsolute(path) && (await isProgram(path))) return path;
  const { version } = (await import('playwright-core/package.json')).default;
  const command = `npx playwright-core@${version} install chromium --no-shell`;
  throw CoppiceError.notFound`No Chromium was found. Install Chrome, Edge or Chromium, or run "${command}". For one in an unusual place, set COPPICE_BROWSER to its path.`;
}
