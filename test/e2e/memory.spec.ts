import { writeFileSync } from 'node:fs';
import { expect, test } from './window';

test('notes are viewed, edited, deleted and brought back', async ({ open, page }) => {
  const window = await open({ files: { '../.coppice/memory/style.md': 'Short <b>answers</b>' } });
  await window.send('Remember: deploy with kestrel.');
  await expect(window.log).toContainText('Saved to memory for this project');
  await window.send('/memory');
  const dialog = page.getByRole('dialog', { name: 'Memory' });
  const field = dialog.getByRole('textbox', { name: 'Text of the note' });
  await window.button('Delete the note').click();
  await expect(dialog).toContainText('No notes yet');
  await dialog.getByRole('button', { name: 'Undo' }).click();
  await expect(dialog.getByRole('listitem')).toContainText('deploy with kestrel');

  await window.button('All projects (1)').click();
  await expect(dialog.getByRole('listitem')).toContainText('Short <b>answers</b>');
  await window.button('Edit the note').click();
  await field.fill('Long answers');
  await field.press('Escape');
  await page.reload();
  await window.send('/memory');
  await expect(field).toHaveValue('Long answers');
  writeFileSync(window.world.path('../.coppice/memory/style.md'), 'Changed elsewhere');
  await window.button('Save').click();
  await expect(dialog.getByRole('alert')).toContainText('changed meanwhile');
  await expect(field).toHaveValue('Long answers');
  await window.button('Save').click();
  await expect(field).toBeHidden();
  expect(window.world.read('../.coppice/memory/style.md')).toBe('Long answers\n');

  await dialog.getByRole('checkbox', { name: /^Learn/ }).check();
  await expect
    .poll(() => JSON.parse(window.world.read('../.coppice/config.json')).memory)
    .toEqual({ tidy: true });
});
