// The packaged app on real Electron. Its fuses allow no inspector, so it is seen only from outside:
// the page over Chromium's debugging protocol, and all else through the desktop.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, expect, test as base } from '@playwright/test';
import { Window } from '../../e2e/window';
import { World } from '../../support/world';
import { canMakeScreen, Screen } from './screen';

export { expect };

const { COPPICE_TEST_APP, DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR } = process.env;
const OWN_DISPLAY = { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR };
const hasDisplay = process.platform !== 'linux' || canMakeScreen || DISPLAY || WAYLAND_DISPLAY;

/** Skips the test without it, unless the desktop tests are required. */
export function need(thing, complaint) {
  if (!thing && process.env.COPPICE_TEST_ELECTRON === 'required') throw new Error(complaint);
  base.skip(!thing, complaint);
}

class App {
  program = COPPICE_TEST_APP;
  /** What runs a program as the app's user. */
  prefix = [];
  /** Chromium's sandbox refuses to run as root. */
  isRoot = process.getuid?.() === 0;
  printed = '';
  #started = [];
  #restarted;

  constructor(world, screen) {
    Object.assign(this, { world, screen, profile: join(world.root, '.config', 'Coppice') });
    // With TERM set, the app does not ask a login shell for this machine's variables.
    Object.assign(world.environment, screen?.variables ?? OWN_DISPLAY, { TERM: 'xterm' });
  }

  get switches() {
    const always = [
      `--user-data-dir=${this.profile}`,
      '--disable-gpu',
      '--force-prefers-reduced-motion',
      '--force-renderer-accessibility',
    ];
    // Its only business with the network is to fetch dictionaries.
    const offline = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
    return [...always, offline, ...(this.isRoot ? ['--no-sandbox'] : [])];
  }

  /** Starts an instance. Its `ended` gives the exit status. */
  spawn(args = []) {
    const [program, ...words] = [...this.prefix, this.program, ...this.switches, ...args];
    const child = spawn(program, words, { cwd: this.world.root, env: this.world.environment });
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (this.printed += text));
    const instance = {
      child,
      ended: once(child, 'exit').then(([status, signal]) => status ?? signal),
    };
    this.#started.push(instance);
    return instance;
  }

  async start(args = []) {
    this.#forgetPort();
    Object.assign(this, this.spawn(['--remote-debugging-port=0', ...args]));
    await this.attach();
  }

  #forgetPort() {
    rmSync(join(this.profile, 'DevToolsActivePort'), { force: true });
  }

  async attach() {
    await expect(async () => {
      const [port] = readFileSync(join(this.profile, 'DevToolsActivePort'), 'utf8').split('\n');
      this.browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, {
        noDefaults: true,
      });
    }).toPass({ timeout: 60_000, intervals: [100] });
    const [context] = this.browser.contexts();
    this.page = context.pages()[0] ?? (await context.waitForEvent('page'));
    // Playwright has the page believe that it has the focus. Only a change of the flag ends that.
    const session = await context.newCDPSession(this.page);
    for (const enabled of [true, false])
      await session.send('Emulation.setFocusEmulationEnabled', { enabled });
    this.window = new Window(this.page, this.world);
    await expect(this.page.getByRole('button').first()).toBeVisible();
  }

  /** Ends the process of the page, and attaches to the one that takes its place. */
  async killPage(signal) {
    const [id] = await this.processes('renderer');
    process.kill(id, signal);
    await expect
      .poll(async () => (await this.processes('renderer')).filter((each) => each !== id))
      .not.toEqual([]);
    await this.browser.close();
    await this.attach();
  }

  /** The ids of its processes of a kind: `browser`, `renderer`… */
  async processes(kind) {
    const session = await this.browser.newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return processInfo.filter(({ type }) => type === kind).map(({ id }) => id);
  }

  /** As from a file manager: the page gets files that have paths. */
  async drop(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  }

  /** Has the engine carry out a command, through the bridge as the page does. */
  call(name, params = {}) {
    const ask = (command) =>
      new Promise((resolve, reject) => {
        const id = 1e9 + Math.floor(Math.random() * 1e9);
        window.coppiceDesktop.onMessage(({ id: answered, value, message }) => {
          if (answered !== id) return;
          if (message) reject(new Error(message));
          else resolve(value);
        });
        window.coppiceDesktop.send({ type: 'command', id, ...command });
      });
    return this.page.evaluate(ask, { name, params });
  }

  /** Has the app write the `coppice` command, which `world.run` then starts. */
  async useCommand() {
    await this.page.getByRole('button', { name: 'Settings', exact: true }).click();
    await this.page.getByRole('dialog').getByText('General', { exact: true }).click();
    await this.window.button('Put coppice on PATH').click();
    const file = join(this.world.root, '.local', 'bin', 'coppice');
    await expect(this.page.getByText(file)).toBeVisible();
    await this.page.keyboard.press('Escape');
    this.world.command = [...this.prefix, file];
  }

  /** Waits for the instance that is not the test's own child, and attaches to it. */
  async followRestart(cause) {
    this.#forgetPort();
    await cause();
    expect(await this.ended).toBe(0);
    await this.attach();
    [this.#restarted] = await this.processes('browser');
  }

  async close() {
    if (this.#restarted && this.browser.isConnected()) {
      process.kill(this.#restarted);
      await expect.poll(() => this.browser.isConnected()).toBe(false);
    }
    for (const { child, ended } of this.#started) {
      const timer = setTimeout(() => child.kill('SIGKILL'), 20_000);
      child.kill();
      await ended;
      clearTimeout(timer);
    }
  }
}

export const test = base.extend({
  /** A desktop of the test's own, where one can be made. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  async ownScreen({}, use) {
    need(COPPICE_TEST_APP, "Electron's binary has not been downloaded");
    need(hasDisplay, 'There is no display');
    const screen = canMakeScreen ? await Screen.create() : undefined;
    await use(screen);
    await screen?.close();
  },

  /** For a test that cannot do without one. */
  async screen({ ownScreen }, use) {
    base.skip(process.platform !== 'linux', 'Only on Linux can a test have a desktop of its own');
    need(ownScreen, 'This needs the programs in .ci/debian-packages');
    await use(ownScreen);
  },

  /** Starts the app, on the project unless `args` are given. */
  async launch({ ownScreen }, use, info) {
    const apps = [];
    await use(async ({ args, prepare, ...options } = {}) => {
      const app = new App(await World.create(options), ownScreen);
      apps.push(app);
      await prepare?.(app.world, app);
      await app.start(args ?? [app.world.project]);
      return app;
    });
    const hasFailed = info.status !== info.expectedStatus;
    if (hasFailed)
      await ownScreen?.photograph(info.outputPath('screen.png')).catch(() => undefined);
    for (const app of apps) {
      if (hasFailed) await info.attach('printed', { body: app.printed });
      await app.close();
      await app.world.close();
    }
  },
});
