import { calls, says } from '../support/world';
import { expect, test } from './window';

test('a compaction is marked in the whole conversation, and /context shows what is left', async ({
  open,
  page,
}) => {
  const window = await open({
    files: { 'a.txt': 'a line of the file\n'.repeat(300) },
    script: [
      calls('read', { path: 'a.txt' }),
      says('It is a list.'),
      says('## Task\nLook at the **heron** list.'),
    ],
  });
  await window.send('Look at a.txt');
  await expect(window.sidebar).toContainText('Done');
  await window.send('/compact herons');
  await page.getByRole('button', { name: /was summarised for the model/ }).click();
  await expect(window.log).toContainText(/Look at a.txt.*It is a list.*Look at the heron list/s);

  await window.send('/context ');
  await expect(
    page.getByRole('row', { name: /Summary of the earlier conversation/ }),
  ).toBeVisible();
});
