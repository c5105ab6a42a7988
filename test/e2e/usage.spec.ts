import { calls, says } from '../support/world';
import { expect, test } from './window';

const usage = { input: 500, output: 100, cacheRead: 1500 };

test('an unknown price is given, and a budget pauses the agent until it may go on', async ({
  open,
  page,
}) => {
  const script = [says('Hello.'), calls('glob', { pattern: '*' }), says('Finished.')];
  const window = await open({ script: script.map((step) => ({ ...step, usage })) });
  await window.send('Hi');
  await window.answered('Hello.');
  await page.getByRole('button', { name: /cost unknown/ }).click();
  const dialog = page.getByRole('dialog');
  const row = dialog.getByRole('row', { name: /test\/scripted/ });
  await expect(row.getByRole('cell')).toHaveText(['1', '2k', '75%', '100', 'unknown']);

  await window.button('Set the price').click();
  const price = dialog.getByRole('form', { name: 'Price of test/scripted' });
  await price.getByLabel('In').fill('250');
  await price.getByLabel('Out').fill('5000');
  await page.keyboard.press('Enter');
  await expect(row).toContainText('$1.00');
  await expect(
    dialog.getByRole('img', { name: /\$1\.00 · 2\.1k tokens · 75% cached/ }),
  ).toBeVisible();

  await dialog.getByLabel('Per run').fill('0.5');
  await page.keyboard.press('Enter');
  await expect.poll(() => window.world.read('../.coppice/config.json')).toContain('"perRun": 0.5');
  await page.keyboard.press('Escape');
  await expect(page.locator('footer').filter({ hasText: '$1.00' }).last()).toBeVisible();
  await expect(page.getByRole('button', { name: /cost unknown/ })).toBeHidden();
  await window.send('Work');
  await expect(window.log).toContainText('Paused: this run has cost $1.00');
  await window.log.getByRole('button', { name: /Go on|Try again/ }).click();
  await expect(window.log).toContainText('Finished.');
});
