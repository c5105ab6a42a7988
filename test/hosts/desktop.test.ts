import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { createWorld } from '../support/agent';
import { launchDesktop } from '../support/desktop';
import { Socket } from '../support/guests';
import { serveOnLoopback } from '../support/loopback';
import { FAILING_PROJECT, FIX } from '../support/world';

/** Speaks to the engine through the bridge, as the page does. */
function pageOf({ bridge }) {
  const heard = [];
  let lastId = 0;
  bridge.onMessage((message) => heard.push(message));
  const send = (type, name, params = {}) => {
    bridge.send({ type, id: ++lastId, name, params });
    return lastId;
  };
  const find = async (pick) => {
    await expect.poll(() => heard.map(pick).find(Boolean)).toBeDefined();
    return heard.map(pick).find(Boolean);
  };
  const call = async (name, params) => {
    const id = send('command', name, params);
    return (await find((message) => message.id === id && message)).value;
  };
  return { heard, send, find, call };
}

const menuItem = ({ menu }, label) =>
  menu.flatMap(({ submenu }) => submenu ?? []).find((item) => item.label === label);

test('the built app fixes a failing test over IPC, in the folder that it was given', async () => {
  const world = await createWorld({
    files: FAILING_PROJECT,
    script: FIX,
    settings: { sandbox: { enabled: false } },
  });
  const page = pageOf(await launchDesktop(world, { args: [world.project] }));
  page.send('subscribe', 'overview');
  const { sessionId } = await page.find(({ event }) => event?.focus);
  page.send('subscribe', 'session', { sessionId });
  await page.find(({ event }) => event?.state);
  await page.call('session/send', { sessionId, text: 'Fix it' });
  const { id: approvalId } = await page.find(({ event }) => event?.changes?.approvals?.[0]);
  await page.call('approval/answer', { sessionId, approvalId, decision: 'allow' });
  expect(await page.find(({ event }) => event?.end)).toEqual({ cause: 'done' });
  expect(world.results.at(-1)).toBe('1 passed');
});

test('the app serves guests once one is invited, and again after a restart', async () => {
  const world = await createWorld({ git: false });
  const desktop = await launchDesktop(world);
  const page = pageOf(desktop);
  const { id: projectId } = await page.call('project/add', { folder: world.project });
  const terms = { name: 'Kim', role: 'viewer', scope: { projectId }, hours: 1 };
  const address = { host: '127.0.0.1', port: 0 };
  const { link } = await page.call('sharing/invite', { ...terms, address });
  expect(await (await fetch(link)).text()).toContain('<title>');
  await desktop.quit();
  await launchDesktop(world);
  const guest = await Socket.open(link);
  expect((await guest.ask('subscribe', 'overview')).event.projects).toMatchObject([
    { name: 'shop' },
  ]);
});

test('the page is isolated, stays where it is, and is the only one heard', async () => {
  const desktop = await launchDesktop(await createWorld());
  const { window, seen, electron, bridge } = desktop;
  expect(window.options.webPreferences).toMatchObject({
    contextIsolation: true,
    sandbox: true,
    nodeIntegration: false,
  });

  const blocked = [];
  for (const url of [
    'https://other.test/',
    'file:///a',
    'app://coppice.other/',
    window.mainFrame.url,
  ]) {
    window.webContents.emit('will-navigate', { url, preventDefault: () => blocked.push(url) });
    expect(window.openHandler({ url })).toEqual({ action: 'deny' });
  }
  expect(blocked).toHaveLength(3);
  expect(seen.opened).toEqual(['https://other.test/']);

  electron.ipcMain.emit('coppice:quit', {
    sender: window.webContents,
    senderFrame: { ...window.mainFrame },
  });
  electron.ipcMain.emit('coppice:quit', { sender: {}, senderFrame: window.mainFrame });
  const ownAddress = window.mainFrame.url;
  window.mainFrame.url = 'https://other.test/';
  bridge.quit();
  expect(seen.quit).toBe(false);
  window.mainFrame.url = ownAddress;
  bridge.quit();
  expect(seen.quit).toBe(true);
});

test('the page is served with its policy, and nothing beside it is', async () => {
  const { seen, window } = await launchDesktop(await createWorld());
  const response = await seen.serve({ url: window.mainFrame.url });
  expect(response.headers.get('content-security-policy')).toContain("script-src 'self'");
  const script = /src="([^"]+)"/.exec(await response.text())[1];
  expect((await seen.serve({ url: new URL(script, window.mainFrame.url).href })).status).toBe(200);
  expect((await seen.serve({ url: 'app://coppice/..%2fmain/desktop.js' })).status).toBe(404);
});

