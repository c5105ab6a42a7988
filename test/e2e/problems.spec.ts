import { toyServer } from '../features/diagnostics/toy';
import { calls, says } from '../support/world';
import { expect, test } from './window';

test('Problems and the editor show what an edit broke, until it is mended', async ({
  open,
  page,
}) => {
  const window = await open({
    files: { 'a.toy': 'def one\ndef two\n', 'b.toy': 'DUBIOUS\nuse one\nuse two\n' },
    settings: { languageServers: toyServer().languageServers },
    script: [
      calls('edit', { path: 'a.toy', old_string: 'def one', new_string: 'BROKEN <b>now</b>' }),
      says('Changed.'),
    ],
  });
  const { files } = window;
  const pane = page.getByRole('region', { name: 'Problems' });
  await window.button('Show or hide: Problems').click();
  await expect(pane).toContainText('Nothing has been checked');
  await window.send('Change it');
  await window.answered('Changed.');
  await expect(pane).toContainText('Bad BROKEN <b>now</b>');
  await pane.getByRole('button', { name: 'Check all files' }).click();
  await expect(pane.getByRole('status')).toHaveText('2 errors, 1 warning');
  await pane.getByRole('button', { name: 'Put the problems of b.toy' }).click();
  await expect(window.composer).toHaveValue(/b.toy:1:1 warning: Dubious\nb.toy:2:1 error: No one/);

  await pane.getByRole('button', { name: 'No one' }).click();
  await expect(files).toContainText('Line 2, column 1');
  await expect(files.locator('.cm-lintRange-error')).toHaveText('use one');
  expect(await window.barriers()).toEqual([]);
  await page.keyboard.press('Shift+End');
  await page.keyboard.type('use two');
  await page.keyboard.press('ControlOrMeta+s');
  await expect(pane.getByRole('status')).toHaveText('1 error, 1 warning');
  await expect(files.locator('.cm-lintRange-error')).toHaveCount(0);

  await files
    .getByText('use two')
    .first()
    .hover({ position: { x: 40, y: 8 } });
  await expect(page.locator('.cm-tooltip')).toHaveText('toy two');
  for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'F12']) await page.keyboard.press(key);
  await expect(files.locator('.cm-lintRange-error')).toHaveText('BROKEN <b>now</b>');
});
