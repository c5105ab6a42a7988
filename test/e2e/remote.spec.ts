import { SERVE, SERVER } from '../features/preview/server';
import { HAS_SSHD, SshServer } from '../support/sshd';
import { calls, FAILING_PROJECT, FIX, says, World } from '../support/world';
import { expect, test } from './window';

test.skip(!HAS_SSHD, 'There is no sshd.');

let there;
let ssh;
test.afterEach(async () => {
  await ssh?.close();
  await there?.close();
});

test('an agent on another machine is followed through a dropped link and a restart', async ({
  open,
  page,
}) => {
  there = await World.create({
    files: { ...FAILING_PROJECT, 'serve.cjs': SERVER, 'index.html': 'Far away' },
    script: [
      ...FIX,
      calls('write', { path: 'notes.md', content: 'Written while nobody watched\n' }),
      says('Noted. See notes.md'),
    ],
  });
  const window = await open({
    async prepare(here) {
      ssh = await SshServer.start(here, there);
      ssh.write('known_hosts', '');
    },
  });
  const dialog = page.getByRole('dialog');
  const machine = window.sidebar.getByRole('region', { name: 'big' });
  await window.composer.fill('A draft for this machine');

  await window.button('Connect to host').click();
  await dialog.getByRole('button', { name: 'big' }).click();
  await expect(dialog).toContainText('key fingerprint is SHA256:');
  await window.button('Yes').click();
  await expect(window.button('Add a project')).toBeVisible();
  await window.button('Add a project').click();
  await dialog.getByRole('button', { name: 'shop' }).click();
  await expect(dialog.getByRole('textbox')).toHaveValue(there.project);
  await dialog.locator('.primary').click();
  await expect(machine.locator('[aria-current=true]')).toBeVisible();

  await window.send('Fix the sum');
  await expect(window.changes).toContainText('a + b');
  await expect(window.button('Open the folder in the editor')).toHaveCount(0);
  await window.changes.getByRole('button', { name: 'Open sum.js in the editor' }).click();
  await expect(window.files.locator('.cm-activeLine')).toContainText('a + b');
  await page.keyboard.press('ControlOrMeta+Shift+D');
  await window.type('echo $((6 * 7)); until [ -e notes.md ]; do sleep 0.1; done; echo $((7 * 7))');
  await expect(window.screen).toContainText('42');
  await window.button('Board').click();
  const card = page.getByRole('article', { name: 'Fix the sum' });
  await expect(card).toContainText('big');
  await card.getByRole('button', { name: 'Allow' }).first().click();
  await card.getByRole('button', { name: 'Fix the sum' }).click();
  await expect(window.log).toContainText('Fixed:');

  // The message arrives, but nothing comes back.
  ssh.loses = 'answers';
  await window.send('Write notes');
  await expect.poll(() => there.model.requests.length).toBe(6);
  ssh.isDown = true;
  ssh.cut();
  await expect(page.getByRole('alert')).toContainText('The link to big is down');
  await expect(page.getByText('Waits for the link')).toBeVisible();
  await window.composer.fill('Typed meanwhile');

  ssh.isDown = false;
  await expect(window.log).toContainText('Noted.');
  await expect(window.log.getByText('Write notes', { exact: true })).toHaveCount(1);
  await expect(window.changes).toContainText('Written while nobody watched');
  await expect(window.screen).toContainText(/42\s*49/);
  await expect(window.composer).toHaveValue('Typed meanwhile');
  expect(there.model.requests).toHaveLength(6);
  expect(window.world.model.requests).toHaveLength(0);

  await window.server.stop();
  await window.serve([]);
  await expect(window.log).toContainText('Noted.');
  await expect(window.composer).toHaveValue('Typed meanwhile');

  await window.button('Settings').click();
  await window.button('General').click();
  await expect(dialog).toContainText(there.home);
  await expect(window.button('Edit config.json')).toHaveCount(0);
  await page.keyboard.press('Escape');
  await expect(window.log.getByRole('link')).toHaveCount(1);

  // A link has its port forwarded only when it is clicked.
  await window.type(SERVE);
  await window.button('Show or hide: Preview').click();
  const link = page.getByRole('link', { name: 'Open in a browser' });
  const portThere = new URL(await link.getAttribute('href')).port;
  await expect(window.screen).toContainText(`localhost:${portThere}/`);
  const [tab] = await Promise.all([page.context().waitForEvent('page'), link.click()]);
  await expect(tab.locator('body')).toHaveText('Far away');
  expect(new URL(tab.url()).port).not.toBe(portThere);

  await machine.getByRole('button', { name: 'Connected' }).click();
  await window.button('Forget').click();
  await page.keyboard.press('Escape');
  await expect(machine).toBeHidden();
  await expect(window.composer).toHaveValue('A draft for this machine');
});