test('dialog, clipboard and menu reach the page, and the window and its projects are remembered', async () => {
  const world = await createWorld();
  const first = await launchDesktop(world);
  first.seen.folderToPick = world.project;
  await pageOf(first).call('project/add', { folder: await first.bridge.pickFolder() });
  await first.bridge.copy('copied');
  const actions = [];
  first.bridge.onMenu((action) => actions.push(action));
  menuItem(first.seen, 'New Agent').click();
  expect([first.seen.clipboard, actions]).toEqual(['copied', ['new_agent']]);
  first.window.emit('close');
  await first.quit();

  const second = await launchDesktop(world);
  expect(second.window.options).toMatchObject(first.window.getNormalBounds());
  expect(menuItem(second.seen, 'Open Recent').submenu).toMatchObject([{ label: world.project }]);
});

test('a second instance hands its folder to the first and quits', async () => {
  const world = await createWorld();
  const first = await launchDesktop(world);
  const page = pageOf(first);
  page.send('subscribe', 'overview');
  first.electron.app.emit('second-instance', {}, [], '', { launch: { folder: world.project } });
  expect(await page.find(({ event }) => event?.projects?.[0])).toMatchObject({
    folder: world.project,
  });
  expect(first.seen.windows).toHaveLength(1);
  expect((await launchDesktop(world, { isFirstInstance: false })).seen).toMatchObject({
    quit: true,
    windows: [],
  });
});

test.skipIf(process.platform === 'win32')(
  "started from a launcher, the app has the login shell's keys",
  async () => {
    const world = await createWorld();
    const loginShell = '#!/bin/sh\nexport TEST_KEY=from-profile\nexec /bin/sh -c "$2"\n';
    const page = pageOf(await launchDesktop(world, { loginShell }));
    const { sessionId } = await page.call('session/start', { folder: world.project });
    await page.call('session/send', { sessionId, text: 'Hi' });
    await expect
      .poll(() => world.model.requests[0]?.headers.authorization)
      .toBe('Bearer from-profile');
  },
);

test('while an agent works, closing the window leaves a tray icon, and quitting asks first', async () => {
  const world = await createWorld({ script: [{ hang: true }] });
  const desktop = await launchDesktop(world);
  const { seen, window, electron } = desktop;
  const isHeldBack = (emitter, name) => {
    let prevented = false;
    emitter.emit(name, { preventDefault: () => (prevented = true) });
    return prevented;
  };
  expect([isHeldBack(window, 'close'), isHeldBack(electron.app, 'before-quit')]).not.toContain(
    true,
  );

  const page = pageOf(desktop);
  const { sessionId } = await page.call('session/start', { folder: world.project });
  await page.call('session/send', { sessionId, text: 'Take your time' });
  seen.buttonToPress = 'Keep Working';
  expect([isHeldBack(window, 'close'), seen.questions]).toEqual([true, []]);
  expect([seen.tray.toolTip, existsSync(seen.tray.image)]).toEqual(['Coppice: 1 working', true]);
  const { id: projectId } = await page.call('project/add', { folder: world.project });
  const terms = { name: 'Kim', role: 'viewer', scope: { projectId }, hours: 1 };
  await page.call('sharing/invite', { ...terms, address: { host: '127.0.0.1', port: 0 } });
  expect(seen.tray.toolTip).toBe('Coppice: 1 working · Sharing is on');
  seen.tray.menu.find(({ label }) => label === 'Show Coppice').click();
  expect([seen.tray, isHeldBack(electron.app, 'before-quit')]).toEqual([undefined, true]);
  await expect.poll(() => world.model.requests).toHaveLength(1);
  expect(seen).toMatchObject({ questions: ['An agent is still working.'], quit: false });

  seen.buttonToPress = 'Quit';
  await expect.poll(() => isHeldBack(electron.app, 'before-quit')).toBe(false);
  expect([seen.quit, isHeldBack(window, 'close')]).toEqual([true, false]);
});

test('while sharing is on, closing the window keeps the app, and quitting does not', async () => {
  const world = await createWorld();
  const desktop = await launchDesktop(world);
  const page = pageOf(desktop);
  const { id: projectId } = await page.call('project/add', { folder: world.project });
  const address = { host: '127.0.0.1', port: 0 };
  const terms = { name: 'Kim', role: 'viewer', scope: { projectId }, hours: 1, address };
  await page.call('sharing/invite', terms);
  const isKept = () => {
    let prevented = false;
    desktop.window.emit('close', { preventDefault: () => (prevented = true) });
    return prevented;
  };
  await expect.poll(isKept).toBe(true);
  desktop.electron.app.emit('before-quit', {});
  expect(isKept()).toBe(false);
});

test('a folder that is dropped on the Dock opens', async () => {
  const world = await createWorld();
  const desktop = await launchDesktop(world);
  const page = pageOf(desktop);
  page.send('subscribe', 'overview');
  desktop.electron.app.emit('open-file', { preventDefault() {} }, world.project);
  expect(await page.find(({ event }) => event?.projects?.[0])).toMatchObject({
    folder: world.project,
  });
});

