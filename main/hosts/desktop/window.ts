import { BrowserWindow, nativeTheme, screen, shell, type Rectangle } from 'electron';
import type { Client } from '../../contract';
import { packagePath } from '../../platform/package-path';
import { installContextMenu } from './context-menu';
import { isOwnPage, pageAddress } from './page';
import type { DesktopStore } from './store';

/** A page that crashes as it loads must not keep the machine busy. */
const BETWEEN_RELOADS_MS = 3000;
/** A window manager tells of a new size a little before it tells that the window is maximized. */
const SETTLING_MS = 500;

/** The frame, the menus and the page's first paint take their colours from it. */
export async function followTheme(client: Client): Promise<void> {
  await client.subscribe('preferences', {}, ({ theme }) => (nativeTheme.themeSource = theme));
}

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

function savedBounds(store: DesktopStore): Partial<Rectangle> {
  const saved = store.get('window');
  return saved && isOnScreen(saved.bounds) ? saved.bounds : { width: 1440, height: 900 };
}

/** On X11, `getNormalBounds` forgets the bounds when the window manager maximizes the window. */
function keepPlacement(window: BrowserWindow, store: DesktopStore): void {
  let bounds = window.getBounds();
  let settling: NodeJS.Timeout | undefined;
  const note = () => {
    clearTimeout(settling);
    if (window.isNormal()) bounds = window.getBounds();
  };
  const noteOnceSettled = () => {
    clearTimeout(settling);
    settling = setTimeout(() => window.isDestroyed() || note(), SETTLING_MS);
  };
  if (store.get('window')?.maximized) window.maximize();
  window.on('resize', noteOnceSettled).on('move', noteOnceSettled);
  window.on('close', () => {
    // A hidden window, which was noted as it went to the tray, is no longer said to be maximized.
    if (!window.isVisible() && !window.isMinimized()) return;
    note();
    store.set('window', { bounds, maximized: window.isMaximized() });
  });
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
