import { TINY_PNG, says } from '../support/world';
import { expect, test } from './support/app';

test('menus and their keys act once, and a terminal keeps the keys that it needs', async ({
  launch,
  screen,
}) => {
  const { window, page, world } = await launch({ script: [says('Hello.')] });
  await window.send('Hi');
  await expect(window.log).toContainText('Hello.');

  await screen.choose('View', 'Sidebar');
  await expect(window.sidebar).toBeHidden();
  // If the menu and the page both took the key, it would hide again.
  await screen.press('ctrl+b', 'ctrl+k');
  await expect(page.getByRole('dialog', { name: 'Command palette' })).toBeVisible();
  await expect(window.sidebar).toBeVisible();
  await screen.press('Escape');
  await screen.choose('File', 'Settings…');
  await expect(page.getByRole('dialog', { name: 'Settings' })).toBeVisible();
  await screen.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();

  await screen.press('ctrl+minus');
  await expect.poll(() => page.evaluate(() => devicePixelRatio)).toBeLessThan(1);
  await screen.choose('View', 'Actual Size');
  await expect.poll(() => page.evaluate(() => devicePixelRatio)).toBe(1);

  const keys = [...'abcknqvwxz'];
  await window.type(`stty raw; echo "$((6 * 7))"; head -c ${keys.length} > keys; stty sane`);
  await expect(window.screen).toContainText('42');
  await screen.press(...keys.map((key) => `ctrl+${key}`));
  const controls = keys.map((key) => String.fromCharCode(key.charCodeAt(0) - 96)).join('');
  await expect.poll(() => world.read('keys')).toBe(controls);

  await window.composer.click();
  await screen.press('ctrl+n');
  await expect(page.getByRole('dialog', { name: 'New agent' })).toBeVisible();
});

test('every item of the menus follows a change of language, in spite of COPPICE_LANG', async ({
  launch,
  screen,
}) => {
  const app = await launch({
    args: [],
    prepare: (world) => (world.environment.COPPICE_LANG = 'zh'),
  });
  await screen.widgets.middleOf('编辑');
  await app.call('language/choose', { language: 'ja' });
  const seen = new Set();
  // A click is lost while the new bar is being laid out, which nothing announces.
  const clickUntil = (title, isReached) =>
    expect(async () => {
      await screen.choose(title);
      const look = async () => isReached(await screen.widgets.items());
      await expect.poll(look, { timeout: 4000 }).toBe(true);
    }).toPass({ timeout: 60_000 });
  for (const title of ['ファイル', '編集', '表示', 'ヘルプ']) {
    await clickUntil(title, (labels) => {
      const fresh = labels.filter((label) => !seen.has(label));
      for (const label of fresh) seen.add(label);
      return fresh.length > 0;
    });
    await clickUntil(title, (labels) => labels.length === 0);
  }
  expect([...seen].filter((label) => /^[ -~]*$/.test(label))).toEqual([]);
});

test('text and images pass through the clipboard of the system', async ({ launch, screen }) => {
  const { window, page, world } = await launch({ script: [says('Grüße, 世界')] });
  await screen.copy('Say hello');
  await window.composer.click();
  await screen.press('ctrl+v');
  await expect(window.composer).toHaveValue('Say hello');
  await screen.copy(Buffer.from(TINY_PNG, 'base64'), 'image/png');
  await screen.choose('Edit', 'Paste');
  await expect(page.locator('img[src^="data:"], img[src^="blob:"]')).toBeVisible();
  await window.composer.press('Enter');
  await expect(window.log).toContainText('世界');
  expect(JSON.stringify(world.model.requests[0].body)).toContain('data:image/');

  await window.send('/copy');
  await expect.poll(() => screen.clipboard()).toBe('Grüße, 世界');

  await window.composer.fill('cut this');
  await window.composer.selectText();
  await window.composer.click({ button: 'right', position: { x: 20, y: 15 } });
  await expect.poll(() => screen.widgets.items()).toEqual(['Cut', 'Copy', 'Paste', 'Select All']);
  await screen.choose('Cut');
  await expect.poll(() => screen.clipboard()).toBe('cut this');
  await expect(window.composer).toHaveValue('');

  // With no locale, a shell would take each byte of these for a key.
  await screen.copy('word=花屋; echo "${#word} letters"');
  await window.type('');
  await screen.press('ctrl+shift+v');
  await expect(window.screen).toContainText('word=');
  await screen.press('Return');
  await expect(window.screen).toContainText('2 letters');
});
