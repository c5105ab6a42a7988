// What the preload script gives the page.
import type { ClientMessage, EngineMessage } from './wire';

export type MenuAction =
  | 'new_agent'
  | 'board'
  | 'add_project'
  | 'connect'
  | 'share'
  | 'settings'
  | 'toggle_sidebar'
  | 'toggle_changes'
  | 'toggle_terminal'
  | 'palette'
  | 'copy_diagnostics'
  | 'keys';

/** News of an agent, for the system to show. */
export interface AgentNotice {
  sessionId: string;
  title: string;
  body: string;
}

/** Where a pane wants a previewed page. */
export interface PagePlacement {
  pageId: string;
  /** Tells apart two panes that want the same page. */
  holder: string;
  /** In the window's CSS pixels. `null` takes the page away. */
  bounds: [x: number, y: number, width: number, height: number] | null;
}

export interface DesktopBridge<DroppedFile = unknown> {
  send(message: ClientMessage): void;
  onMessage(listener: (message: EngineMessage) => void): void;
  onMenu(listener: (action: MenuAction) => void): void;
  /** `null` if the user cancels. */
  pickFolder(): Promise<string | null>;
  pathOf(file: DroppedFile): string;
  copy(text: string): Promise<void>;
  notify(notice: AgentNotice): void;
  /** A notification has been clicked. */
  onOpen(listener: (sessionId: string) => void): void;
  setBadge(count: number): void;
  /** Gives a picture of a page that is taken away, as a `data:` address. */
  placePage(placement: PagePlacement): Promise<string | null>;
  quit(): void;
}

export type DesktopChannel =
  | 'coppice:message'
  | 'coppice:menu'
  | 'coppice:pick-folder'
  | 'coppice:copy'
  | 'coppice:notify'
  | 'coppice:open'
  | 'coppice:badge'
  | 'coppice:place-page'
  | 'coppice:quit';
