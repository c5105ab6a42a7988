import { COMMAND_KEY, onMac } from '../ui/keyboard';

/** A key that is pressed with Ctrl, or with ⌘ on a Mac. */
export interface Shortcut {
  key: string;
  /** The key's place on the keyboard, for layouts that have no such character. */
  code: string;
  shift?: boolean;
  /** Ctrl even on a Mac, where the system has taken the combination with ⌘. */
  control?: boolean;
  /** Alt does as well, since a browser keeps the combination with Ctrl for itself. */
  orAlt?: boolean;
  /** Shift may be held too, since a terminal keeps the combination without it for itself. */
  orShift?: boolean;
  /** In a text field the keys move the caret to this edge, and count only once it is there. */
  caretAt?: 'start' | 'end';
}

export function spelling({ key, shift, control, orAlt }: Shortcut): string {
  if (orAlt && !window.coppiceDesktop) return `Alt ${key}`;
  return [control ? 'Ctrl' : COMMAND_KEY, shift && 'Shift', key].filter(Boolean).join(' ');
}

export function isPressed(shortcut: Shortcut, event: KeyboardEvent): boolean {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey } = event;
  const isAtItsPlace = code === shortcut.code;
  // With Ctrl too, Alt is the AltGr that types characters.
  if (altKey) return !!shortcut.orAlt && !ctrlKey && isAtItsPlace;
  if (!(onMac && !shortcut.control ? metaKey : ctrlKey)) return false;
  if (shortcut.orShift && shiftKey && isAtItsPlace) return true;
  if (shortcut.caretAt)
    return key === shortcut.key && !shiftKey && !movesCaret(shortcut.caretAt, event);
  // Some layouts need Shift for punctuation.
  if (shortcut.key === key && !/\w/.test(key)) return true;
  const goesByCharacter = /^[ -~]$/.test(key) && !shortcut.control;
  const isSame = goesByCharacter ? key.toUpperCase() === shortcut.key : isAtItsPlace;
  return isSame && shiftKey === (shortcut.shift ?? false);
}

function movesCaret(edge: 'start' | 'end', { target }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement)) return false;
  const { selectionStart, selectionEnd, value } = target;
  if (selectionStart === null) return false;
  return edge === 'start' ? selectionEnd !== 0 : selectionStart !== value.length;
}

/** The number of the agent that the keys switch to. */
export function agentNumberOf(event: KeyboardEvent): number | undefined {
  const isHeld = (onMac ? event.metaKey : event.ctrlKey) && !event.shiftKey && !event.altKey;
  return isHeld && /^Digit[1-9]$/.test(event.code) ? Number(event.code.at(-1)) : undefined;
}
