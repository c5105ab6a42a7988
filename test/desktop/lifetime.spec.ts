import { calls, says } from '../support/world';
import { expect, test } from './support/app';

const QUESTION = 'Quit Coppice';

const trayLabels = async ({ bus }) => (await bus.trayMenu()).map(({ label }) => label);
async function chooseInTray(screen, wanted) {
  await expect.poll(() => trayLabels(screen)).toContain(wanted);
  await (await screen.bus.trayMenu()).find(({ label }) => label === wanted).click();
}

/** A step of the model's that waits until the test lets it go. */
function heldBack(step) {
  const { promise, resolve } = Promise.withResolvers();
  return { step: promise, release: () => resolve(step) };
}

test('closed while an agent works, the app goes on in the tray and calls when it is needed', async ({
  launch,
  screen,
}) => {
  const [first, second] = [
    heldBack(calls('bash', { command: 'touch made' })),
    heldBack(says('Made.')),
  ];
  const app = await launch({ script: (_request, index) => [first, second][index].step });
  const { window, world } = app;
  const { bus } = screen;
  await window.send('Make it');
  await window.requested(1);
  await expect.poll(() => bus.inhibitions.size).toBe(1);
  await screen.closeWindow();
  await expect.poll(() => trayLabels(screen)).toEqual(['1 working', 'Show Coppice', 'Quit']);
  await expect.poll(() => screen.windows()).toEqual([]);

  first.release();
  await expect.poll(() => trayLabels(screen)).toContain('1 waiting for you');
  await expect
    .poll(() => bus.notifications)
    .toMatchObject([{ title: 'Make it', body: expect.stringContaining('touch made') }]);
  // The machine may sleep while the agent waits for a person.
  await expect.poll(() => bus.inhibitions.size).toBe(0);
  bus.clickNotification(bus.notifications[0]);
  await expect.poll(() => screen.windows()).toHaveLength(1);
  await window.button('Allow').click();
  await window.requested(2);

  await screen.closeWindow();
  await expect.poll(() => screen.windows()).toEqual([]);
  second.release();
  await expect.poll(() => trayLabels(screen)).toContain('No agent is working');
  await expect.poll(() => bus.notifications).toMatchObject([{ body: 'Done' }]);
  await chooseInTray(screen, 'Show Coppice');
  await expect.poll(() => screen.windows()).toHaveLength(1);
  expect(world.has('made')).toBe(true);
  await screen.closeWindow();
  expect(await app.ended).toBe(0);
});

test('quitting asks first while an agent or a job works, and the work is there to go on with', async ({
  launch,
  screen,
}) => {
  const app = await launch({ script: [{ hang: true }, says('Went on.')] });
  await app.window.send('Take your time');
  await app.window.requested(1);
  await screen.press('ctrl+q');
  await screen.answer(QUESTION);
  await expect(app.window.button('Stop')).toBeVisible();
  await screen.closeWindow();
  await chooseInTray(screen, 'Quit');
  await screen.answer(QUESTION, 'Right');
  expect(await app.ended).toBe(0);

  await app.start();
  await screen.choose('View', 'Board');
  await app.page
    .getByRole('button', { name: /^Continue/ })
    .first()
    .click();
  await app.window.sidebar.getByText('Take your time').click();
  await expect(app.window.log).toContainText('Went on.');
  await app.window.send('/bg start sleep 600');
  await expect(app.window.terminal).toContainText('sleep 600');
  await screen.choose('File', 'Quit Coppice');
  await screen.answer(QUESTION, 'Right');
  expect(await app.ended).toBe(0);
});

test('when the system ends the app, it asks nobody and winds up', async ({ launch }) => {
  test.skip(process.platform === 'win32', 'Windows has no signals');
  const app = await launch({ script: [{ hang: true }] });
  await app.window.send('Take your time');
  await app.window.requested(1);
  await app.window.composer.fill('and then');
  app.child.kill('SIGTERM');
  expect(await app.ended).toBe(0);
  await app.start();
  await expect(app.window.log).toContainText('Take your time');
  await expect(app.window.composer).toHaveValue('and then');
});

test('a page that crashes or is killed comes back with the reply, the draft and the terminal', async ({
  launch,
}) => {
  const reply = heldBack(says('Finished meanwhile.'));
  const app = await launch({ script: () => reply.step });
  await app.window.send('Go');
  await app.window.type('echo "$((6 * 7)) before"');
  await expect(app.window.screen).toContainText('42 before');
  await app.window.composer.fill('half a thought');

  for (const signal of ['SIGKILL', process.platform === 'win32' ? 'SIGKILL' : 'SIGABRT']) {
    await app.killPage(signal);
    reply.release();
    await expect(app.window.log).toContainText('Finished meanwhile.');
    await expect(app.window.composer).toHaveValue('half a thought');
    await expect(app.window.screen).toContainText('42 before');
  }
  await app.window.type('echo "$((6 * 8)) after"');
  await expect(app.window.screen).toContainText('48 after');
  expect(app.world.model.requests).toHaveLength(1);
});

test('a restart brings back drafts, the place of the window and recent projects', async ({
  launch,
  screen,
}) => {
  const app = await launch({ script: [says('Hello.')] });
  const bounds = async () => (await screen.windows())[0]?.bounds;
  const arrange = async (...args) =>
    screen.run('wmctrl', '-ir', (await screen.windows())[0].id, ...args);
  const restart = async () => {
    await screen.closeWindow();
    expect(await app.ended).toBe(0);
    await app.start();
  };
  await app.window.send('Hi');
  await expect(app.window.sidebar).toContainText('Done');
  await arrange('-e', '0,120,90,1200,700');
  await expect.poll(() => app.page.evaluate(() => innerWidth)).toBe(1200);
  const placed = await bounds();
  await app.window.composer.fill('not sent yet');
  await restart();
  await expect(app.window.composer).toHaveValue('not sent yet');
  await expect.poll(bounds).toEqual(placed);

  await arrange('-b', 'add,maximized_vert,maximized_horz');
  await expect.poll(() => app.page.evaluate(() => innerWidth)).toBe(1600);
  await restart();
  await expect.poll(() => app.page.evaluate(() => innerWidth)).toBe(1600);
  await arrange('-b', 'remove,maximized_vert,maximized_horz');
  await expect.poll(bounds).toEqual(placed);
  await screen.choose('File', 'Open Recent', app.world.project);
  await expect(app.page.getByText('What should be done in shop?')).toBeVisible();
});

test('while guests are invited, closing keeps the app, and they are served after a restart', async ({
  launch,
  screen,
}) => {
  const app = await launch();
  const { id: projectId } = await app.call('project/add', { folder: app.world.project });
  const address = { host: '127.0.0.1', port: 0 };
  const terms = { name: 'Kim', role: 'viewer', scope: { projectId }, hours: 1, address };
  const { link } = await app.call('sharing/invite', terms);
  await screen.closeWindow();
  await expect.poll(() => trayLabels(screen)).toContain('No agent is working · Sharing is on');
  await chooseInTray(screen, 'Quit');
  expect(await app.ended).toBe(0);
  await app.start();
  expect(await (await fetch(link)).text()).toContain('<title>');
});
