import { calls, says } from '../support/world';
import { expect, test } from './window';

test('a failed check is shown and handed back, and the mended work lands', async ({
  open,
  page,
}) => {
  const window = await open({
    files: { 'a.txt': 'a\n' },
    settings: {
      permissions: { mode: 'auto' },
      worktree: { check: 'test -f fixed || { echo 1 test fails; false; }' },
    },
    script: [
      calls('bash', { command: 'echo b > b.txt' }),
      says('Written'),
      calls('bash', { command: 'touch fixed' }),
      says('Mended'),
      says('Fix the check'),
    ],
  });
  await window.send('/worktree create one');
  await expect(window.button('More ways to land')).toBeEnabled();
  await window.send('Write b');
  await window.answered('Written');
  await window.button('Land').click();
  const details = page.getByRole('region', { name: 'Landing' });
  await expect(details).toContainText('1 test fails');
  await window.button('Hand back to the agent').click();
  await window.answered('Mended');

  await window.button('More ways to land').click();
  await page.getByRole('menuitem', { name: 'Commit…' }).click();
  await expect(page.getByLabel('Commit message')).toHaveValue('Fix the check');
  await window.button('Commit').click();
  await window.button('Land').click();
  await page.getByRole('button', { name: /^Landed as/ }).click();
  await expect(details).toContainText('Checked on the merged result');
  expect(window.world.git('log', '--format=%s')).toContain('Fix the check');
});
