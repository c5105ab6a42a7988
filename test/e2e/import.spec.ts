import { CLAUDE_FILE, claudeFile, reply, user } from '../features/import/support';
import { expect, test } from './window';

test('the import is offered once with a preview, and stays in the palette', async ({
  open,
  page,
}) => {
  const mcpServers = { docs: { command: 'docs', disabled: true }, tracker: { command: 'tracker' } };
  const window = await open({
    files: { '../.claude.json': JSON.stringify({ mcpServers }) },
    prepare: (world) =>
      world.write(
        CLAUDE_FILE,
        claudeFile(world.project, [user('Mend the till'), reply('m', 'It is mended.')]),
      ),
  });
  const dialog = page.getByRole('dialog', { name: 'Import from other agents' });
  await expect(dialog).toContainText('1 session');
  expect(await window.barriers()).toEqual([]);
  await dialog.getByLabel('tracker').uncheck();
  await dialog.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(dialog.getByText('Imported', { exact: true })).toHaveCount(2);
  expect(Object.keys(JSON.parse(window.world.read('../.coppice/config.json')).mcpServers)).toEqual([
    'docs',
  ]);

  await page.reload();
  await page.getByText('Mend the till').first().click();
  await expect(page.getByText('It is mended.')).toBeVisible();
  await page.keyboard.press('Control+k');
  await page.getByRole('dialog').getByRole('combobox').fill('Import from');
  await page.keyboard.press('Enter');
  await expect(dialog.getByText('Already here')).toHaveCount(2);
});
