import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { calls, says } from '../support/world';
import { choose, expect, test } from './window';

const code = (changes = {}) =>
  Array.from({ length: 30 }, (_, at) => `const value${at + 1} = ${changes[at + 1] ?? 0};\n`).join(
    '',
  );

test('comments follow their lines, and go to the agent together', async ({ open, page }) => {
  const window = await open({
    files: { 'a.js': code() },
    script: [
      calls('read', { path: 'a.js' }),
      calls('edit', { path: 'a.js', old_string: '= 55', new_string: '= limit' }),
      says('Comment 1: It now comes from the limit.'),
    ],
  });
  const { world, changes } = window;
  const field = page.getByRole('textbox', { name: 'Comment' });
  const thread = (line) => page.getByRole('article', { name: `Thread on a.js, line ${line}` });
  world.write('a.js', code({ 5: 55, 20: 2020 }));
  await window.button('Comment on line 5').click();
  await expect(field).toBeFocused();
  await field.fill('No <b>magic</b> numbers.');
  world.write('a.js', `// One\n${code({ 5: 55, 20: 2020 })}`);
  await thread(6).getByRole('button', { name: 'Add to review' }).click();
  await expect(window.button('Send 1 comment')).toBeVisible();

  await expect(thread(6)).toContainText('No <b>magic</b> numbers.');
  await window.button('Split').click();
  await window.button('Comment on line 21').click();
  await field.fill('Is this a year?');
  await window.button('Send to agent').click();
  await expect(thread(6)).toContainText('It now comes from the limit.');
  await expect(thread(6)).toContainText('line changed');
  expect(world.model.requests[0].userTexts.join()).toMatch(/a\.js:6.*magic.*a\.js:21.*year/s);

  await choose(changes.getByLabel('Which changes'), 'Since last review');
  await expect(changes.locator('.line.added')).toHaveText([/= limit/]);
  await expect(thread(21)).toContainText('const value20 = 2020;');
  await thread(6).getByRole('button', { name: 'Resolve' }).click();
  await expect(thread(6)).toHaveCount(0);
  await window.button('1 resolved').click();
  await thread(6).getByRole('button', { name: 'Reply' }).click();
  await page.getByRole('textbox', { name: 'Reply' }).fill('Name it better.');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(window.button('Send 1 comment')).toBeVisible();
  await window.button('Mark reviewed').click();
  await expect(changes.locator('.line')).toHaveCount(0);
});

test('a worktree shows its work since the base, and a conflict with its hunks', async ({
  open,
  page,
}) => {
  const paths = {};
  const args = [];
  const window = await open({
    files: { 'src/charge.js': code() },
    args,
    async prepare(world) {
      for (const name of ['retry', 'cents'])
        paths[name] = (await world.run(['worktree', 'create', name])).stdout.trim();
      writeFileSync(join(paths.retry, 'src/charge.js'), code({ 5: "'retry'" }));
      world.git('-C', paths.retry, 'commit', '-qam', 'Retry');
      args.push(paths.retry);
    },
  });
  await expect(window.changes.getByLabel('Which changes')).toHaveText('Since main');
  await expect(window.changes).toContainText("const value5 = 'retry';");

  writeFileSync(join(paths.cents, 'src/charge.js'), code({ 5: "'cents'" }));
  await page.getByTitle('Will conflict with “cents” in charge.js').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('group', { name: 'This agent' })).toContainText("= 'retry'");
  await expect(dialog.getByRole('group', { name: '“cents”' })).toContainText("= 'cents'");
  writeFileSync(join(paths.cents, 'src/charge.js'), code({ 25: "'cents'" }));
  await expect(dialog).toHaveCount(0);

  window.world.write('src/charge.js', code({ 5: "'main'" }));
  window.world.commit();
  await expect(page.getByTitle('Will conflict with main in charge.js')).toBeVisible();
});

test('a file opens in the editor at its first change, and a revert asks before it deletes one', async ({
  open,
  page,
}) => {
  test.skip(process.platform === 'win32', 'The stand-in editor is a shell script.');
  const editor = '#!/bin/sh\necho "$@" > "$HOME/opened"\n';
  const window = await open({ files: { 'a.js': code(), '../code': editor, '../opened': '' } });
  const { world } = window;
  chmodSync(world.path('../code'), 0o755);
  world.configure({ editor: { command: world.path('../code') } });
  world.write('a.js', code({ 12: 99 }));
  await expect(window.changes).toContainText('= 99');
  await window.button('Open a.js in the editor').click();
  await expect(window.files).toContainText('Line 12, column 1');
  await window.button('More for this file').click();
  await page.getByRole('menuitem', { name: 'Open in external editor' }).click();
  await expect.poll(() => world.read('../opened')).toBe(`--goto ${world.path('a.js')}:12\n`);

  await page.keyboard.press('ControlOrMeta+Shift+D');
  world.commit();
  world.write('notes.txt', 'hours of work\n');
  await window.button('Revert notes.txt').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  await window.button('Revert notes.txt').click();
  expect(world.has('notes.txt')).toBe(true);
  await window.button('Delete file').click();
  await expect(window.changes).toContainText('No changes');
  expect(world.has('notes.txt')).toBe(false);
});
