import { calls, says, TINY_PNG } from '../support/world';
import { expect, test } from './window';

const ask = (question, more) => calls('ask_user', { question, ...more });
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="160" onload="top.ran = 1">
  <circle cx="150" cy="80" r="60" fill="teal"/><script>top.ran = 1</script></svg>`;

test('questions are answered, a command is explained, and images show', async ({ open, page }) => {
  const window = await open({
    files: { 'chart.svg': SVG, 'dot.png': Buffer.from(TINY_PNG, 'base64') },
    settings: { permissions: { mode: 'review' } },
    script: [
      ask('Which currency?', { options: ['Dollars', 'Yen'] }),
      ask('Which shops?', { options: ['Oslo', 'Kyoto', 'Lima'], multiple: true }),
      ask('What is the rate?'),
      calls('bash', { command: 'cp -v dot.png copy.png', description: 'Keep a copy' }),
      says('It is in `chart.svg`.'),
    ],
  });
  const card = page.getByRole('alertdialog');
  await window.send('Add prices');
  await expect(card).toContainText('Which currency?');
  await window.composer.press('Tab');
  await page.keyboard.press('2');
  await card.getByRole('checkbox', { name: 'Lima' }).check();
  await card.getByRole('textbox').fill('And Rome');
  await page.reload();
  await expect(card).toContainText('Which shops?');
  expect(await window.barriers()).toEqual([]);
  await window.button('Answer').last().click();
  await expect(card).toContainText('What is the rate?');
  await window.send('150');

  await expect(card).toContainText(/cp -v dot.png copy.png\s*The agent says: Keep a copy/);
  await card.getByRole('button', { name: 'Allow' }).first().click();
  await window.answered('It is in');
  expect(window.world.results.slice(0, 3)).toEqual(
    ['Yen', 'Lima\nAnd Rome', '150'].map((text) => `The user answered: ${text}`),
  );
  await expect(window.log).toContainText(/You answered:\s+Yen[^]*Keep a copy/);
  await expect(window.log.getByRole('img', { name: 'copy.png' })).toBeVisible();
  await window.button('chart.svg').last().click();
  await expect(page.getByRole('dialog').getByRole('img', { name: 'chart.svg' })).toHaveJSProperty(
    'naturalWidth',
    300,
  );
  expect(await page.evaluate(() => globalThis.ran)).toBeUndefined();
});
