import { app, dialog, type BrowserWindow } from 'electron';
import { Home } from '../../config/home';
import { messageOf } from '../../core/errors';
import type { DesktopChannel, MenuAction } from '../../engine/contract';
import { Engine } from '../../engine/engine';
import { keepDoor } from '../doorkeeper';
import type { Launch } from '../launch';
import { carryMessages } from './ipc';
import { loginEnvironment } from '../login-environment';
import { installMenu } from './menu';
import { bringToFront } from './notifications';
import { servePage } from './page';
import { QuitGuard } from './quit-guard';
import { StayAwake } from './stay-awake';
import { openStore, rememberProject, type DesktopStore } from './store';
import { strings } from './strings';
import { openWindow } from './window';

/** The running app: one engine, and one window onto it. */
export class Desktop {
  readonly #quitGuard = new QuitGuard();
  readonly #stayAwake = new StayAwake();
  #window: BrowserWindow | undefined;

  private constructor(
    private readonly engine: Engine,
    private readonly store: DesktopStore,
  ) {}

  static async start(): Promise<Desktop> {
    const [environment] = await Promise.all([
      loginEnvironment(process.env, process.platform),
      app.whenReady(),
    ]);
    // Anthropic's SDK looks for its own login in the environment of the process.
    Object.assign(process.env, environment);
    const engine = await Engine.start({ environment });
    const desktop = new Desktop(engine, openStore(new Home(environment).root));
    await keepDoor(engine, 'desktop');
    servePage();
    carryMessages(engine, () => desktop.#window);
    desktop.#installMenu();
    await desktop.#followProjects();
    await engine
      .connect()
      .subscribe('jobs/own', {}, ({ count }) => desktop.#quitGuard.countJobs(count));
    return desktop;
  }

  /** Brings the window to the front, opening it if need be. */
  async show(launch?: Launch): Promise<void> {
    if (launch) {
      const started = this.engine.connect().call('session/start', { ...launch, focus: true });
      await started.catch((error: unknown) =>
        dialog.showErrorBox(strings.cannotOpen, messageOf(error)),
      );
    }
    this.#window ??= this.#quitGuard
      .guard(openWindow(this.store))
      .on('closed', () => (this.#window = undefined));
    bringToFront(this.#window);
  }

  close(): Promise<void> {
    return this.engine.close();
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

  async #followProjects(): Promise<void> {
    let known: string[] = [];
    await this.engine.connect().subscribe('overview', {}, (event) => {
      this.#quitGuard.follow(event);
      this.#stayAwake.follow(event);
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
