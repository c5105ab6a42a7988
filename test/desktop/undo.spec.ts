import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { choose } from '../e2e/window';
import { sandboxWorks } from '../support/sandbox-works';
import { calls, says } from '../support/world';
import { expect, test } from './support/app';

const { COPPICE_TEST_SCREENSHOTS } = process.env;

test('with default settings, a turn is undone and a removed worktree comes back', async ({
  launch,
  screen,
}) => {
  const { window, world, page } = await launch({
    settings: { sandbox: {} },
    files: { 'notes.md': 'Plans\n', 'gen.sh': 'echo made > made.txt; mkdir cache' },
    script: [
      calls('bash', { command: 'sh gen.sh; chmod 600 notes.md; echo hello > named.txt' }),
      says('Generated.'),
    ],
  });
  const photograph = async (name) =>
    COPPICE_TEST_SCREENSHOTS && screen.photograph(join(COPPICE_TEST_SCREENSHOTS, `${name}.png`));
  const dialog = page.getByRole('dialog');

  await window.send('Generate');
  if (!sandboxWorks) await window.button('Allow').click();
  await expect(window.log).toContainText('Generated.');
  await choose(window.changes.getByLabel('Which changes'), 'Last turn');
  await expect(window.changes).toContainText('644 → 600');
  await expect(window.sidebar).toContainText('+2');
  await photograph('last-turn');
  await window.button('Undo the last turn').click();
  await expect(dialog.getByRole('listitem')).toHaveText([
    /named.txt/,
    /notes.md.*600 → 644/s,
    /cache\/.*someone else's/s,
    /made.txt.*someone else's/s,
  ]);
  await photograph('undo-preview');
  await window.button('Undo everything').click();
  await expect(window.log).toContainText('Undid the changes to');
  expect([world.has('cache'), statSync(world.path('notes.md')).mode & 0o777]).toEqual([
    false,
    0o644,
  ]);
  await expect(window.sidebar).not.toContainText('+2');

  await window.send('/worktree create shop');
  await expect(page.getByText('coppice/shop').first()).toBeVisible();
  const [{ path }] = JSON.parse((await world.run(['worktree', 'list', '--json'])).stdout);
  writeFileSync(join(path, 'draft.txt'), 'hours of work');
  await window.sidebar.getByRole('button', { name: /^Board/ }).click();
  await window.button('Worktrees').click();
  await window.button('Remove').click();
  await expect(dialog).toContainText('draft.txt');
  await photograph('remove');
  await window.button('Discard this work and remove').click();
  await expect(dialog).toContainText('Kept for 14 more days');
  expect(await dialog.getByRole('listitem', { name: 'shop' }).count()).toBe(1);
  await dialog.getByText('Files', { exact: true }).click();
  await window.button('Empty…').click();
  await expect(dialog).toContainText('draft.txt');
  await photograph('removed');
  await page.keyboard.press('Escape');

  await window.sidebar
    .getByRole('button', { name: /Generate/ })
    .first()
    .click();
  await expect(page.getByText("This conversation's worktree has been removed")).toBeVisible();
  await photograph('gone');
  await window.button('Restore').click();
  await expect.poll(() => existsSync(join(path, 'draft.txt'))).toBe(true);
});
