// What Electron on Linux never reports: events of macOS, and spellings, which need a download.
// All else about the desktop app is tested on the real one, in test/desktop.
import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';

const seen = { launches: [], menus: [], notifications: [] };
const app = Object.assign(new EventEmitter(), { requestSingleInstanceLock: () => true });

vi.doMock('electron', () => ({
  app,
  protocol: { registerSchemesAsPrivileged() {} },
  Menu: { buildFromTemplate: (items) => ({ popup: () => seen.menus.push(items) }) },
  Notification: class extends EventEmitter {
    static isSupported = () => true;
    show = () => seen.notifications.push(this);
  },
}));
vi.doMock('../../main/hosts/desktop/desktop', () => ({
  Desktop: { start: async () => ({ show: (launch) => seen.launches.push(launch) }) },
}));

test('a folder that is dropped on the Dock opens', async () => {
  await import('../../main/hosts/desktop/main');
  app.emit('open-file', { preventDefault() {} }, '/work/shop');
  await expect.poll(() => seen.launches).toContainEqual({ folder: '/work/shop' });
});

test('where a notification fails, the window calls for attention and the log says why', async () => {
  const { notify } = await import('../../main/hosts/desktop/notifications');
  const [flashFrame, write] = [vi.fn(), vi.fn()];
  const notice = { sessionId: 'a', title: 'Fix it', body: 'Done' };
  notify({ isDestroyed: () => false, flashFrame }, notice, { write });
  expect(flashFrame).not.toHaveBeenCalled();
  seen.notifications[0].emit('failed', {}, 'The app is not signed');
  expect(flashFrame).toHaveBeenCalledWith(true);
  expect(write).toHaveBeenCalledWith('info', expect.stringContaining('The app is not signed'));
});

test('the right button offers spellings', async () => {
  const { installContextMenu } = await import('../../main/hosts/desktop/context-menu');
  const webContents = Object.assign(new EventEmitter(), { replaceMisspelling: vi.fn() });
  installContextMenu({ webContents });
  const word = { misspelledWord: 'teh', dictionarySuggestions: ['the'] };
  webContents.emit('context-menu', {}, { ...word, isEditable: true, editFlags: {} });
  expect(seen.menus[0].slice(0, 2).map(({ label }) => label)).toEqual(['the', 'Add to Dictionary']);
  seen.menus[0][0].click();
  expect(webContents.replaceMisspelling).toHaveBeenCalledWith('the');
});
