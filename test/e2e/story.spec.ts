import { FAILING_PROJECT, FIX } from '../support/world';
import { expect, test } from './window';

test('a new user adds a project, enters a key, has a test fixed, and finds it all after a restart', async ({
  open,
  page,
}) => {
  const window = await open({
    api: null,
    args: [],
    files: FAILING_PROJECT,
    models: ['claude-sonnet-5-6'],
    script: FIX.map((step) => ({ ...step, chunkChars: 3, chunkDelayMs: 2 })),
    prepare: (world) => (world.environment.ANTHROPIC_BASE_URL = world.model.url),
  });
  const { world } = window;

  await window.button('Choose a folder').click();
  await page.getByRole('dialog').getByRole('button', { name: 'shop' }).click();
  await expect(page.getByLabel('Folder', { exact: true })).toHaveValue(world.project);
  await window.button('Add this folder').click();

  await page.getByRole('button', { name: /^A key/ }).click();
  await page.getByLabel('Key for Anthropic').fill('dummy-anthropic-key');
  await page.getByLabel('Key for Anthropic').press('Enter');
  await expect(window.button('Model: anthropic/claude-sonnet-5-6')).toBeVisible();
  expect(world.read('../.coppice/.env')).toContain('ANTHROPIC_API_KEY=dummy-anthropic-key');

  await window.send('Fix the failing test');
  await expect(window.card).toContainText('node check.js');
  await expect(window.sidebar).toContainText('Waiting for approval');
  await expect(window.changes).toContainText('return a + b;');
  await window.button('Allow').click();
  await window.answered('Fixed: sum subtracted.');
  expect(world.results.at(-1)).toBe('1 passed');

  await window.type('node check.js');
  await expect(window.screen).toContainText('1 passed');

  await window.server.stop();
  await expect(
    page.getByRole('alert').filter({ hasText: 'connection to Coppice is lost' }),
  ).toBeVisible();
  await window.serve([]);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await expect(window.log).toContainText('Fix the failing test');
  await expect(window.log).toContainText('Fixed: sum subtracted.');
  await expect(window.sidebar).toContainText('Done');

  // A link whose token is wrong says so.
  await page.goto(window.server.link.replace(/token=.*/, 'token=wrong'));
  await expect(page.getByRole('alert')).toContainText('no longer valid');
});

test('with no model a message is kept, until a running Ollama is found by its address', async ({
  open,
  page,
}) => {
  const window = await open({
    api: null,
    models: ['coder:7b'],
    script: [{ text: 'Hello from here.' }],
  });
  const first = await page.getByRole('button', { name: /^Session \w{8}$/ }).innerText();
  await window.send('/clear');
  await expect(window.button(first)).toBeHidden();
  await window.send('Do not lose me');
  await expect(page.getByRole('alert')).toContainText('No model is set up');
  await expect(window.composer).toHaveValue('Do not lose me');
  await expect(window.changes.or(window.terminal)).toHaveCount(0);
  await page.getByRole('button', { name: /^A server of your own/ }).click();
  await expect(window.button('Add')).toBeInViewport();

  await page.getByRole('button', { name: /^A model on this computer/ }).click();
  await page.getByLabel('Address of Ollama').fill(window.world.model.url);
  await window.button('Connect').click();
  await expect(page.getByRole('heading', { name: 'Ollama is ready' })).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(window.button('Model: ollama/coder:7b')).toBeVisible();
  await expect(page.getByRole('alert')).toBeHidden();
  await expect(window.changes).toBeVisible();
  await window.composer.press('Enter');
  await expect(window.log).toContainText('Hello from here.');
  expect(window.world.model.requests).toMatchObject([
    { format: 'ollama', userTexts: ['Do not lose me'] },
  ]);
});
