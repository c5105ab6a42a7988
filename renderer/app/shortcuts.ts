import type { MenuAction } from '../backend/contract';
import { COMMAND_KEY, onMac } from '../ui/keyboard';

export type Action =
  MenuAction | 'find' | 'search' | 'toggle_folds' | 'previous_message' | 'next_message' | 'stop';

interface Shortcut {
  action: Exclude<Action, 'add_project' | 'connect' | 'share' | 'copy_diagnostics' | 'stop'>;
  key: string;
  /** The key's place on the keyboard, for layouts that have no such character. */
  code: string;
  shift?: boolean;
  /** Ctrl even on a Mac, where the system has taken the combination with ⌘. */
  control?: boolean;
}

export const SHORTCUTS: Shortcut[] = [
  { action: 'new_agent', key: 'N', code: 'KeyN' },
  { action: 'palette', key: 'K', code: 'KeyK' },
  { action: 'board', key: 'B', code: 'KeyB', shift: true },
  { action: 'toggle_sidebar', key: 'B', code: 'KeyB' },
  { action: 'toggle_changes', key: 'D', code: 'KeyD', shift: true },
  { action: 'toggle_terminal', key: '`', code: 'Backquote', control: true },
  { action: 'toggle_folds', key: 'O', code: 'KeyO' },
  { action: 'find', key: 'F', code: 'KeyF' },
  { action: 'search', key: 'F', code: 'KeyF', shift: true },
  { action: 'previous_message', key: '↑', code: 'ArrowUp' },
  { action: 'next_message', key: '↓', code: 'ArrowDown' },
  { action: 'settings', key: ',', code: 'Comma' },
  { action: 'keys', key: '/', code: 'Slash' },
];

export function spelling({ action, key, shift, control }: Shortcut): string {
  if (action === 'new_agent' && !window.coppiceDesktop) return 'Alt N';
  return [control ? 'Ctrl' : COMMAND_KEY, shift && 'Shift', key].filter(Boolean).join(' ');
}

/** An action, or the number of the agent to switch to. */
export function shortcutFor(event: KeyboardEvent): Action | number | undefined {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (key === 'Escape') return 'stop';
  // A browser keeps Ctrl+N for itself. With Ctrl too, Alt is the AltGr that types characters.
  if (altKey) return !ctrlKey && code === 'KeyN' ? 'new_agent' : undefined;
  const command = onMac ? metaKey : ctrlKey;
  if (command && !shiftKey && /^Digit[1-9]$/.test(code)) return Number(code.at(-1));
  // With Shift too, for a terminal, which keeps Ctrl+K for itself.
  if (command && shiftKey && code === 'KeyK') return 'palette';
  const printable = /^[ -~]$/.test(key);
  return SHORTCUTS.find((each) => {
    const held = each.control ? ctrlKey : command;
    if (each.key === key && !/\w/.test(key)) return held;
    const same = printable && !each.control ? key.toUpperCase() === each.key : code === each.code;
    return held && same && shiftKey === (each.shift ?? false);
  })?.action;
}
