import { Notification, type BrowserWindow } from 'electron';
import * as z from 'zod';
import type { DesktopChannel } from '../../contract';
import type { LogFile } from '../../platform/diagnostics/log-file';

const notice = z.object({ sessionId: z.string(), title: z.string(), body: z.string() });

/** Each session's latest notification. Unreferenced, it is collected, and its click with it. */
const shown = new Map<string, Notification>();

export function notify(window: BrowserWindow, message: unknown, log: LogFile): void {
  const { data } = notice.safeParse(message);
  if (!data) return;
  const callAttention = () => window.isDestroyed() || window.flashFrame(true);
  if (!Notification.isSupported()) return void callAttention();
  const { sessionId, title, body } = data;
  shown.get(sessionId)?.close();
  const notification = new Notification({ title, body: asPlainText(body) });
  shown.set(sessionId, notification);
  notification.on('click', () => {
    shown.delete(sessionId);
    if (window.isDestroyed()) return;
    bringToFront(window);
    window.webContents.send('coppice:open' satisfies DesktopChannel, sessionId);
  });
  // macOS shows none for an app that is not signed.
  notification.on('failed', (_event, reason) => {
    log.write('info', `A notification could not be shown: ${reason}`);
    callAttention();
  });
  notification.show();
}

export function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}

/** Linux's notification servers read the body as markup. */
function asPlainText(body: string): string {
  return process.platform === 'linux' ? body.replaceAll('<', '‹').replaceAll('>', '›') : body;
}
