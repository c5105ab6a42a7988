import { rmSync } from 'node:fs';
import { choose, expect, test } from './window';

test('the diff follows the folder, unified or split, and says what it cannot show', async ({
  open,
}) => {
  const window = await open({ files: { 'a.js': 'const a = 1;\n', 'gone.txt': 'bye\n' } });
  const { world, changes } = window;
  await expect(changes).toContainText('No changes');
  world.write('a.js', 'const a = 2;\n');
  world.write('new <b>.txt', '<i>fresh</i>\n');
  world.write('blob.bin', Buffer.from([1, 0, 2]));
  world.write('huge.txt', 'x\n'.repeat(1_500_000));
  rmSync(world.path('gone.txt'));

  for (const text of [
    '5 files',
    'const a = 2;',
    'new <b>.txt',
    '<i>fresh</i>',
    'bye',
    'A binary file.',
    'too large',
  ]) {
    await expect(changes).toContainText(text);
  }
  await expect(changes.locator('.hljs-number')).toHaveText(['1', '2']);
  await expect(changes.locator('mark')).toHaveText(['1', '2']);
  await window.button('Split').click();
  await expect(changes.locator('.pair').first()).toHaveText(/const a = 1;.*const a = 2;/);
  world.write('a.js', 'const a = 3;\n');
  await expect(changes).toContainText('const a = 3;');
  world.commit();
  await expect(changes).toContainText('No changes');

  // A long diff draws only what is on screen.
  window.world.write(
    'long.txt',
    Array.from({ length: 20_000 }, (_, index) => `line ${index}\n`).join(''),
  );
  await expect(window.changes).toContainText('line 10');
  expect(await window.changes.locator('.line').count()).toBeLessThan(200);

  // The lines around a hunk, which stay as the file changes.
  const svg = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>\n`;
  world.write('z.svg', svg(10));
  world.commit();
  const edit = (from, to) => world.write('long.txt', world.read('long.txt').replace(from, to));
  const line = (text) => changes.getByText(text, { exact: true }).last();
  edit('line 50\n', 'line fifty\n');
  await window.button('Show 20 lines above').click();
  await expect(line('line 27')).toBeVisible();
  edit('line 0\n', '');
  await expect(changes).toContainText('23 unchanged lines');
  await window.button('Comment on line 28').click();
  await expect(changes.getByRole('textbox')).toBeFocused();
  expect((await changes.getByRole('textbox').boundingBox()).y).toBeGreaterThan(
    (await line('line 28').boundingBox()).y,
  );
  await window.button('Cancel').click();

  // Many files get a list, which leads to each.
  for (let index = 0; index < 12; index++) world.write(`more/${index}.txt`, 'x\n'.repeat(300));
  world.write('z.svg', svg(20));
  await changes.getByRole('textbox', { name: 'Filter files' }).fill('z.s');
  await changes.getByRole('group', { name: 'List of files' }).getByTitle('z.svg').click();
  await expect(changes.locator('figcaption')).toHaveText(['Before · 10 × 9', 'After · 20 × 9']);
  await expect(changes.getByRole('img', { name: 'After: z.svg' })).toBeInViewport();
  expect(await window.barriers()).toEqual([]);
});

test('a terminal keeps its scrollback and its Ctrl keys, has tabs, takes a flood and is resized', async ({
  open,
  page,
}) => {
  const window = await open();
  await window.send('First');
  await window.type('echo kept-$((6 * 7))');
  await expect(window.screen).toContainText('kept-42');
  await page.reload();
  await expect(window.screen).toContainText('kept-42');
  await window.sidebar.getByRole('button', { name: /^New agent Alt/ }).click();
  await choose(page.getByLabel('Works in'), 'The folder itself');
  await window.button('Start').click();
  await expect(page.getByText('What should be done in shop?')).toBeVisible();
  await expect(window.screen).toContainText('kept-42');

  await window.button('New terminal').click();
  await expect(window.button('bash 2')).toHaveAttribute('aria-current', 'true');
  await expect(window.screen).not.toContainText('kept-42');
  await window.type('exit');
  await expect(window.screen).toContainText('kept-42');

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('Split the terminal to the right\n');
  const [left, right] = [window.screen.first(), window.screen.last()];
  await expect(window.terminal.getByRole('textbox').nth(1)).toBeFocused();
  await page.keyboard.type('echo Pin-$((1 + 1)); seq 99; echo pin-$((1 + 1))\n');
  await expect(right).toContainText('pin-2');
  await expect(left).not.toContainText('pin');
  await page.keyboard.press('Control+Shift+f');
  await window.terminal.getByRole('textbox', { name: 'Find in the terminal' }).fill('pin-2');
  await expect(window.terminal.getByRole('status')).toHaveText('2 of 2');
  await page.keyboard.press('Enter');
  await expect(right).toContainText('Pin-2');
  await page.keyboard.press('Escape');
  await page.keyboard.type('exit\n');
  await expect(window.screen).toHaveCount(1);
  await expect(window.terminal.getByRole('textbox')).toBeFocused();

  await window.type('seq 300000; echo end-$((1 + 1))');
  await expect(window.screen).toContainText('end-2');

  const columns = async (mark) => {
    await window.type(`clear; echo ${mark}=$(stty size | cut -d' ' -f2).`);
    const pattern = new RegExp(`${mark}=(\\d+)\\.`);
    await expect(window.screen).toContainText(pattern);
    return Number(pattern.exec(await window.screen.textContent())[1]);
  };
  // The desktop's first window.
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect.poll(async () => (await window.terminal.boundingBox()).width).toBeLessThan(650);
  const before = await columns('before');
  expect(before).toBeGreaterThanOrEqual(80);
  expect(
    (await page.getByRole('region', { name: 'Conversation' }).boundingBox()).width,
  ).toBeGreaterThan(560);
  await expect(window.changes).toBeInViewport({ ratio: 0.99 });
  await window.button('Maximise: Terminal').click();
  expect(await columns('maximised')).toBeGreaterThan(150);
  await window.button('Restore: Terminal').click();
  await window.button('Show or hide: Changes').click();
  expect(await columns('after')).toBe(before);
  await page.keyboard.press('Control+b');
  await expect(window.sidebar).toBeVisible();

  // Its key hides it from inside, and leads into it from elsewhere.
  await page.keyboard.press('Control+Backquote');
  await expect(window.terminal).toHaveCount(0);
  await expect(window.composer).toBeFocused();
  await page.keyboard.press('Control+Backquote');
  await expect(window.terminal.getByRole('textbox')).toBeFocused();
  await page.keyboard.press('Control+Shift+d');
  await expect(window.changes).toBeVisible();
});

test('panes are dragged and arranged, they and the theme are remembered, and a narrow window has tabs', async ({
  open,
  page,
}) => {
  const window = await open();
  await window.composer.press('ControlOrMeta+b');
  await page.keyboard.press('ControlOrMeta+,');
  await window.button('Appearance').click();
  await window.button('Light').click();
  await expect(window.button('Light')).toHaveAttribute('aria-pressed', 'true');
  await page.emulateMedia({ colorScheme: 'dark' });
  // The theme is in the page as it is served, so its first paint is right.
  expect(await (await page.reload()).text()).toContain('<html data-theme="light"');
  await expect(window.changes).toBeVisible();
  await expect(window.sidebar).toHaveCount(0);
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'light');

  const tab = (name) => page.getByRole('tab', { name });
  const boxOf = (pane) => pane.boundingBox();
  const dragTab = async (name, to) => {
    await tab(name).hover({ position: { x: 14, y: 14 } });
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 6 });
    await page.mouse.up();
  };
  await window.type('echo kept-$((6 * 7))');
  const screen = await window.screen.elementHandle();
  const changes = await boxOf(window.changes);
  await dragTab('Terminal', { x: changes.x + 300, y: changes.y - 15 });
  await expect(window.changes).toHaveCount(0);
  await tab('Changes').click({ position: { x: 14, y: 14 } });
  await expect(window.terminal).toHaveCount(0);
  await dragTab('Terminal', { x: 800, y: 925 });
  await expect.poll(async () => (await boxOf(window.terminal))?.width).toBe(1600);
  expect(await screen.evaluate((rows) => rows.isConnected)).toBe(true);

  // The palette and the keys do as much.
  await window.changes.click();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('Changes: Wider');
  await page.keyboard.press('Enter');
  await expect.poll(async () => (await boxOf(window.changes)).width).toBeCloseTo(960, -1);
  await page
    .getByRole('separator', { name: 'Resize the panes' })
    .and(page.locator('[aria-orientation=vertical]'))
    .press('ArrowRight');
  await page.reload();
  await expect.poll(async () => (await boxOf(window.changes))?.width).toBeCloseTo(936, -1);
  expect(await window.barriers()).toEqual([]);
  await window.button('Arrange: Changes').click();
  await page.getByRole('menuitem', { name: 'Reset the layout' }).click();
  await expect.poll(async () => (await boxOf(window.terminal)).x).toBeGreaterThan(800);

  await page.setViewportSize({ width: 400, height: 800 });
  await expect(window.changes).toHaveCount(0);
  await page.getByRole('tab', { name: 'Changes' }).click();
  await expect(window.changes).toContainText('No changes');
});

test('two agents stand side by side, and the keys and panes follow the one in use', async ({
  open,
  page,
}) => {
  const window = await open();
  await window.send('First');
  await expect(window.sidebar).toContainText('First');
  await window.sidebar.getByRole('button', { name: /^New agent Alt/ }).click();
  await window.button('Start').click();
  await expect(page.getByText(/^What should be done/)).toBeVisible();
  await window.send('Second');
  await expect(window.sidebar).toContainText('Second');
  await window.sidebar.getByTitle('First').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Open side by side' }).click();

  const [first, second] = ['First', 'Second'].map((name) => page.getByRole('region', { name }));
  const heading = page.getByRole('heading', { level: 2, name: /^(First|Second)$/ });
  await expect(first.getByRole('textbox')).toBeFocused();
  await expect(heading).toHaveText('First');
  const log = await first.getByRole('log').elementHandle();
  await second.getByRole('textbox').click();
  await page.keyboard.type('Only here\n');
  await expect(second.getByRole('log')).toContainText('Only here');
  await expect(heading).toHaveText('Second');
  expect(await log.evaluate((own) => [own.isConnected, /Only/.test(own.textContent)])).toEqual([
    true,
    false,
  ]);

  await page.reload();
  await expect(second.getByRole('textbox')).toBeFocused();
  expect((await second.boundingBox()).x).toBeLessThan((await first.boundingBox()).x);
  await window.button('Arrange: Second').click();
  await page.getByRole('menuitem', { name: 'Close' }).click();
  await expect(heading).toHaveText('First');
  await expect(window.composer).toBeFocused();
});
