import { dirname } from 'node:path';
import {
  app,
  clipboard,
  dialog,
  ipcMain,
  type BrowserWindow,
  type IpcMainEvent,
  type IpcMainInvokeEvent,
} from 'electron';
import type { Engine } from '../../compose';
import type { DesktopChannel } from '../../contract';
import { Connection } from '../../engine/api/connection';
import type { PagePlacement } from '../../engine/api/desktop';
import { t } from '../speech';
import { notify } from './notifications';
import { isOwnPage } from './page';
import type { PreviewViews } from './preview-views';
import type { DesktopStore } from './store';

const channel = (name: DesktopChannel) => name;

/** Carries messages between the engine and the page in our window, and hears nobody else. */
export function carryMessages(
  engine: Engine,
  store: DesktopStore,
  currentWindow: () => BrowserWindow | undefined,
  views: () => Promise<PreviewViews>,
): void {
  const trustedWindow = ({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent) => {
    const window = currentWindow();
    const isOurs = sender === window?.webContents && senderFrame === sender.mainFrame;
    return isOurs && isOwnPage(senderFrame.url) ? window : undefined;
  };

  let connection: Connection | undefined;
  ipcMain.on(channel('coppice:message'), (event, message: unknown) => {
    const window = trustedWindow(event);
    if (!window) return;
    connection ??= connect(engine, window, () => (connection = undefined));
    connection.receive(message);
  });

  ipcMain.handle(channel('coppice:pick-folder'), async (event) => {
    const window = trustedWindow(event);
    if (!window) return null;
    const [latest] = store.get('recentProjects', []);
    const { filePaths } = await dialog.showOpenDialog(window, {
      title: t`Choose a project folder`,
      // Projects tend to lie side by side. Electron by itself would show the downloads.
      defaultPath: latest ? dirname(latest) : app.getPath('home'),
      properties: ['openDirectory', 'createDirectory'],
    });
    return filePaths[0] ?? null;
  });

  ipcMain.handle(channel('coppice:copy'), async (event, text: unknown) => {
    if (trustedWindow(event) && typeof text === 'string') await clipboard.writeText(text);
  });

  ipcMain.on(channel('coppice:notify'), (event, notice: unknown) => {
    const window = trustedWindow(event);
    if (window) notify(window, notice, engine.log);
  });

  ipcMain.on(channel('coppice:badge'), (event, count: unknown) => {
    const window = trustedWindow(event);
    if (!window || !Number.isSafeInteger(count)) return;
    // Windows has no badge with a number.
    if (process.platform === 'win32') window.flashFrame(count !== 0);
    else app.setBadgeCount(count as number);
  });

  ipcMain.handle(channel('coppice:place-page'), async (event, placement: PagePlacement) =>
    trustedWindow(event) ? (await views()).place(placement) : null,
  );

  ipcMain.on(channel('coppice:quit'), (event) => {
    if (trustedWindow(event)) app.quit();
  });
}

/** A connection lasts as long as the page that made it: a reload starts a new one. */
function connect(engine: Engine, { webContents }: BrowserWindow, onEnd: () => void): Connection {
  const connection = new Connection(engine.connectHost(), (message) => {
    if (!webContents.isDestroyed()) webContents.send(channel('coppice:message'), message);
  });
  const end = () => {
    webContents.off('did-navigate', end).off('destroyed', end);
    connection.close();
    onEnd();
  };
  webContents.on('did-navigate', end).on('destroyed', end);
  return connection;
}
