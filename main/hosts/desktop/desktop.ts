import { app, dialog, powerSaveBlocker, type BrowserWindow } from 'electron';
import { firstSpoken, type Language } from '../../../language/languages';
import { Engine } from '../../compose';
import type { DesktopChannel, MenuAction, OverviewEvent } from '../../contract';
import { wordsOf } from '../../core/text/phrase';
import type { PageHost } from '../../engine/workspace/context';
import type { AgentSummary } from '../../features/board/contract';
import { Home } from '../../platform/config/home';
import { chosenLanguage } from '../../platform/config/language';
import { commonHost, logStartAndCrash, serveGuests } from '../host';
import type { Launch } from '../launch';
import { loginEnvironment } from '../login-environment';
import { say, speak, t } from '../speech';
import { userEnvironment } from '../user-environment';
import { carryMessages } from './ipc';
import { installMenu } from './menu';
import { bringToFront } from './notifications';
import { servePage } from './page';
import type { PreviewViews } from './preview-views';
import { QuitGuard } from './quit-guard';
import { openStore, rememberProject, type DesktopStore } from './store';
import { TrayIcon } from './tray';
import { updaterFor } from './updater';
import { followTheme, openWindow } from './window';

/** The page falls back on the same list, as `navigator.languages`. */
const ownLanguage = () => firstSpoken([app.getLocale(), ...app.getPreferredSystemLanguages()]);

/** `showErrorBox` would stop the engine, and so every agent, until it is answered. */
function complain(title: string, error: unknown): void {
  void dialog.showMessageBox({
    type: 'error',
    title,
    message: title,
    detail: say(wordsOf(error)),
  });
}

/** The running app: one engine, and one window onto it. */
export class Desktop {
  readonly #agents = new Map<string, AgentSummary>();
  #listed = new Set<string>();
  readonly #tray = new TrayIcon(() => void this.show());
  readonly #stopLogging: () => void;
  #window: BrowserWindow | undefined;
  #sleepBlocker: number | undefined;
  #isSharing = false;

  private constructor(
    private readonly engine: Engine,
    private readonly store: DesktopStore,
    private readonly quitGuard: QuitGuard,
  ) {
    this.#stopLogging = logStartAndCrash(engine.log, 'the desktop app');
  }

