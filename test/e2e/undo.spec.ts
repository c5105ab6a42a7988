import { calls, says } from '../support/world';
import { choose, expect, test } from './window';

const AUTO = { permissions: { mode: 'auto' } };
const turn = (command, answer) => [calls('bash', { command }), says(answer)];
const lines = (...changed) =>
  Array.from(
    { length: 30 },
    (_, index) => `${changed.includes(index) ? 'changed' : 'line'} ${index}\n`,
  ).join('');

async function twoTurns(open) {
  const window = await open({
    settings: AUTO,
    script: [
      ...turn('echo one > a.txt', 'Wrote one.'),
      ...turn('echo two > a.txt; echo x > b.txt', 'Wrote two.'),
    ],
  });
  for (const [message, answer] of [
    ['First', 'Wrote one.'],
    ['Second', 'Wrote two.'],
  ]) {
    await window.send(message);
    await window.answered(answer);
  }
  return window;
}

async function actOn(window, text, action) {
  const message = window.log.locator('.item').filter({ hasText: text });
  const button = message.getByRole('button', { name: action });
  await window.composer.hover();
  expect(await button.evaluate((it) => it.checkVisibility({ opacityProperty: true }))).toBe(true);
  await button.click();
}

test('"Rewind here" previews, takes back files and conversation, and can itself be taken back', async ({
  open,
  page,
}) => {
  const window = await twoTurns(open);
  const dialog = page.getByRole('dialog');
  await actOn(window, 'Second', 'Rewind here');
  await expect(dialog).toContainText('The conversation loses 3 messages.');
  await expect(dialog.getByRole('listitem')).toHaveText([/a.txt\s+restore/, /b.txt\s+remove/]);
  await dialog.getByRole('button', { name: 'a.txt' }).click();
  await expect(dialog.locator('.added')).toContainText('one');
  expect(window.world.read('a.txt')).toBe('two\n');

  await window.button('Rewind').click();
  await expect(window.composer).toHaveValue('Second');
  await expect(window.log).not.toContainText('Wrote two.');
  expect([window.world.read('a.txt'), window.world.has('b.txt')]).toEqual(['one\n', false]);

  await window.button('Take that back').click();
  await window.button('Redo').click();
  await expect(window.log).toContainText('Wrote two.');
  expect(window.world.read('a.txt')).toBe('two\n');
  await expect(window.composer).toHaveValue('');
});

test('what a command did not name is in doubt, and is undone or kept', async ({ open, page }) => {
  const window = await open({
    settings: AUTO,
    files: {
      '.gitignore': '.env\n',
      '.env': 'A=1\n',
      'gen.sh': 'echo x > made; echo A=2 > .env',
    },
    script: ['once', 'twice'].flatMap((times) =>
      turn('sh gen.sh; echo x > named', `Generated ${times}.`),
    ),
  });
  const { world, changes } = window;
  for (const [times, button, made] of [
    ['once', 'Undo everything', false],
    ['twice', 'Undo, but keep those 2 files', true],
  ]) {
    await window.send('Generate');
    await window.answered(`Generated ${times}.`);
    await choose(changes.getByLabel('Which changes'), 'Last turn');
    await expect(changes.getByText("may be someone else's")).toHaveCount(2);
    await expect(changes).toContainText('git ignores this file');
    await expect(changes).not.toContainText('A=2');

    await window.button('Undo the last turn').click();
    await expect(page.getByRole('dialog')).toContainText('2 files changed while a command ran');
    await window.button(button).click();
    await expect(window.log.getByText('Undid the changes to')).toHaveCount(made ? 2 : 1);
    expect([world.has('named'), world.has('made'), world.read('.env')]).toEqual([
      false,
      made,
      made ? 'A=2\n' : 'A=1\n',
    ]);
    await window.send('/undo');
    await expect(page.getByRole('dialog')).toContainText('There is no change to undo.');
    await page.keyboard.press('Escape');
  }
});

test('/undo names a file that the user has edited since, and a fork opens beside its original', async ({
  open,
  page,
}) => {
  const window = await twoTurns(open);
  window.world.write('b.txt', 'mine\n');
  await window.send('/undo');
  await expect(page.getByRole('dialog')).toContainText(/b.txt\s+later edits overlap/);
  await window.button('Undo all but 1 file').click();
  await expect(window.log).toContainText('Undid the changes to a.txt');
  await expect.poll(() => window.world.read('a.txt')).toBe('one\n');
  expect(window.world.read('b.txt')).toBe('mine\n');

  // Outside a worktree too, Commit is in view and in the palette, and both find one message.
  const message = page.getByRole('textbox', { name: 'Commit message' });
  await window.changes.getByText('Commit…').click();
  await message.fill('Keep one');
  await page.keyboard.press('Escape');
  await page.reload();
  await expect(window.composer).toBeFocused();
  await page.keyboard.press('ControlOrMeta+K');
  await page.keyboard.type('Commit…');
  await page.keyboard.press('Enter');
  await expect(message).toHaveValue('Keep one');
  await window.button('Commit').click();
  await expect(message).toHaveCount(0);
  expect(window.world.git('log', '-1', '--format=%s')).toContain('Keep one');

  await actOn(window, 'Second', 'Fork');
  await expect(window.sidebar.getByRole('button', { name: /Fork: First/ })).toHaveAttribute(
    'aria-current',
    'true',
  );
  await expect(window.composer).toHaveValue('Second');
  await expect(window.log).not.toContainText('Wrote two.');
});

test('the pane has scopes, reverts a hunk or a file, and folds what was viewed', async ({
  open,
}) => {
  const window = await open({
    settings: AUTO,
    files: { 'a.txt': lines(), '../next.txt': lines(2, 25) },
    script: turn('cp ../next.txt a.txt', 'Copied.'),
  });
  const { world, changes } = window;
  world.write('mine.txt', 'by hand\n');
  await window.send('Go');
  await window.answered('Copied.');
  await expect(changes).toContainText('2 files');
  await choose(changes.getByLabel('Which changes'), 'Last turn');
  await expect(changes).toContainText('1 file');
  await expect(changes).toContainText('changed 25');

  await window.button('Revert hunk').last().click();
  await expect(changes).not.toContainText('changed 25');
  expect(world.read('a.txt')).toBe(lines(2));

  await changes.getByLabel('Viewed').check();
  await expect(changes).not.toContainText('changed 2');
  world.write('a.txt', lines(2, 3));
  await expect(changes.getByLabel('Viewed')).not.toBeChecked();

  await window.button('Revert a.txt').click();
  await expect(changes).toContainText('No changes');
  expect([world.read('a.txt'), world.read('mine.txt')]).toEqual([lines(), 'by hand\n']);
});
