import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { calls, says } from '../support/world';
import { choose, expect, test } from './window';

/** The set-up waits until the test writes `../go`. */
const GATED_SETUP = { setup: 'until [ -e "$HOME/go" ]; do sleep 0.05; done' };

async function chooseAll(dialog, choices) {
  for (const [name, label] of Object.entries(choices))
    await choose(dialog.getByRole('combobox', { name, exact: true }), label);
}

async function startAgent(window, message, choices = {}) {
  // Until the project is known, the button asks for one.
  await expect(window.sidebar).toContainText('shop');
  await window.sidebar.getByRole('button', { name: /^New agent Alt/ }).click();
  const dialog = window.page.getByRole('dialog');
  await dialog.getByRole('textbox', { name: 'Task' }).fill(message);
  await chooseAll(dialog, choices);
  await window.button('Start').click();
  return dialog;
}

const cardIn = ({ page }, column, title) =>
  page.getByRole('region', { name: column }).getByRole('article', { name: title });

async function restart(window) {
  await window.server.stop();
  await expect(window.page.getByText('connection to Coppice is lost')).toBeVisible();
  await window.serve([]);
  await expect(window.page.getByText('connection to Coppice is lost')).toBeHidden();
}

test('an agent goes from an approval on its card to a passed check', async ({ open, page }) => {
  const window = await open({
    files: { 'a.txt': 'one\n' },
    settings: {
      worktree: { check: 'grep 3 a.txt' },
      modelOverrides: { 'test/scripted': { price: { input: 1000, output: 1000 } } },
    },
    script: ({ toolResults, toolNames }) =>
      toolResults.length > 0 || toolNames.length === 0
        ? { text: 'Counted', usage: { input: 100, output: 20 } }
        : { ...calls('bash', { command: 'seq 3 > a.txt' }), usage: { input: 280, output: 20 } },
  });
  await expect(await startAgent(window, 'Count to three')).toBeHidden();
  await window.button('Board').click();
  const waiting = cardIn(window, 'Needs you', 'Count to three');
  await expect(waiting).toContainText('coppice/count');
  await expect(waiting).toContainText('seq 3 > a.txt');
  await expect(page).toHaveTitle('(1) Board');
  // No agent is on screen for it to stop.
  await page.keyboard.press('Escape');
  await waiting.getByRole('button', { name: 'Allow' }).click();

  const ready = cardIn(window, 'Ready to review', 'Count to three');
  await expect(ready).toContainText('Checks pass');
  await expect(ready).toContainText(/\+3\s*−1\s*1 file\s*just now · \$0\.42/);
  await expect(window.sidebar).toContainText(/Checks pass\s*\+3\s*−1/);
  expect(window.world.read('a.txt')).toBe('one\n');
  await ready.getByRole('button', { name: 'Checks pass' }).click();
  await expect(page.getByLabel('Output of the checks')).toHaveText('3');
});

test('a check can be set from the title bar, and its result goes stale', async ({ open, page }) => {
  const window = await open({ files: { 'a.txt': 'one\n' } });
  await expect(await startAgent(window, '')).toBeHidden();
  await window.more('Run checks');
  await page.getByLabel('Check command').fill('cat a.txt; seq 99; echo Error: no; seq 99; false');
  await window.button('Save and run').click();
  await expect(page.getByLabel('Output of the checks')).toContainText('one');
  await expect(page.getByRole('dialog').locator('mark')).toBeInViewport();
  await page.keyboard.press('Escape');
  await expect(window.button('Checks fail')).toBeVisible();
  await window.type('echo two > a.txt');
  await expect(page.getByRole('main')).toContainText('Changed since the checks');
});

test('"Continue all" picks up after a restart and a quota, but not after a refused key', async ({
  open,
}) => {
  let isBack = false;
  const failures = { Slow: { hang: true }, Quota: { status: 429 }, Key: { status: 401 } };
  const window = await open({
    git: false,
    settings: { maxRetries: 0 },
    script: ({ userTexts }) => (isBack ? says('Done') : failures[userTexts[0]]),
  });
  for (const message of Object.keys(failures))
    await expect(
      await startAgent(window, message, { 'Works in': 'The folder itself' }),
    ).toBeHidden();
  await window.button('Board').click();
  await expect(cardIn(window, 'Needs you', 'Quota')).toContainText('is limiting requests');
  await expect(cardIn(window, 'Needs you', 'Key')).toContainText('Failed');
  await expect(cardIn(window, 'Working', 'Slow')).toBeVisible();
  await restart(window);
  await expect(cardIn(window, 'Needs you', 'Slow')).toContainText('Interrupted');
  isBack = true;
  await window.button('Continue all').click();
  await expect(cardIn(window, 'Ready to review', 'Slow')).toBeVisible();
  await expect(cardIn(window, 'Ready to review', 'Quota')).toBeVisible();
  await window.more('Take off the board', cardIn(window, 'Needs you', 'Key'));
  await expect(window.sidebar).not.toContainText('needs you');
});

