// Where the window was, for the next start.
import { screen, type BrowserWindow, type Rectangle } from 'electron';
import type { DesktopStore } from './store';

/** A window manager tells of a new size a little before it tells that the window is maximized. */
const SETTLING_MS = 500;

export function savedBounds(store: DesktopStore): Partial<Rectangle> {
  const saved = store.get('window');
  return saved && isOnScreen(saved.bounds) ? saved.bounds : { width: 1440, height: 900 };
}

/** On X11, `getNormalBounds` forgets the bounds when the window manager maximizes the window. */
export function keepPlacement(window: BrowserWindow, store: DesktopStore): void {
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
