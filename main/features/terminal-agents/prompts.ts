// Questions come in too many forms to know them all. So a message is typed only where the program
// is known to take one, and is entered only once the screen shows it.
import { shapeOf, type Signs } from './signs';

/** `>`, `agent>` or `You:`. */
const USUAL_PROMPT = /^([^?]{0,60}[>❯›»$#λ]|\p{L}+:)$/u;
/** What many programs show in place of a long paste. */
const FOLDED_PASTE = /\[paste/gi;
const COMPARED_CHARACTERS = 24;

/** The prompts at which one start of a program takes messages. */
export class Prompts {
  readonly #known = new Set<string>();

  /** The first usual prompt at which it pauses is its own. Any other may be a question's. */
  notePause(signs: Signs): void {
    const isUsual = isOwnInput(signs) || USUAL_PROMPT.test(promptOf(signs));
    if (this.#known.size === 0 && isUsual && !signs.isAsking) this.learn(signs);
  }

  learn(signs: Signs): void {
    this.#known.add(promptOf(signs));
  }

  takesMessage(signs: Signs): boolean {
    if (signs.isAsking) return false;
    // To any other program each letter is a key, which an empty line does not show to be safe.
    return isOwnInput(signs) || (promptOf(signs) !== '' && this.#known.has(promptOf(signs)));
  }
}

/** Whether the message has appeared between the two screens. */
export function hasAppeared(message: string, before: Signs, now: Signs): boolean {
  const end = endOf(message);
  if (before.text === now.text) return false;
  const isMore = (count: (text: string) => number) => count(now.text) > count(before.text);
  return (
    (end !== '' && bare(now.upToCursor).endsWith(end)) ||
    (end !== '' && isMore((text) => bare(text).split(end).length)) ||
    isMore((text) => text.split(FOLDED_PASTE).length)
  );
}

export function isShown(line: string, { text }: Signs): boolean {
  return endOf(line) !== '' && bare(text).includes(endOf(line));
}

function promptOf({ upToCursor }: Signs): string {
  return shapeOf(upToCursor.slice(upToCursor.lastIndexOf('\n') + 1)).trim();
}

/** A program that draws its own input field may have no prompt, but a paste presses no key of it. */
function isOwnInput(signs: Signs): boolean {
  return signs.takesPastes && !signs.lacksPrompt && !/[\p{L}\p{N}?]/u.test(promptOf(signs));
}

/** Of one line, since a program may put a prompt before each. */
function endOf(message: string): string {
  return (message.split('\n').map(bare).findLast(Boolean) ?? '').slice(-COMPARED_CHARACTERS);
}

/** Without what wrapping and frames put between the words. */
function bare(text: string): string {
  return text.replace(/[\s\p{C}|\u2500-\u259f]/gu, '');
}
