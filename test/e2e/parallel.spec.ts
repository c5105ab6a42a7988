import { calls, says } from '../support/world';
import { expect, test } from './window';

const AUTO = { permissions: { mode: 'auto' } };
const bash = (command) => calls('bash', { command });
const board = (window) => window.sidebar.getByRole('button', { name: /^Board/ }).click();
const column = (page, name) => page.getByRole('region', { name });

test('three agents work at once, a conflict is forecast, and all three land', async ({
  open,
  page,
}) => {
  const FIRST = {
    'Raise the price': 'echo "price = 2" > price.txt',
    'Write the notes': 'echo "a draft" > notes.txt',
    'Lower the price': 'echo "price = 0" > price.txt',
  };
  const [mayFinish, mayResolve] = [Promise.withResolvers(), Promise.withResolvers()];
  function play({ userTexts, toolResults }) {
    const [message, ...later] = userTexts.filter((text) => !text.startsWith('<note>'));
    if (toolResults.length === 0) return bash(FIRST[message]);
    if (later.length === 0) return mayFinish.promise;
    if (toolResults.length > 1) return says('Done as asked.');
    return message === 'Write the notes'
      ? bash('echo "the notes" > notes.txt')
      : mayResolve.promise;
  }
  const window = await open({
    files: { 'price.txt': 'price = 1\n' },
    settings: { ...AUTO, worktree: { check: 'grep -q price price.txt' } },
    script: play,
  });
  const { world } = window;
  const card = (title) => page.getByRole('article', { name: title });

  for (const message of Object.keys(FIRST)) {
    await window.sidebar.getByRole('button', { name: /^New agent Alt/ }).click();
    await page.getByRole('textbox', { name: 'Task' }).fill(message);
    await window.button('Start').click();
    await expect(window.log).toContainText(message);
  }
  await board(window);
  await expect(column(page, 'Working').getByRole('article')).toHaveCount(3);
  await expect(card('Raise the price')).toContainText(
    /Will conflict with .Lower the price. in price.txt/,
  );
  await expect(card('Lower the price')).toContainText(/Will conflict with .Raise the price./);
  await expect(card('Write the notes')).not.toContainText('conflict');
  expect(world.git('status', '--porcelain')).toBe('');
  mayFinish.resolve(says('Done.'));
  await expect(column(page, 'Ready to review').getByRole('article')).toHaveCount(3);

  await window.sidebar.getByRole('button', { name: /Write the notes/ }).click();
  await window.changes.getByText('a draft').hover();
  await window.button('Comment on line 1').click();
  await page.getByRole('textbox', { name: 'Comment' }).fill('Not a draft, please');
  await window.button('Send to agent').click();
  await window.answered('Done as asked.');
  expect(world.model.requests.flatMap(({ userTexts }) => userTexts).join()).toMatch(
    /notes\.txt.*Not a draft, please/s,
  );

  await board(window);
  // "Land all" takes only what it knows to have changes.
  for (const title of Object.keys(FIRST)) await expect(card(title)).toContainText('1 file');
  await window.button('Land all').click();
  for (const title of ['Raise the price', 'Write the notes']) {
    await expect(column(page, 'Landed').getByRole('article', { name: title })).toContainText(
      /on main.*\+1.*1 file/s,
    );
  }
  await expect(card('Lower the price')).toContainText('Conflicts with main in price.txt');
  await expect(card('Lower the price').getByText(/conflict|price\.txt/i)).toHaveCount(1);
  await card('Lower the price').getByRole('button', { name: 'Hand back to the agent' }).click();
  await expect(column(page, 'Working').getByRole('article')).toHaveCount(1);
  expect(world.read('price.txt')).toBe('price = 2\n');
  mayResolve.resolve(bash('echo "price = 2 or 0" > price.txt'));
  await expect(
    column(page, 'Ready to review').getByRole('article', { name: 'Lower the price' }),
  ).toBeVisible();
  await card('Lower the price').getByRole('button', { name: 'Land', exact: true }).click();
  await expect(column(page, 'Landed').getByRole('article')).toHaveCount(3);
  expect([
    world.read('price.txt'),
    world.read('notes.txt'),
    world.git('status', '--porcelain'),
  ]).toEqual(['price = 2 or 0\n', 'the notes\n', '']);

  world.git('branch', '--move', 'trunk');
  await card('Write the notes').getByRole('button', { name: 'Conflicts unknown' }).click();
  await expect(page.getByRole('dialog')).toContainText('The base main is gone.');
});

test('a race is started, compared side by side, and decided', async ({ open, page }) => {
  const window = await open({
    files: { answer: 'none\n' },
    models: ['wrong', 'right'],
    settings: { ...AUTO, worktree: { check: 'grep -q right answer' } },
    script: ({ body, toolResults }) =>
      toolResults.length > 0 ? says('Done.') : bash(`echo ${body.model} > answer`),
  });
  await board(window);
  await window.button('Race…').click();
  await expect(page.getByLabel('Attempt 2', { exact: true })).toHaveValue('test/right');
  await page.getByRole('textbox', { name: 'Task' }).fill('Find the answer');
  await window.button('Start the race').click();
  // Until the window hears of the race, each attempt has a card with a longer name.
  await expect(page.getByRole('article', { name: 'Find the answer', exact: true })).toContainText(
    /test\/right.*Check passes.*test\/wrong.*Check fails/s,
  );

  const inSidebar = (name) => window.sidebar.getByRole('button', { name });
  await expect(inSidebar(/A · wrong · Find the answer/)).toContainText('Checks fail');
  await expect(inSidebar(/B · right · Find the answer/)).toContainText('Checks pass');

  await window.button('Compare').click();
  await expect(page.getByRole('dialog').locator('.line.added')).toHaveText([/right/, /wrong/]);
  await window.button('Land this, archive the rest').first().click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect.poll(() => window.world.read('answer')).toBe('right\n');
  await expect(column(page, 'Landed').getByRole('article')).toHaveCount(1);
});
