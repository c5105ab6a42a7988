import { readFileSync } from 'node:fs';
import { startRegistry } from '../engine/plugins/registry';
import { expect, test } from './window';

const FREEZE = readFileSync('examples/plugins/freeze.ts', 'utf8');

test('a plugin is found, read and installed, asks a question, and is turned off', async ({
  open,
  page,
}) => {
  const window = await open({
    async prepare(world) {
      const manifest = { name: 'coppice-plugin-freeze', description: 'Keeps <b>edits</b> out' };
      await (await startRegistry(world)).add(manifest, { 'index.ts': FREEZE });
    },
  });
  const dialog = page.getByRole('dialog');
  await window.button('Settings').click();
  await window.button('Extensions').click();
  await window.button('Manage…').click();
  await dialog.getByRole('textbox').fill('freeze');
  await window.button('Search').click();
  await window.button('Look at coppice-plugin-freeze').click();
  await dialog.getByRole('button', { name: /index\.ts/ }).click();
  await expect(dialog).toContainText(/Keeps <b>edits<\/b> out.*Edits are frozen/s);
  await window.button('Install').click();
  await expect(dialog.getByRole('checkbox', { name: /^freeze 1\.0\.0/ })).toBeChecked();

  await dialog.getByRole('listitem', { name: 'web' }).getByRole('button').click();
  await dialog.getByLabel(/^searxng/).fill('http://127.0.0.1:1');
  await page.keyboard.press('Enter');
  await expect.poll(() => window.world.read('../.coppice/config.json')).toContain('127.0.0.1:1"');
  await window.button('Close').click();

  await window.send('/freeze on');
  await expect(window.composer).toHaveAttribute('placeholder', /Tab/);
  await window.composer.press('Tab');
  await expect(page.getByRole('textbox', { name: 'Why?' })).toBeFocused();
  await page.keyboard.type('A release\n');
  await expect(page.locator('footer').last()).toContainText('Frozen');

  await window.send('/plugins ');
  await dialog.getByRole('checkbox', { name: /^freeze/ }).click();
  await expect
    .poll(() => window.world.read('../.coppice/config.json'))
    .toMatch(/"disabled": \[\s*"freeze"/);
});

test("a plugin's questions keep what was put on them, except a secret", async ({ open, page }) => {
  const plugin = `export default (api) => api.registerCommand({
    name: 'ask',
    async run(_text, { session: { ui } }) {
      const options = ['unit', 'browser', 'speed'].map((value) => ({ value }));
      const answers = [
        await ui.multiSelect({ title: 'Which tests?', options, initial: ['unit'] }),
        await ui.input({ title: 'Token', secret: true }),
        await ui.editor({ title: 'Notes' }),
      ];
      ui.setStatus('answers', JSON.stringify(answers));
    },
  });`;
  const window = await open({ files: { '../.coppice/plugins/ask.js': plugin } });
  await window.send('/ask ');
  await page.getByRole('checkbox', { name: 'speed' }).check();
  await page.reload();
  await expect(page.getByText('2 of 3 chosen')).toBeVisible();
  await window.button('Done').click();
  await page.getByRole('textbox', { name: 'Token' }).fill('hunter2');
  expect(await page.evaluate(() => JSON.stringify({ ...localStorage }))).not.toContain('hunter2');
  await window.button('Done').click();
  await page.getByRole('textbox', { name: 'Notes' }).fill('Slow ones last');
  await page.reload();
  await window.button('Done').click();
  await expect(page.getByText('[["unit","speed"],"hunter2","Slow ones last"]')).toBeVisible();
  await expect(window.composer).toHaveValue('');
});
