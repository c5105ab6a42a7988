import { BrowserWindow, nativeTheme, screen, shell, type Rectangle } from 'electron';
import { packagePath } from '../paths';
import { installContextMenu } from './context-menu';
import { isOwnPage, pageAddress } from './page';
import type { DesktopStore } from './store';

export function openWindow(store: DesktopStore): BrowserWindow {
  const saved = store.get('window');
  const window = new BrowserWindow({
    ...(saved && isOnScreen(saved.bounds) ? saved.bounds : { width: 1440, height: 900 }),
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
  if (saved?.maximized) window.maximize();
  window.on('close', () => {
    store.set('window', { bounds: window.getNormalBounds(), maximized: window.isMaximized() });
    // Drafts live there, and Chromium takes its time to write it.
    window.webContents.session.flushStorageData();
  });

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
  // The engine holds all state, so a page that crashed loses nothing by loading again.
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') webContents.reload();
  });
  void window.loadURL(pageAddress());
  return window;
}

/** The display that a window was left on may have been unplugged. */
function isOnScreen({ x, y, width, height }: Rectangle): boolean {
  return screen
    .getAllDisplays()
    .some(
      ({ workArea: area }) =>
        x < area.x + area.width &&
        x + width > area.x &&
        y < area.y + area.height &&
        y + height > area.y,
    );
}