test('an unseen agent notifies and counts on the badge, and a click opens it', async ({
  open,
  page,
}) => {
  await page.addInitScript(() => {
    globalThis.notified = [];
    globalThis.Notification = class {
      static permission = 'granted';
      constructor(title, { body }) {
        globalThis.notified.push(Object.assign(this, { title, body }));
      }
      close() {}
    };
    navigator.setAppBadge = async (count) => void (globalThis.badge = count);
  });
  const news = () =>
    page.evaluate(() => [
      globalThis.badge,
      ...globalThis.notified.map(({ title, body }) => `${title}: ${body}`),
    ]);
  const window = await open({
    settings: { worktree: GATED_SETUP },
    script: () => says('Answered.'),
  });
  await expect(await startAgent(window, 'Behind')).toBeHidden();
  await expect(window.sidebar).toContainText('Setting up its worktree');
  await startAgent(window, 'In front', { 'Works in': 'The folder itself' });
  await expect(window.sidebar.getByRole('button', { name: /In front/ })).toContainText('Done');
  window.world.write('../go', '');
  await expect.poll(news).toEqual([1, 'Behind: Done']);
  await page.evaluate(() => globalThis.notified[0].onclick());
  await expect(window.log).toContainText('Behind');
  await expect.poll(news).toEqual([0, 'Behind: Done']);
});

test('a worktree that cannot be made keeps the message, and other choices can be tried', async ({
  open,
}) => {
  const window = await open({
    files: { 'a.txt': 'one\n' },
    script: [calls('bash', { command: 'git branch --show-current' }), says('Seen.')],
    prepare(world) {
      world.git('remote', 'add', 'origin', world.path('../no-such-remote'));
      world.git('branch', 'feature/cart');
      world.write('a.txt', 'mine\n');
    },
  });
  const dialog = await startAgent(window, 'Look', { 'Starts from': 'The base, freshly fetched' });
  await expect(dialog.getByRole('alert')).toContainText('Cannot fetch main from origin');
  await expect(dialog.getByRole('textbox', { name: 'Task' })).toHaveValue('Look');
  expect(window.world.model.requests).toEqual([]);
  await choose(dialog.getByLabel('Starts from'), 'My uncommitted changes');
  await chooseAll(dialog, {
    Mode: 'auto',
    'Starts from': 'An existing branch',
    Branch: 'feature/cart',
  });
  await expect(dialog.getByLabel('Model')).toHaveText('test/scripted');
  await dialog.getByRole('textbox', { name: 'Task' }).press('Enter');
  await expect(window.log).toContainText('Seen.');
  await expect(window.button('Mode: auto')).toBeVisible();
  expect(window.world.results).toEqual(['feature/cart']);
});

test('with hundreds of old sessions, the board shows the recent ones a dozen at a time', async ({
  open,
  page,
}) => {
  const window = await open({ script: [says('Hello.')] });
  await window.send('Copied');
  await expect(window.sidebar).toContainText('Done');
  await window.server.stop();
  const [log] = globSync(join(window.world.home, 'projects/*/sessions/*.jsonl'));
  const text = readFileSync(log, 'utf8');
  for (let index = 0; index < 300; index++) {
    const copy = index < 29 ? text : text.replace(/"at":\d+/g, '"at":1000000000000');
    writeFileSync(
      join(log, `../copy-${index}.jsonl`),
      copy.replace(basename(log, '.jsonl'), `copy-${index}`),
    );
  }
  await window.serve([]);
  await window.button('Board').click();
  const column = page.getByRole('region', { name: 'Ready to review' });
  await expect(column).toContainText(/Ready to review\s*30/);
  await expect(column.getByRole('article')).toHaveCount(12);
  await column.getByRole('button', { name: 'Show 12 more' }).click();
  await expect(column.getByRole('article')).toHaveCount(24);
});
