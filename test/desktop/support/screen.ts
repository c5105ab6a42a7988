// A Linux desktop of a test's own: an X server, a window manager and a session bus. No key or click
// of a test reaches the screen of whoever runs it.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync, chmodSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { harmlessVariables } from '../../support/world';
import { Bus } from './bus';
import { Widgets } from './widgets';

const REGISTRY = '/usr/libexec/at-spi2-registryd';
const PROGRAMS = ['Xvfb', 'openbox', 'xdotool', 'xclip', 'wmctrl', 'dbus-daemon'];
/** With no folder of services, it starts none of this machine's. */
const busSettings = (folder) => `<busconfig>
  <type>session</type><listen>unix:path=${folder}/bus</listen>
  <policy context="default">
    <allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>`;

export const canMakeScreen =
  existsSync(REGISTRY) && PROGRAMS.every((name) => spawnSync('which', [name]).status === 0);

export class Screen {
  /** What leads a program to this desktop. */
  variables = {
    ACCESSIBILITY_ENABLED: '1',
    GSETTINGS_BACKEND: 'memory',
    XDG_CURRENT_DESKTOP: 'KDE',
  };
  #folder = mkdtempSync(join(tmpdir(), 'coppice-screen-'));
  #children = [];

  static async create() {
    const screen = new Screen();
    const { variables } = screen;
    // Another user may run the app.
    chmodSync(screen.#folder, 0o755);
    const settings = join(screen.#folder, 'bus.conf');
    writeFileSync(settings, busSettings(screen.#folder));
    const [display, address] = await Promise.all([
      screen.#firstLine('Xvfb', '-displayfd', '1', '-noreset', '-screen', '0', '1600x1000x24'),
      screen.#firstLine('dbus-daemon', `--config-file=${settings}`, '--print-address'),
    ]);
    variables.DISPLAY = `:${display}`;
    variables.DBUS_SESSION_BUS_ADDRESS = variables.AT_SPI_BUS_ADDRESS = address;
    screen.#start(REGISTRY);
    screen.bus = new Bus(address);
    screen.widgets = new Widgets(screen.bus);
    await Promise.all([
      screen.#firstLine('openbox', '--startup', 'echo ready'),
      screen.bus.offerServices(),
      expect.poll(() => screen.bus.client.listNames()).toContain('org.a11y.atspi.Registry'),
    ]);
    return screen;
  }

  async run(program, ...args) {
    return (await promisify(execFile)(program, args, { env: this.#environment })).stdout;
  }

  press(...keys) {
    return this.run('xdotool', 'key', ...keys);
  }

  type(text) {
    return this.run('xdotool', 'type', '--', text);
  }

  click([x, y]) {
    return this.run('xdotool', 'mousemove', x, y, 'click', '1');
  }

  /** In the menus, from the bar down. */
  async choose(...labels) {
    for (const label of labels) await this.click(await this.widgets.middleOf(label));
  }

  /** Waits for a window with that title, and gives it the keyboard. */
  async focus(title) {
    await expect.poll(() => this.titles()).toContain(title);
    const found = (await this.windows()).find((each) => each.title === title);
    await this.run('xdotool', 'windowactivate', '--sync', found.id);
    return found;
  }

  /** Presses a dialog's first button with Enter, or its second with `Right`. */
  async answer(title, ...keys) {
    await this.focus(title);
    await this.press(...keys, 'Return');
    await expect.poll(() => this.titles()).not.toContain(title);
  }

  async titles() {
    return (await this.windows()).map(({ title }) => title);
  }

  /** As the window manager lists them. */
  async windows() {
    const lines = (await this.run('wmctrl', '-lGx').catch(() => '')).split('\n').filter(Boolean);
    return lines.map((line) => {
      const [id, , x, y, width, height, kind, , ...title] = line.split(/\s+/);
      return { id, kind, title: title.join(' '), bounds: [x, y, width, height].map(Number) };
    });
  }

  /** As a click on the frame's button does. */
  async closeWindow() {
    await this.run('wmctrl', '-ic', (await this.windows())[0].id);
  }

  clipboard() {
    return this.run('xclip', '-o', '-selection', 'clipboard').catch(() => '');
  }

  /** As another program would. */
  async copy(content, type = 'UTF8_STRING') {
    const file = join(this.#folder, 'copied');
    writeFileSync(file, content);
    this.#start('xclip', '-quiet', '-selection', 'clipboard', '-t', type, file);
    const offered = () =>
      this.run('xclip', '-o', '-selection', 'clipboard', '-t', type).catch(() => '');
    await expect.poll(offered).toBe(content.toString());
  }

  /** With the frames and the menu bar. It takes ImageMagick. */
  photograph(file) {
    return this.run('import', '-window', 'root', file);
  }

  async close() {
    for (const { child, ended } of this.#children.toReversed()) {
      child.kill();
      await ended;
    }
    rmSync(this.#folder, { recursive: true, force: true });
  }

  get #environment() {
    return { ...harmlessVariables(), HOME: this.#folder, LANG: 'C.UTF-8', ...this.variables };
  }

  #start(program, ...args) {
    const child = spawn(program, args, {
      env: this.#environment,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    this.#children.push({ child, ended: once(child, 'exit') });
    return child;
  }

  async #firstLine(...words) {
    const [line] = await once(createInterface({ input: this.#start(...words).stdout }), 'line');
    return line;
  }
}
