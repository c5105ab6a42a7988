import { listOf, startServer } from '../providers/server';
import { expect, test } from './window';

const openSettings = (window) => window.sidebar.getByRole('button', { name: /Settings/ }).click();

test('presets ask for a key, or are connected', async ({ open, page }) => {
  const azure = await startServer({ 'GET /openai/v1/models': listOf('gpt-6.2-sol') });
  const window = await open({ models: ['scripted', 'other'] });
  await openSettings(window);
  const more = page.getByRole('group', { name: 'More providers' });
  const card = (name) => page.getByRole('region', { name, exact: true });
  await expect(more.getByRole('button')).toHaveCount(8);

  await more.getByRole('button', { name: 'Gemini' }).click();
  await expect(card('Gemini').getByPlaceholder('set GEMINI_API_KEY')).toBeFocused();

  await more.getByRole('button', { name: 'LM Studio' }).click();
  await expect(page.getByLabel('Address of LM Studio')).toHaveValue('http://localhost:1234');
  await page.getByLabel('Address of LM Studio').fill(`${window.world.model.url}/v1`);
  await page.keyboard.press('Enter');
  await expect(card('LM Studio').getByRole('option')).toHaveText(['scripted', 'other']);

  await more.getByRole('button', { name: 'Azure' }).click();
  await page.getByLabel('Address of Azure').fill(azure.url);
  await page.getByLabel('Key for Azure').fill('dummy-azure');
  expect(await window.barriers()).toEqual([]);
  await page.keyboard.press('Enter');
  await page.getByLabel('Model of Azure').fill('team-large');
  await page.keyboard.press('Enter');
  await expect(card('Azure').getByRole('button', { name: 'In use' })).toBeVisible();
  await azure.close();
});

test('a new agent takes the model in the settings, whatever the one on screen has', async ({
  open,
  page,
}) => {
  const window = await open({ models: ['scripted', 'other'] });
  await window.send('Hello');
  await window.requested(1);
  window.world.configure({ model: 'test/other' });
  await page.keyboard.press('Alt+n');
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByLabel('Model')).toHaveValue('test/other');
  await dialog.getByRole('textbox').fill('Next');
  await page.keyboard.press('Enter');
  await expect.poll(() => window.world.model.requests.at(-1).body.model).toBe('other');
});
