export const onMac = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** How the key that shortcuts start with is written here. */
export const COMMAND_KEY = onMac ? '⌘' : 'Ctrl';

/** Safari ends a composition before it sends the Enter that ended it, but marks that key 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** The index that an arrow key moves to in a list that wraps, or `undefined` for another key. */
export function movedIndex(event: KeyboardEvent, index: number, length: number) {
  const step = event.key === 'ArrowDown' ? 1 : event.key === 'ArrowUp' ? -1 : 0;
  return step !== 0 && length > 0 ? (index + step + length) % length : undefined;
}

/** Set to ask for the keyboard's focus, and cleared by whatever takes the focus. */
export interface FocusWish {
  wantsFocus: boolean;
}

/** Whether the letter is pressed with Ctrl, or with ⌘ on a Mac. Other alphabets go by its place. */
export function isCommand(event: KeyboardEvent, letter: string, { shift = false } = {}): boolean {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey } = event;
  const isSame = /^[ -~]$/.test(key) ? key.toUpperCase() === letter : code === `Key${letter}`;
  return isSame && (onMac ? metaKey : ctrlKey) && !altKey && shiftKey === shift;
}
