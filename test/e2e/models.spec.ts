import { startChatGpt } from '../providers/chatgpt';
import { listOf, startServer } from '../providers/server';
import { choose, expect, test } from './window';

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
  await card('LM Studio').getByRole('combobox').click();
  await expect(page.getByRole('option')).toHaveText(['scripted', 'other']);
  await page.keyboard.press('Escape');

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

test('an endpoint is added and removed, and a plan is signed in to by pasting', async ({
  open,
  page,
}) => {
  let chatGpt;
  const prepare = async (world) => void (chatGpt = await startChatGpt(world));
  const window = await open({ models: ['scripted', 'other'], prepare });
  await openSettings(window);
  const dialog = page.getByRole('dialog');

  await window.button('Add an endpoint').click();
  const form = dialog.getByRole('form', { name: 'Add an endpoint' });
  await form.getByLabel('Name').fill('attic');
  await form.getByLabel('Address').fill(chatGpt.url);
  await window.button('Add').click();
  await expect(form.getByRole('alert')).toContainText('gave no list of models');
  await form.getByLabel('Address').fill(`${window.world.model.url}/v1`);
  await expect(form.getByRole('alert')).toBeHidden();
  await window.button('Add').click();
  const attic = dialog.getByRole('region', { name: 'attic' });
  await choose(attic.getByRole('combobox'), 'other');
  await attic.getByRole('button', { name: 'Favourite' }).click();
  await expect(attic.getByRole('button', { name: 'Favourite', pressed: true })).toBeVisible();
  await attic.getByRole('button', { name: 'Remove the endpoint' }).click();
  await window.button('Really remove it').click();
  await expect(attic).toBeHidden();

  const plan = dialog.getByRole('region', { name: 'ChatGPT plan' });
  await window.button('Sign in').click();
  const back = await chatGpt.agree(await plan.getByRole('link').getAttribute('href'));
  await plan.getByRole('textbox').fill(back);
  await window.button('Finish').click();
  await expect(plan).toContainText(/Signed in as ada@example.com[^]*5 hours\s*12% used/);
  await window.button('Sign out').click();
  await expect(plan).toContainText('Not signed in');
  await chatGpt.close();
});
