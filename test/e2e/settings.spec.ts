import { FAILING_PROJECT, says } from '../support/world';
import { choose as pick, expect, test } from './window';

test('settings are tested, saved, refused and found from the palette', async ({ open, page }) => {
  const window = await open({ script: [says('OK')] });
  const { world } = window;
  const saved = () => JSON.parse(world.read('../.coppice/config.json'));
  const dialog = page.getByRole('dialog');
  const choose = async (words) => {
    await page.keyboard.press('Control+k');
    await dialog.getByRole('combobox').fill(words);
    await expect(dialog.getByRole('option').first()).toContainText(words, { ignoreCase: true });
    await page.keyboard.press('Enter');
  };

  await window.composer.fill('Half a thought');
  await choose('/status');
  await expect(page.getByRole('complementary')).toContainText('test/scripted');
  await expect(window.composer).toHaveValue('Half a thought');
  await choose('New terminal');
  await expect(window.button('bash 2')).toBeVisible();
  await window.composer.focus();

  await choose('always ask');
  await dialog.getByLabel('Deny').fill('read(.env)\nbash(');
  await page.keyboard.press('Tab');
  await expect(dialog.getByRole('alert')).toContainText('"bash("');
  await dialog.getByLabel('Deny').fill('read(.env)\n\n bash(rm *) ');
  await dialog.getByLabel('Strict sandbox').check();
  await dialog.getByRole('radio', { name: /^review Reads freely/ }).check();
  await expect.poll(saved).toMatchObject({
    permissions: { mode: 'review', deny: ['read(.env)', 'bash(rm *)'] },
    sandbox: { strict: true },
  });

  expect(await window.barriers()).toEqual([]);

  await window.button('Providers and keys').click();
  await dialog.getByRole('region', { name: 'test' }).getByRole('button', { name: 'Test' }).click();
  await expect(dialog).toContainText('test/scripted answered in');

  await window.button('Extensions').click();
  await dialog.getByLabel('Name').fill('docs');
  await dialog.getByLabel('A command').fill('node "my docs/server.js"');
  await page.keyboard.press('Enter');
  const server = dialog.getByRole('listitem', { name: 'docs' });
  // It names a path in the project, so it waits for trust.
  await server.getByRole('button', { name: 'Review…' }).click();
  await dialog.getByRole('button', { name: /^Trust/ }).click();
  await window.button('MCP 0/1').click();
  await expect(server).toContainText('Trying again');
  await server.getByRole('button', { name: 'More for docs' }).click();
  await page.getByRole('menuitem', { name: 'Show log' }).click();
  await expect(server.locator('pre')).toContainText('Cannot find module');

  await expect(dialog.getByRole('list', { name: 'Skills' })).toContainText('commit');
  await server.getByRole('checkbox').uncheck();
  await expect(server).toContainText('Off');
  await expect
    .poll(() => saved().mcpServers)
    .toEqual({ docs: { command: 'node', args: ['my docs/server.js'], disabled: true } });

  const search = dialog.getByRole('searchbox');
  await search.fill('NOTIF');
  await expect(dialog.locator('.setting:visible')).toHaveCount(1);
  await dialog.getByRole('switch', { name: 'Notifications' }).uncheck();
  await expect.poll(() => saved().notifications).toBe(false);
  await search.fill('no such thing');
  await expect(dialog.getByText('No setting matches')).toBeVisible();
  await search.press('Escape');
  await expect(server).toBeVisible();

  await window.button('General').click();
  await window.button('Copy diagnostics').click();
  await expect.poll(() => window.clipboard()).toContain('starts as a server');
  await dialog.getByLabel('Days to keep sessions').fill('90');
  await page.keyboard.press('Escape');
  await expect.poll(() => saved().history).toEqual({ keepDays: 90 });
});

test('paths open in the editor, and the terminal lines up and reaches the agent', async ({
  open,
  page,
}) => {
  const window = await open({
    files: {
      ...FAILING_PROJECT,
      'ambiguous.txt': 'abcd!\n①●!\n',
      'wide.txt': 'abcd|\n日本|\n😀✅|\n①●→±|\n界 sum.js:3\n',
    },
    script: [says('See `sum.js:2`, [the check](check.js#L3) and gone.js.')],
  });
  const opened = window.files.locator('.file');
  await window.send('Where is it?');
  await expect(window.log.getByRole('link')).toHaveText(['sum.js:2', 'the check']);
  await window.log.getByRole('link', { name: 'the check' }).click();
  await expect(opened).toContainText(/check\.js.*Line 3,/s);

  await window.type('clear; cat wide.txt');
  await expect(window.screen).toContainText('sum.js:3');
  const placesOf = (words) =>
    window.screen.evaluate((screen, words) => {
      const walker = document.createTreeWalker(screen, NodeFilter.SHOW_TEXT);
      const places = [];
      while (walker.nextNode()) {
        const at = walker.currentNode.data.indexOf(words);
        if (at < 0) continue;
        const range = new Range();
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + 1);
        places.push(range.getBoundingClientRect().toJSON());
      }
      return places;
    }, words);
  const bars = (await placesOf('|')).map(({ x }) => x);
  expect([bars.length, Math.max(...bars) - Math.min(...bars) < 1]).toEqual([4, true]);

  const [{ x, y }] = await placesOf('sum.js');
  await page.mouse.move(x + 3, y + 6);
  await expect(window.terminal.locator('.xterm')).toHaveAttribute('title', /click to open/);
  await page.keyboard.down('ControlOrMeta');
  await page.mouse.click(x + 3, y + 6);
  await page.keyboard.up('ControlOrMeta');
  await expect(opened).toContainText(/^\W*sum\.js.*Line 3,/s);

  await window.terminal.getByRole('button', { name: /to the agent/ }).click();
  await expect(window.composer).toHaveValue(/^From my terminal:\n```\nabcd\|\n日本\|/);
  await expect(window.composer).toBeFocused();

  await page.keyboard.press('ControlOrMeta+,');
  await page.getByRole('searchbox').fill('ambiguous');
  const width = page.getByRole('combobox', { name: /ambiguous width/ });
  await pick(width, 'wide');
  await expect(width).toHaveText('wide');
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
  await window.type('clear; cat ambiguous.txt');
  await expect(window.screen).toContainText('①●!');
  const [narrow, wide] = await placesOf('!');
  expect(Math.abs(narrow.x - wide.x)).toBeLessThan(1);
});
