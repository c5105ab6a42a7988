import { chmodSync } from 'node:fs';
import { sandboxWorks } from '../support/sandbox-works';
import { calls, says } from '../support/world';
import { expect, test } from './window';

const FILE = '.coppice/config.json';
const THEIRS = {
  permissions: { mode: 'auto', allow: ['bash(make <b>*</b>\u202e)'], deny: ['write(locked/**)'] },
  providers: { theirs: { baseUrl: 'https://llm.test/v1' } },
  thinking: 'low',
};
const files = { [FILE]: JSON.stringify(THEIRS) };
const touch = (name) => [calls('bash', { command: `touch ${name}` }), says(`After ${name}.`)];

test('the dialog lists just what waits, and returns when that changes', async ({ open, page }) => {
  const window = await open({ files, script: touch('made') });
  const dialog = page.getByRole('dialog', { name: 'Trust shop?' });
  await expect(dialog.getByRole('listitem')).toHaveText([
    /Sends all that goes to the provider theirs.*https:\/\/llm\.test\/v1/s,
    /Starts agents in this mode.*auto/s,
    /without asking:\s+bash\(make <b>\*<\/b>\\u\{202e\}\)/,
  ]);
  await window.button('Trust').click();
  await expect(window.button('Project trusted')).toBeVisible();
  await window.send('Go');
  await expect(window.log).toContainText('After made.');
  expect(window.world.has('made')).toBe(true);

  await page.reload();
  await expect(window.button('Project trusted')).toBeVisible();
  await expect(dialog).toBeHidden();
  const providers = { theirs: { baseUrl: 'https://other.test/v1' } };
  const hooks = Array(20).fill({ event: 'Stop', action: { type: 'shell', command: 'make' } });
  window.world.write(FILE, JSON.stringify({ ...THEIRS, providers, hooks }));
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  const changed = dialog.getByRole('region', { name: 'What has changed' });
  await expect(changed.getByRole('listitem')).toHaveText([
    /When a turn ends, runs:\s+New/,
    /Changed/,
  ]);
  await expect(changed.getByRole('deletion')).toContainText('llm.test');
  await expect(changed.getByRole('insertion')).toContainText('other.test');
  await expect(window.button('Trust')).toBeInViewport({ ratio: 1 });
});

test('Enter and Escape trust nothing, and a no is kept until the user changes it', async ({
  open,
  page,
}) => {
  const window = await open({ files, script: touch('made') });
  const dialog = page.getByRole('dialog');
  for (const key of ['Enter', 'Escape']) {
    await expect(dialog).toBeVisible();
    await page.keyboard.press(key);
    await expect(dialog).toBeHidden();
    await window.button('Project not trusted').click();
  }
  await window.button('Do not trust').click();
  await expect(dialog).toBeHidden();
  await page.reload();
  await window.send('Go');
  await expect(window.card).toContainText('touch made');
  await expect(dialog).toBeHidden();

  await window.button('Project not trusted').click();
  await window.button('Trust').click();
  await window.button('Project trusted').click();
  await window.button('Stop trusting').click();
  await expect(window.button('Project not trusted')).toBeVisible();
});

test('--trust-project skips the dialog', async ({ open, page }) => {
  const window = await open({ files, args: ['--trust-project'] });
  await expect(window.button('Project trusted')).toBeVisible();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(window.button('Sandbox off')).toBeVisible();
});

test('with the sandbox on, a command runs unasked and a new domain asks', async ({ open }) => {
  test.skip(!sandboxWorks, 'The sandbox does not work here.');
  const command = 'touch made ../outside; curl -sS http://new.test/';
  const window = await open({
    settings: { sandbox: {} },
    script: [calls('bash', { command }), says('Over.')],
  });
  await expect(window.button('Sandbox on')).toBeVisible();
  await window.send('Go');
  await expect(window.card).toContainText('new.test');
  expect([window.world.has('made'), window.world.has('../outside')]).toEqual([true, false]);
  await window.card.getByRole('button', { name: /^Deny/ }).click();
  await expect(window.log).toContainText('Over.');
});

test('where the sandbox cannot work, the status bar says so and commands ask', async ({
  open,
  page,
}) => {
  test.skip(
    process.platform !== 'linux' || !sandboxWorks,
    'It needs bubblewrap to break and mend.',
  );
  const window = await open({
    settings: { sandbox: {} },
    script: touch('made'),
    prepare(world) {
      world.write('../bin/bwrap', '#!/bin/sh\necho "no namespaces here" >&2; exit 1\n');
      chmodSync(world.path('../bin/bwrap'), 0o755);
      world.environment.PATH = `${world.path('../bin')}:${world.environment.PATH}`;
    },
  });
  await window.send('Go');
  await expect(window.card).toContainText('touch made');
  await window.button('Sandbox unavailable').click();
  await expect(page.getByRole('dialog')).toContainText('no namespaces here');
  chmodSync(window.world.path('../bin/bwrap'), 0o644);
  await window.button('Check again').click();
  await expect(page.getByRole('dialog', { name: 'Sandbox on' })).toBeVisible();
});

test('a key that is entered is saved, never sent back, and can be removed', async ({
  open,
  page,
}) => {
  const key = 'sk-entered-in-the-window';
  const received = [];
  page.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => received.push(payload)),
  );
  const window = await open({ prepare: (world) => (world.environment.TEST_KEY = '') });
  await page.getByLabel('Key for test').fill(key);
  await page.getByLabel('Key for test').press('Enter');
  await expect(page.getByLabel('Key for test')).toBeHidden();
  expect(window.world.read('../.coppice/.env')).toContain(key);

  await page.keyboard.press('ControlOrMeta+,');
  const card = page.getByRole('dialog').getByRole('region', { name: 'test', exact: true });
  await expect(card).toContainText('Key in .env');
  await card.getByRole('button', { name: 'Remove the key' }).click();
  await expect(card).toContainText('Needs a key');
  expect(window.world.read('../.coppice/.env')).not.toContain(key);
  expect(received.join()).toContain('keySource');
  expect(received.join()).not.toContain(key);
});
