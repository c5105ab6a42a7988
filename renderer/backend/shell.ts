import type { DesktopBridge, MenuAction } from './contract';

declare global {
  interface Window {
    coppiceDesktop?: DesktopBridge<File>;
  }
}

/** What only a desktop can do. Where a part is missing, the page has a way of its own. */
export interface Shell {
  copy(text: string): Promise<void>;
  pickFolder?: () => Promise<string | null>;
  pathOf?: (file: File) => string;
  onMenu?: (listener: (action: MenuAction) => void) => void;
  quit?: () => void;
}

export function desktopShell(bridge: DesktopBridge<File>): Shell {
  return {
    copy: (text) => bridge.copy(text),
    pickFolder: () => bridge.pickFolder(),
    pathOf: (file) => bridge.pathOf(file),
    onMenu: (listener) => bridge.onMenu(listener),
    quit: () => bridge.quit(),
  };
}

export const browserShell: Shell = {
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
