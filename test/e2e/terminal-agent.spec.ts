import { join } from 'node:path';
import { REPOSITORY } from '../support/world';
import { choose, expect, test } from './window';

test("a typed command takes the conversation's place, and its turn is undone", async ({
  open,
  page,
}) => {
  const window = await open({ files: { 'a.txt': 'a\n' } });
  await window.composer.press('Alt+n');
  await choose(page.getByRole('combobox', { name: 'Agent', exact: true }), /A command/);
  await page
    .getByRole('textbox', { name: 'Command' })
    .fill(`node "${join(REPOSITORY, 'test/support/terminal-agent.mjs')}"`);
  await page.getByRole('button', { name: 'Start', exact: true }).click();

  const pane = page.getByRole('region', { name: 'node', exact: true });
  const button = (name) => pane.getByRole('button', { name, exact: true });
  await expect(pane).toContainText('sandbox and rules do not hold');
  await expect(button('Undo')).toBeEnabled();
  await page.keyboard.type('WRITE b.txt new\n');
  await expect(window.changes).toContainText('b.txt');
  await button('Undo').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(window.changes).not.toContainText('b.txt');

  await button('Stop').click();
  await button('Start again').click();
  await expect(pane).not.toContainText('Finished.');
  await expect(pane).toContainText('agent>');
  expect(await window.barriers()).toEqual([]);
});
