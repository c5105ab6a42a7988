// Every screen, checked with axe. With COPPICE_TEST_SCREENSHOTS=FOLDER, each is also checked and
// photographed in both themes at three widths.
import { join } from 'node:path';
import { calls, says } from '../support/world';
import { expect, test } from './window';

const { COPPICE_TEST_SCREENSHOTS: folder } = process.env;

const FILES = {
  'cart.js': `// Prices are in cents.
exports.total = function total(items, discount = 0) {
  const sum = items.reduce((all, item) => all + item.price, 0);
  return sum - sum * discount;
};
`,
  'check.js': `const assert = require('node:assert');
const { total } = require('./cart');

assert.equal(total([{ price: 250, count: 2 }]), 500);
assert.equal(total([{ price: 999, count: 1 }], 0.1), 899);
console.log('2 passed');
`,
};
const edit = (before, after) =>
  calls('edit', { path: 'cart.js', old_string: before, new_string: after });
const WORK = {
  'Fix the cart total': [
    {
      text: 'I will start with the code that the check calls.',
      ...calls('read', { path: 'cart.js' }),
    },
    edit('item.price, 0', 'item.price * item.count, 0'),
    edit('sum - sum * discount', 'Math.round(sum * (1 - discount))'),
    calls('bash', { command: 'node check.js' }),
    says(
      'Both cases pass. `cart.js:3` had two faults:\n\n' +
        '1. It ignored **how many** of each item are in the cart.\n' +
        '2. A discount left fractions of a cent, which are now rounded:\n\n' +
        '```js\ntotal([{ price: 999, count: 1 }], 0.1); // 899\n```',
    ),
  ],
  'Upgrade the dependencies': [calls('bash', { command: 'npm outdated' })],
  'Add gift cards': [
    calls('write', { path: 'gift.js', content: 'exports.cards = [];\n' }),
    { hang: true },
  ],
};

function inspector(window) {
  const { page } = window;
  const sizes = [1600, 1100, 400].map((width) => ({ width, height: width > 400 ? 900 : 800 }));
  let seen = 0;
  return async (name) => {
    expect.soft(await window.barriers(), name).toEqual([]);
    seen++;
    for (const colorScheme of folder ? ['light', 'dark'] : []) {
      await page.emulateMedia({ colorScheme });
      for (const size of sizes) {
        await page.setViewportSize(size);
        await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
        const file = `${String(seen).padStart(2, '0')} ${name} ${colorScheme} ${size.width}`;
        expect.soft(await window.barriers(), file).toEqual([]);
        await page.screenshot({ path: join(folder, `${file}.png`) });
      }
      await page.setViewportSize(sizes[0]);
    }
  };
}

async function choose({ page }, words) {
  await page.keyboard.press('Control+Shift+k');
  await page.getByRole('combobox', { name: 'Command palette' }).fill(words);
  await page.getByRole('option', { name: words }).first().click();
}

test.describe.configure({ timeout: folder ? 1_800_000 : 240_000 });

test('the first screens have no barrier, in the light theme', async ({ open, page }) => {
  await page.emulateMedia({ colorScheme: 'light' });
  const window = await open({ api: null, args: [] });
  const inspect = inspector(window);
  await expect(window.button('Choose a folder')).toBeVisible();
  await inspect('Welcome');
  await window.button('Choose a folder').click();
  await page.getByRole('button', { name: 'shop' }).click();
  await inspect('Folder picker');
  await window.button('Add this folder').click();
  await expect(page.getByText('Choose a model')).toBeVisible();
  await inspect('First run');
  await page.evaluate(() => document.body.append(document.createElement('button')));
  expect(await window.barriers()).toEqual(['button-name: <button></button>']);
});

test('the working screens have no barrier', async ({ open, page }) => {
  const window = await open({
    files: FILES,
    settings: {
      permissions: { allow: ['bash(node check.js)'] },
      worktree: { check: 'node check.js' },
      modelOverrides: { 'test/scripted': { price: { input: 3, output: 15 } } },
    },
    script: ({ userTexts, toolResults }) =>
      WORK[userTexts.find((text) => text in WORK)]?.[toolResults.length] ?? says('Fix the total'),
  });
  const inspect = inspector(window);
  const dialog = page.getByRole('dialog');
  const start = async (message) => {
    await window.sidebar.getByRole('button', { name: /^New agent Alt/ }).click();
    await dialog.getByRole('textbox', { name: 'Task' }).fill(message);
    await window.button('Start').click();
    await expect(dialog).toBeHidden();
    await expect(window.log).toContainText(message);
  };

  await start('Add gift cards');
  await start('Upgrade the dependencies');
  await expect(window.card).toBeVisible();
  await inspect('Approval');
  await start('Fix the cart total');
  await expect(window.button('Checks pass')).toBeVisible();
  await window.type('node check.js');
  await expect(window.screen).toContainText('2 passed');
  await inspect('Workspace');

  await page.keyboard.press('Control+Shift+k');
  await expect(dialog).toBeVisible();
  await inspect('Palette');
  await page.keyboard.press('Escape');
  const dialogs = ['New agent', 'Race', 'Worktrees', 'Share', 'Connect to host', 'Plugins'];
  const commands = ['/setup', '/usage', '/memory', '/search', '/undo', '/rename'];
  for (const name of [...dialogs, ...commands, 'Keyboard shortcuts']) {
    await choose(window, name);
    await expect(dialog).toBeVisible();
    await expect(dialog.getByText('Loading…')).toHaveCount(0);
    await inspect(name.replace('/', ''));
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
  }

  await window.button('Settings').click();
  for (const tab of await dialog
    .getByRole('group', { name: 'Settings' })
    .getByRole('button')
    .all()) {
    await tab.click();
    await expect(dialog.locator('section .row').first()).toBeVisible();
    await inspect(`Settings ${await tab.innerText()}`);
  }
  await page.keyboard.press('Escape');
  await window.sidebar.getByRole('button', { name: /^Board/ }).click();
  await expect(page.getByRole('article')).toHaveCount(3);
  await inspect('Board');
});
