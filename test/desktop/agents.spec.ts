import { addHostedAgent } from '../support/hosted';
import { expect, test } from './support/app';

test('a hosted agent works in the packed app, and ends with it even if that is killed', async ({
  launch,
}) => {
  let hosted;
  const turns = { Mend: [{ run: 'echo new > a.txt' }, { leave: true, say: 'Mended.' }] };
  const app = await launch({
    files: { 'a.txt': 'old\n' },
    prepare: (world) => (hosted = addHostedAgent(world, { turns })),
  });
  const { window, page } = app;
  await window.button('Model: test/scripted').click();
  await page.getByRole('option', { name: 'small' }).click();
  await expect(window.button('Agent: small')).toBeVisible();
  await window.send('Mend it');
  await window.button('Allow').click();
  await window.answered('Mended.');
  expect([app.world.read('a.txt'), hosted.alive().length]).toEqual(['new\n', 2]);
  app.child.kill('SIGKILL');
  await expect.poll(hosted.alive).toEqual([]);
});
