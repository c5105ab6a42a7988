import { calls, says } from '../support/world';
import { expect, test } from './window';

const AUTO = { permissions: { mode: 'auto' } };
const bash = (command) => calls('bash', { command });
const board = (window) => window.sidebar.getByRole('button', { name: /^Board/ }).click();
const column = (page, name) => page.getByRole('region', { name });

test('a failed check is shown and handed back, and the mended work lands', async ({
  open,
  page,
}) => {
  const window = await open({
    files: { 'a.txt': 'a\n' },
    settings: {
      permissions: { mode: 'auto' },
      worktree: { check: 'test -f fixed || { echo 1 test fails; false; }' },
    },
    script: [
      calls('bash', { command: 'echo b > b.txt' }),
      says('Written'),
      says('Drafted'),
      calls('bash', { command: 'touch fixed' }),
      says('Mended'),
      says('Drafted again'),
      says('Fix the check'),
    ],
  });
  await window.send('/worktree create one');
  await expect(window.button('More actions')).toBeEnabled();
  await window.send('Write b');
  await window.answered('Written');
  await expect(window.button('Checks fail')).toBeVisible();
  const message = page.getByRole('textbox', { name: 'Commit message' });
  const askToLand = async () => {
    await window.more('Land with a message…');
    await expect(page.getByRole('dialog').filter({ has: message })).toContainText(/\d files?/);
  };
  await askToLand();
  await message.fill('Add b');
  await message.press('ControlOrMeta+Enter');
  const details = page.getByRole('dialog', { name: 'Landing' });
  await expect(details).toContainText('1 test fails');
  await window.button('Hand back to the agent').click();
  await window.answered('Mended');
  await expect(window.log.getByRole('heading')).toHaveText('Coppice');
  await askToLand();
  await expect(message).toHaveValue('Add b');
  await window.button('Cancel').click();

  await window.more('Commit…');
  await expect(page.getByLabel('Commit message')).toHaveValue('Fix the check');
  await window.button('Commit').click();
  await window.button('Land').click();
  await window.button('Landed on main').click();
  await expect(details).toContainText('Checked on the merged result');
  expect(window.world.git('log', '--format=%s')).toContain('Fix the check');
});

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
  await expect(column(page, 'Ready to review').getByRole('article')).toHaveCount(3);
  await window.button('Land all').click();
  for (const title of ['Raise the price', 'Write the notes']) {
    await expect(column(page, 'Landed').getByRole('article', { name: title })).toContainText(
      /on main.*\+1.*1 file/s,
    );
  }
  await expect(card('Lower the price')).toContainText('Conflicts with main in price.txt');
  await expect(card('Lower the price').getByText(/price\.txt/i)).toHaveCount(1);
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
