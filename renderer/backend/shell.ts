import type { AgentNotice, DesktopBridge, MenuAction } from './contract';

declare global {
  interface Window {
    coppiceDesktop?: DesktopBridge<File>;
  }
}

/** What only a desktop can do. Where a part is missing, the page has a way of its own. */
export interface Shell {
  copy(text: string): Promise<void>;
  /** Hands the user a file. Electron asks where to put it. */
  save(name: string, content: Blob): void;
  notify(notice: AgentNotice): void;
  /** A notification has been clicked. */
  onOpen(listener: (sessionId: string) => void): void;
  setBadge(count: number): void;
  /** Asks for leave to notify, where that has not been settled. It takes a click. */
  askToNotify?: () => void;
  /** The browser has refused that leave. */
  isBlocked?: () => boolean;
  pickFolder?: () => Promise<string | null>;
  pathOf?: (file: File) => string;
  onMenu?: (listener: (action: MenuAction) => void) => void;
  placePage?: DesktopBridge['placePage'];
  quit?: () => void;
}

/** Long enough for the download to have begun. */
const DOWNLOAD_KEPT_MS = 60_000;

function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

export function desktopShell(bridge: DesktopBridge<File>): Shell {
  return {
    copy: (text) => bridge.copy(text),
    save: download,
    notify: (notice) => bridge.notify(notice),
    onOpen: (listener) => bridge.onOpen(listener),
    setBadge: (count) => bridge.setBadge(count),
    pickFolder: () => bridge.pickFolder(),
    pathOf: (file) => bridge.pathOf(file),
    onMenu: (listener) => bridge.onMenu(listener),
    placePage: (placement) => bridge.placePage(placement),
    quit: () => bridge.quit(),
  };
}

const permission = () => ('Notification' in window ? Notification.permission : 'denied');
let openSession: ((sessionId: string) => void) | undefined;

export const browserShell: Shell = {
  save: download,
  notify({ sessionId, title, body }) {
    if (permission() !== 'granted') return;
    try {
      const notification = new Notification(title, { body, tag: sessionId });
      notification.onclick = () => {
        window.focus();
        openSession?.(sessionId);
        notification.close();
      };
    } catch {
      // On a phone, only a service worker may notify.
    }
  },
  onOpen: (listener) => void (openSession = listener),
  setBadge(count) {
    if ('setAppBadge' in navigator) navigator.setAppBadge(count).catch(() => undefined);
  },
  askToNotify() {
    if (permission() === 'default') void Notification.requestPermission();
  },
  isBlocked: () => permission() === 'denied',
  async copy(text) {
    if (isSecureContext) return navigator.clipboard.writeText(text);
    // Served over plain HTTP from another machine, the page has no clipboard API.
    const fill = (event: ClipboardEvent) => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    document.addEventListener('copy', fill, { once: true });
    document.execCommand('copy');
  },
};

/** Calls for no attention while `notifies` says no. */
export function silenceable(shell: Shell, notifies: () => boolean): Shell {
  return {
    ...shell,
    notify: (notice) => void (notifies() && shell.notify(notice)),
    setBadge: (count) => shell.setBadge(notifies() ? count : 0),
    askToNotify: () => void (notifies() && shell.askToNotify?.()),
  };
}
