import { calls, says } from '../support/world';
import { expect, test } from './window';

test('a job has a tab with its live output and a stop button', async ({ open, page }) => {
  const command = "seq 200; until [ -e go ]; do sleep 0.05; done; echo '<b>ready</b>'; sleep 60";
  const window = await open({
    settings: { permissions: { mode: 'auto' } },
    script: [calls('job_start', { command }), says('It runs.')],
  });
  await window.send('Start it');
  const tab = window.terminal.getByRole('button', { name: /^Job 1: seq 200/ });
  await tab.click();
  const output = page.getByRole('group', { name: 'Output of job 1' });
  await expect(output).toContainText('200');
  window.world.write('go', '');
  await expect(output).toContainText('<b>ready</b>');
  await expect
    .poll(() => output.evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight))
    .toBeLessThan(2);

  await window.button('Stop job 1').click();
  await expect(window.terminal.getByRole('status')).toHaveText('Stopped by you');
  await window.button('Close job 1').click();
  await expect(tab).toBeHidden();
  await expect(window.screen).toContainText('$');
});
