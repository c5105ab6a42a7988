// The built window, served by the real engine, in a real browser.
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { World } from '../support/world';

export { expect };

export async function choose(select, name) {
  await select.click();
  await select.page().getByRole('listbox').getByRole('option', { name }).first().click();
}

export class Window {
  constructor(page, world) {
    Object.assign(this, { page, world });
    this.composer = page.getByRole('textbox', { name: 'Message' });
    this.log = page.getByRole('log');
    this.card = page.getByRole('alertdialog');
    this.sidebar = page.getByRole('navigation');
    this.changes = page.getByRole('region', { name: 'Changes' });
    this.files = page.getByRole('region', { name: 'Files' });
    this.terminal = page.getByRole('region', { name: 'Terminal' });
    this.screen = this.terminal.locator('.xterm-rows');
  }

  async serve(args) {
    this.server = await this.world.serve([...args, '--port', this.port ?? '0']);
    this.port = new URL(this.server.link).port;
    await this.page.goto(this.server.link);
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** Picks from the menu of the title bar, or of a card. */
  async more(name, within = this.page) {
    await within.getByRole('button', { name: 'More actions' }).click();
    await this.page.getByRole('menuitem', { name, exact: true }).click();
  }

  async send(text) {
    // A dialog's work may show before the dialog has closed, and until then it takes the keys.
    await expect(this.page.locator('dialog[open]')).toHaveCount(0);
    await this.composer.fill(text);
    await this.composer.press('Enter');
  }

  /** An answer shows before its turn has ended, and much is refused until then. */
  async answered(text) {
    await expect(this.log).toContainText(text);
    await expect(this.button('Stop')).toHaveCount(0);
  }

  requested(count) {
    return expect.poll(() => this.world.model.requests.length).toBeGreaterThanOrEqual(count);
  }

  async type(command) {
    await expect(this.screen).toContainText('$');
    await this.terminal.locator('.xterm').click();
    await this.page.keyboard.type(`${command}\n`);
  }

  /** What axe finds serious on the screen as it is. */
  async barriers() {
    // Loading axe again, and describing all that passes, would take longer than the check.
    const axeSource = (await this.page.evaluate(() => 'axe' in globalThis)) ? ';' : undefined;
    const { violations } = await new AxeBuilder({ page: this.page, axeSource })
      .options({ resultTypes: ['violations'] })
      .setLegacyMode()
      .analyze();
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Pastes into the composer, or drops on it, a text or a base64 PNG. */
  transfer(how, { text, png }) {
    const deliver = (field, { how, text, png }) => {
      const data = new DataTransfer();
      if (text) data.setData('text/plain', text);
      const bytes = png && Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
      if (png) data.items.add(new File([bytes], 'image.png', { type: 'image/png' }));
      const common = { bubbles: true, cancelable: true };
      field.dispatchEvent(
        how === 'paste'
          ? new ClipboardEvent(how, { ...common, clipboardData: data })
          : new DragEvent(how, { ...common, dataTransfer: data }),
      );
    };
    return this.composer.evaluate(deliver, { how, text, png });
  }
}

export const test = base.extend({
  /** Opens the project in the window. A test fails if the page throws, or breaks its own policy. */
  async open({ page }, use) {
    const worlds = [];
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on(
      'console',
      (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()),
    );
    await use(async ({ args, prepare, ...options } = {}) => {
      const world = await World.create(options);
      worlds.push(world);
      await prepare?.(world);
      const window = new Window(page, world);
      await window.serve(args ?? [world.project]);
      return window;
    });
    await page.goto('about:blank');
    for (const world of worlds) await world.close();
    expect(faults).toEqual([]);
  },
});