test('an update is downloaded when asked for, and restarts the app only with leave', async () => {
  const steps = [];
  let failure;
  const autoUpdater = Object.assign(new EventEmitter(), {
    setFeedURL: ({ url }) => steps.push(url),
    checkForUpdates: async () => ({ isUpdateAvailable: true }),
    downloadUpdate: async () => steps.push('download'),
    quitAndInstall: () => (failure ? autoUpdater.emit('error', failure) : steps.push('restart')),
  });
  // It needs the real Electron.
  vi.doMock('electron-updater', () => ({ default: { autoUpdater } }));
  const release = { version: '99.0.0', tarball: { file: 'coppice.tgz', integrity: '' } };
  const { url: updateUrl } = await serveOnLoopback((_request, response) =>
    response.end(JSON.stringify(release)),
  );
  const world = await createWorld({ script: [{ hang: true }], settings: { updateUrl } });
  const desktop = await launchDesktop(world, { isPackaged: true });
  const page = pageOf(desktop);
  const { sessionId } = await page.call('session/start', { folder: world.project });
  await page.call('session/send', { sessionId, text: 'Take your time' });
  desktop.seen.buttonToPress = 'Keep Working';
  await page.call('update/install');
  expect(steps.splice(0)).toEqual([updateUrl, 'download']);

  desktop.seen.buttonToPress = 'Quit';
  failure = new Error('The password was not given');
  await page.call('update/install');
  expect(page.heard.at(-1).message).toContain('The password was not given');
  desktop.window.emit('close', { preventDefault: () => steps.push('kept') });
  expect(steps.splice(0)).toEqual([updateUrl, 'download', 'kept']);

  failure = undefined;
  desktop.electron.app.emit('second-instance', {}, ['--coppice-update'], '', {});
  await expect.poll(() => steps).toEqual([updateUrl, 'download', 'restart']);
});

test('quitting asks first while a job would end with it', async () => {
  const world = await createWorld();
  const desktop = await launchDesktop(world);
  const page = pageOf(desktop);
  const isHeldBack = () => {
    let prevented = false;
    desktop.electron.app.emit('before-quit', { preventDefault: () => (prevented = true) });
    return prevented;
  };
  const { sessionId } = await page.call('session/start', { folder: world.project });
  await page.call('session/send', { sessionId, text: '/bg start sleep 60' });
  desktop.seen.buttonToPress = 'Keep Working';
  expect(isHeldBack()).toBe(true);
  expect(desktop.seen.questions).toEqual(['A background job is running.']);
  await page.call('job/stop', { sessionId, jobId: 1 });
  await expect.poll(isHeldBack).toBe(false);
});

test('the machine stays awake while any agent works, but not for one that waits', async () => {
  const asks = { toolCalls: [{ name: 'bash', args: { command: 'touch a' } }] };
  const world = await createWorld({ script: [asks, { hang: true }, { hang: true }] });
  const desktop = await launchDesktop(world);
  const page = pageOf(desktop);
  const blockers = () => [...desktop.seen.powerBlockers.values()];
  const startAgent = async (requests) => {
    const { sessionId } = await page.call('session/start', { folder: world.project });
    await page.call('session/send', { sessionId, text: 'Go' });
    await expect.poll(() => world.model.requests).toHaveLength(requests);
    return sessionId;
  };
  await startAgent(1);
  await expect.poll(blockers).toEqual([]);

  const [first, second] = [await startAgent(2), await startAgent(3)];
  await page.call('session/stop', { sessionId: first });
  expect(blockers()).toEqual(['prevent-app-suspension']);
  await page.call('session/stop', { sessionId: second });
  expect(blockers()).toEqual([]);
});

test('the right button offers spellings and the clipboard, where they apply', async () => {
  const { seen, window } = await launchDesktop(await createWorld());
  const click = (params) => window.webContents.emit('context-menu', {}, params);
  click({ isEditable: false, selectionText: '' });
  click({ isEditable: false, selectionText: 'words' });
  click({
    isEditable: true,
    misspelledWord: 'teh',
    dictionarySuggestions: ['the'],
    editFlags: { canCut: true, canCopy: true, canPaste: false, canSelectAll: true },
  });
  const enabled = (items) =>
    items.flatMap(({ label, role, enabled = true }) => (enabled && (role ?? label)) || []);
  expect(seen.popups.map(enabled)).toEqual([
    ['copy'],
    ['the', 'Add to Dictionary', 'cut', 'copy', 'selectAll'],
  ]);
  seen.popups[1][0].click();
  expect(seen.corrections).toEqual(['the']);
});

test("an agent's latest notification leads to it, and the badge is set", async () => {
  const { seen, bridge } = await launchDesktop(await createWorld());
  const opened = [];
  bridge.onOpen((sessionId) => opened.push(sessionId));
  bridge.notify({ sessionId: 'a', title: 'Fix it', body: 'Waiting for approval' });
  bridge.notify({ sessionId: 'a', title: 'Fix it', body: 'Done' });
  bridge.notify({ title: 7 });
  bridge.setBadge(1);
  bridge.setBadge('many');
  expect(seen.notifications).toMatchObject([{ options: { title: 'Fix it', body: 'Done' } }]);
  seen.notifications[0].emit('click');
  expect([opened, seen.badge, seen.timesShown]).toEqual([['a'], 1, 2]);
});
