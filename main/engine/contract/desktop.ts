// What the preload script gives the page.
import type { ClientMessage, EngineMessage } from './wire';

export type MenuAction =
  | 'new_agent'
  | 'add_project'
  | 'settings'
  | 'toggle_sidebar'
  | 'toggle_changes'
  | 'toggle_terminal'
  | 'keys';

export interface DesktopBridge<DroppedFile = unknown> {
  send(message: ClientMessage): void;
  onMessage(listener: (message: EngineMessage) => void): void;
  onMenu(listener: (action: MenuAction) => void): void;
  /** `null` if the user cancels. */
  pickFolder(): Promise<string | null>;
  pathOf(file: DroppedFile): string;
  copy(text: string): Promise<void>;
  quit(): void;
}

export type DesktopChannel =
  'coppice:message' | 'coppice:menu' | 'coppice:pick-folder' | 'coppice:copy' | 'coppice:quit';
