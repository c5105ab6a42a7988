import { calls, says } from '../support/world';
import { choose, expect, test } from './window';

test.use({ locale: 'zh-CN' });

test("the window follows the browser, then /language and the settings, and leaves others' words alone", async ({
  open,
  page,
}) => {
  // The user and the model say things that the catalogue has too.
  const window = await open({ script: [calls('bash', { command: 'touch a' }), says('Stopped.')] });
  const send = async (field, text) => {
    await page.getByRole('textbox', { name: field }).fill(text);
    await page.keyboard.press('Enter');
  };
  await send('消息', '/language ja');
  await expect(page.locator('html')).toHaveAttribute('lang', 'ja');
  await expect(page.getByRole('textbox', { name: 'メッセージ' })).toHaveValue('');
  expect(JSON.parse(window.world.read('../.coppice/config.json')).lang).toBe('ja');

  await send('メッセージ', '/nope');
  await expect(page.getByRole('alert')).toContainText('コマンド /nope はありません。');
  await send('メッセージ', 'Try again.');
  await expect(window.card).toContainText('edits モードではコマンドの前に確認します。');
  await window.card.getByRole('button', { name: /^拒否/ }).click();
  await expect(window.log).toContainText(/Try again\.[^]*Stopped\./);
  expect(window.world.results[0]).toContain('The user denied this call.');

  await page.getByRole('textbox', { name: 'メッセージ' }).fill('A draft');
  await window.button('設定').click();
  await window.button('外観').click();
  await choose(page.getByRole('combobox', { name: '言語' }), 'English');
  await expect(page.getByRole('combobox', { name: 'Language' })).toHaveText('English');
  await page.keyboard.press('Escape');
  await expect(window.composer).toHaveValue('A draft');
});