  static async start(): Promise<Desktop> {
    const given = await userEnvironment();
    const [environment] = await Promise.all([
      loginEnvironment(given, process.platform),
      app.whenReady(),
    ]);
    // Anthropic's SDK looks for its own login in the environment of the process.
    for (const [name, value] of Object.entries(environment)) {
      if (value !== given[name]) process.env[name] = value;
    }
    // Already now, since the engine may fail to start.
    await speak(
      (await chosenLanguage(new Home(environment), environment)).language ?? ownLanguage(),
    );
    const quitGuard = new QuitGuard();
    // Electron has taken these signals, and Node takes one back only for its first listener.
    for (const signal of ['SIGTERM', 'SIGHUP'])
      process.removeAllListeners(signal).once(signal, () => quitGuard.quitUnasked());
    const installUpdate = updaterFor(quitGuard, given);
    let loading: Promise<PreviewViews> | undefined;
    const views = () =>
      (loading ??= import('./preview-views').then(
        ({ PreviewViews }) => new PreviewViews(() => (desktop.#window ??= desktop.#openWindow())),
      ));
    const pages: PageHost = {
      open: async (...page) => (await views()).open(...page),
      forget: async (id) => (await views()).forget(id),
    };
    const host = { ...commonHost(environment), installUpdate, pages };
    const engine = await Engine.start({ environment, host });
    const desktop: Desktop = new Desktop(engine, openStore(new Home(environment).root), quitGuard);
    await serveGuests(engine, 'desktop');
    servePage();
    carryMessages(engine, desktop.store, () => desktop.#window, views);
    await desktop.#followLanguage();
    await followTheme(engine.connectHost());
    await desktop.#followProjects();
    await engine.connectHost().subscribe('jobs/own', {}, ({ count }) => (quitGuard.jobs = count));
    await engine.connectHost().subscribe('sharing', {}, ({ invitations }) => {
      desktop.#isSharing = invitations.length > 0;
      desktop.#tray.followSharing(desktop.#isSharing);
    });
    return desktop;
  }

  /** Brings the window to the front, opening it if need be. */
  async show(launch?: Launch): Promise<void> {
    if (launch) {
      const started = this.engine.connectHost().call('session/start', { ...launch, focus: true });
      await started.catch((error: unknown) => complain(t`Cannot open the project`, error));
    }
    this.#window ??= this.#openWindow();
    bringToFront(this.#window);
  }

  async update(): Promise<void> {
    const client = this.engine.connectHost();
    // The restart after an update may repeat the arguments that asked for it.
    const installing = client
      .call('update/check', {})
      .then(({ isNewer }) => (isNewer ? client.call('update/install', {}) : undefined));
    await installing.catch((error: unknown) => complain(t`Cannot update`, error));
  }

  close(): Promise<void> {
    this.#stopLogging();
    return this.engine.close();
  }

  #openWindow(): BrowserWindow {
    const window = openWindow(this.store);
    return window
      .on('close', (event) => {
        const { mayEnd, isQuitting } = this.quitGuard;
        if (mayEnd && (isQuitting || !this.#isSharing)) return;
        // Hidden rather than closed, since it is the page that sends notifications.
        event.preventDefault();
        window.hide();
        this.#tray.show();
      })
      .on('show', () => this.#tray.hide())
      .on('closed', () => (this.#window = undefined));
  }

  #installMenu(): void {
    installMenu({
      recentProjects: this.store.get('recentProjects', []),
      act: (action) => this.#act(action),
      openProject: (folder) => void this.show({ folder }),
    });
  }

  #act(action: MenuAction): void {
    this.#window?.webContents.send('coppice:menu' satisfies DesktopChannel, action);
    void this.show();
  }

  async #followLanguage(): Promise<void> {
    let spoken: Language | undefined;
    await this.engine.connectHost().subscribe('language', {}, ({ language }) => {
      // Each load of the page repeats the language, and a click is lost while the menus are replaced.
      const wanted = language ?? ownLanguage();
      if (wanted === spoken) return;
      void speak((spoken = wanted)).then(() => {
        this.#installMenu();
        this.#tray.describe();
      });
    });
  }

  #followAgents(event: OverviewEvent): void {
    if ('projects' in event) this.#listed = new Set(event.projects.map(({ id }) => id));
    if (event.type === 'session_gone') this.#agents.delete(event.sessionId);
    for (const agent of 'sessions' in event ? event.sessions : [])
      this.#agents.set(agent.id, agent);
    const agents = [...this.#agents.values()];
    this.quitGuard.agents = agents.filter(({ runningSince }) => runningSince !== null).length;
    // The window has no card for an agent of a project that was taken off its list.
    const shown = agents.filter(
      ({ projectId, runningSince }) => this.#listed.has(projectId) || runningSince !== null,
    );
    const standings = shown.map(({ standing }) => standing);
    this.#tray.followAgents(standings);
    // An agent that waits for a person lets the machine sleep, and another process sees to its own.
    this.#stayAwake(
      standings.some(({ column, state }) => column === 'working' && state !== 'elsewhere'),
    );
  }

  /** The screen may still turn off and lock. */
  #stayAwake(isWanted: boolean): void {
    if (isWanted) this.#sleepBlocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (this.#sleepBlocker !== undefined) {
      powerSaveBlocker.stop(this.#sleepBlocker);
      this.#sleepBlocker = undefined;
    }
  }

  async #followProjects(): Promise<void> {
    let known: string[] = [];
    await this.engine.connectHost().subscribe('overview', {}, (event) => {
      this.#followAgents(event);
      if (event.type !== 'snapshot' && event.type !== 'projects') return;
      const folders = event.projects.map(({ folder }) => folder);
      const added =
        event.type === 'projects' ? folders.filter((each) => !known.includes(each)) : [];
      known = folders;
      for (const folder of added) rememberProject(this.store, folder);
      if (added.length > 0) this.#installMenu();
    });
  }
}
