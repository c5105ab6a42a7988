import { BrowserWindow, nativeTheme, shell } from 'electron';
import { packagePath } from '../../platform/package-path';
import { installContextMenu } from './context-menu';
import { isOwnPage, pageAddress } from './page';
import { keepPlacement, savedBounds } from './placement';
import type { DesktopStore } from './store';

/** A page that crashes as it loads must not keep the machine busy. */
const BETWEEN_RELOADS_MS = 3000;

export function openWindow(store: DesktopStore): BrowserWindow {
  const window = new BrowserWindow({
    ...savedBounds(store),
    icon: packagePath('resources/icon.png'),
    minWidth: 400,
    minHeight: 400,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#141614' : '#fbfcfa',
    webPreferences: {
      preload: packagePath('out/preload/bridge.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      // A hidden window that stopped drawing would hold back every terminal.
      backgroundThrottling: false,
    },
  });
  keepPlacement(window, store);
  // Drafts live in the page's storage, which Chromium takes its time to write.
  window.on('close', () => window.webContents.session.flushStorageData());

  installContextMenu(window);
  const { webContents } = window;
  webContents.on('will-navigate', (event) => {
    if (!isOwnPage(event.url)) event.preventDefault();
  });
  webContents.setWindowOpenHandler(({ url }) => {
    // Links come from models. Other schemes can start programs.
    if (/^(https?|mailto):/.test(url)) void shell.openExternal(url);
    return { action: 'deny' };
  });
  webContents.session.setPermissionRequestHandler((_contents, _permission, answer) =>
    answer(false),
  );
  reloadAfterCrash(window);
  void window.loadURL(pageAddress());
  return window;
}

/** The engine holds all state, so a page that crashed, or was killed for its memory, loses nothing. */
function reloadAfterCrash(window: BrowserWindow): void {
  let lastReloadAt = -Infinity;
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return;
    const reload = () => {
      lastReloadAt = performance.now();
      if (!window.isDestroyed()) window.webContents.reload();
    };
    setTimeout(reload, Math.max(0, lastReloadAt + BETWEEN_RELOADS_MS - performance.now()));
  });
}
