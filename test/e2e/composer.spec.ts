import { says, TINY_PNG } from '../support/world';
import { expect, test } from './window';

test('commands complete, an unknown one is kept back, and so is half a composition; arrows recall', async ({
  open,
  page,
}) => {
  const window = await open();
  await window.composer.pressSequentially('/eff');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText([/\/effort/]);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveCount(6);
  await page.keyboard.type('xh');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['xhigh']);
  await page.keyboard.press('Enter');
  await expect(window.button('Effort: xhigh')).toBeVisible();

  await window.send('/help');
  await expect(page.getByRole('complementary')).toContainText('/resume [id]');
  await window.send('/nonsense now');
  await expect(page.getByRole('alert')).toContainText('There is no command /nonsense');
  await expect(window.composer).toHaveValue('/nonsense now');
  expect(window.world.model.requests).toEqual([]);

  // The Enter that ends a composition does not send.
  await window.composer.fill('');
  const browser = await page.context().newCDPSession(page);
  await browser.send('Input.imeSetComposition', {
    text: 'にほん',
    selectionStart: 3,
    selectionEnd: 3,
  });
  await browser.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await browser.send('Input.insertText', { text: '日本' });
  await page.keyboard.type('!');
  await page.keyboard.press('Enter');
  await expect(window.sidebar).toContainText('Done');
  expect(window.world.model.requests.map(({ userTexts }) => userTexts)).toEqual([['日本!']]);

  for (const [key, shown] of [
    ['Up', '日本!'],
    ['Up', '/nonsense now'],
    ['Down', '日本!'],
    ['Down', ''],
  ]) {
    await page.keyboard.press(`Arrow${key}`);
    await expect(window.composer).toHaveValue(shown);
  }
});

test('/copy, /clear and /resume act on the window, and the pills on the session', async ({
  open,
  page,
}) => {
  const window = await open({ models: ['scripted', 'other'], script: [says('The first answer.')] });
  await window.send('The first question');
  await expect(window.sidebar).toContainText('Done');
  await expect(page.getByRole('contentinfo')).toContainText(
    /Context [\d.]+k? \/ 128k.*In [\d.]+k? · out \d.*Session \w{8}/s,
  );
  await window.send('/copy');
  await expect.poll(() => window.clipboard()).toBe('The first answer.');
  await window.send('/clear');
  await expect(page.getByText('What should be done in shop?')).toBeVisible();
  await window.send('/resume');
  await page
    .getByRole('listbox')
    .getByRole('option', { name: /The first question/ })
    .click();
  await expect(window.log).toContainText('The first answer.');

  await window.button('Model: test/scripted').click();
  await page.keyboard.type('other');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['test/other']);
  await page.keyboard.press('Enter');
  await expect(window.button('Model: test/other')).toBeVisible();
  // Shift+Tab never reaches auto.
  for (const mode of ['plan', 'ask', 'review', 'edits']) {
    await window.composer.press('Shift+Tab');
    await expect(window.button(`Mode: ${mode}`)).toBeVisible();
  }
});

test('a mentioned file, a long paste and images all reach the model', async ({ open, page }) => {
  const window = await open({ files: { 'src/deep/prices.txt': 'tea 3\n' } });
  const pasted = Array.from({ length: 40 }, (_, index) => `log line ${index} $&`).join('\n');
  await window.composer.pressSequentially('See @price');
  await page.getByRole('listbox').getByRole('option', { name: 'src/deep/prices.txt' }).click();
  await window.transfer('paste', { text: pasted });
  await window.transfer('paste', { png: TINY_PNG });
  await window.transfer('drop', { png: TINY_PNG });
  await expect(window.composer).toHaveValue('See @src/deep/prices.txt [Pasted text 1: 40 lines]');
  await expect(window.button('Remove the image')).toHaveCount(2);
  // A reading waits for the writing before it.
  await page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open('keyval-store'));
    await done(database.transaction('keyval').objectStore('keyval').count());
  });
  await page.reload();
  await expect(window.button('Remove the image')).toHaveCount(2);
  await window.composer.press('Enter');

  await expect(window.sidebar).toContainText('Done');
  await expect(window.log.getByAltText('Attached image')).toHaveCount(2);
  const [{ userTexts, body }] = window.world.model.requests;
  expect(userTexts[0]).toBe(`See @src/deep/prices.txt ${pasted}`);
  expect(userTexts[1]).toContain('tea 3');
  expect(body.messages[1].content.filter(({ type }) => type === 'image_url')).toHaveLength(2);
});

test('a queued message can be edited, and Esc returns it with its image', async ({
  open,
  page,
}) => {
  const window = await open({ script: [{ hang: true }] });
  await window.send('Start');
  // What is queued before the request leaves would go with it.
  await window.requested(1);
  await window.transfer('paste', { png: TINY_PNG });
  await expect(window.button('Remove the image')).toBeVisible();
  await window.send('Also this');
  await window.button('Edit the queued message').click();
  await expect(window.composer).toHaveValue('Also this');
  await window.send('Also that');
  await expect(page.getByRole('list', { name: 'Queued' })).toContainText('Also that');
  await page.keyboard.press('Escape');
  await expect(window.composer).toHaveValue('Also that');
  await expect(window.button('Remove the image')).toBeVisible();
});
