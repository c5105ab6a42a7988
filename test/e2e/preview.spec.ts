import { SERVE, SERVER } from '../features/preview/server';
import { calls, says } from '../support/world';
import { choose, expect, test } from './window';

test("a terminal's server opens in a frame on another origin, and the agent's page is shown and used", async ({
  open,
  page,
}) => {
  const window = await open({
    files: {
      'serve.cjs': SERVER,
      'index.html': `<body style="margin: 0"><button style="width: 100%; height: 100vh"
        onclick="if (confirm('Buy it?')) console.error('No stock')">Buy</button>`,
    },
    prepare: (world) => void (world.environment.COPPICE_BROWSER = process.env.COPPICE_TEST_BROWSER),
    script: [calls('browser', { action: 'open' }), says('It has a button.')],
  });
  const pane = page.getByRole('region', { name: 'Preview' });
  await window.button('Show or hide: Preview').click();
  await expect(pane).toContainText('No server is running');
  await window.type(SERVE);
  const shop = pane.locator('iframe').contentFrame().getByRole('button', { name: 'Buy' });
  await expect(shop).toBeVisible();
  expect(
    await shop.evaluate(() => [location.hostname, localStorage.length, document.referrer]),
  ).toEqual([expect.stringMatching(/^\w{12}\.localhost$/), 0, '']);
  await choose(pane.getByRole('combobox', { name: 'Size of the page' }), 'Phone');
  await expect.poll(() => shop.evaluate(() => innerWidth)).toBe(390);

  // The browser's own Back and Forward go through the frame's history.
  await shop.evaluate(() => void (location.hash = 'cart'));
  for (const [step, hash] of [
    [-1, ''],
    [1, '#cart'],
  ]) {
    await page.evaluate((by) => history.go(by), step);
    await expect.poll(() => shop.evaluate(() => location.hash)).toBe(hash);
  }

  // A frame tells nothing of itself, so pointing turns to the engine's page.
  const point = pane.getByRole('button', { name: 'Point at an element' });
  await point.click();
  await expect(point).toHaveAttribute('aria-pressed', 'true');
  await page.keyboard.press('Escape');
  await expect(point).toHaveAttribute('aria-pressed', 'false');
  await pane.getByRole('button', { name: 'Your page' }).click();

  await window.send('Look at it');
  await window.answered('It has a button.');
  const picture = pane.getByRole('img', { name: 'The previewed page' });
  await picture.click();
  await expect(pane).toContainText('Buy it?');
  await pane.getByRole('button', { name: 'OK' }).click();
  await pane.getByRole('button', { name: 'Console: 1 error' }).click();
  await pane.getByRole('button', { name: 'Add the errors to the message' }).click();
  await expect(window.composer).toHaveValue(/No stock/);
  expect(await window.barriers()).toEqual([]);
});
