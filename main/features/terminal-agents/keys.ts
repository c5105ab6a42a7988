// What is typed into a program: by the user, and by Coppice.
/* eslint-disable no-control-regex */

const PASTE = { start: '\x1b[200~', end: '\x1b[201~' };
/** What a terminal says by itself: of the focus, the cursor, its colours and its abilities. */
const REPORTS = /\x1b\[(?:[IO]|[?>]?[\d;]*(?:[Rcnt]|\$y))|\x1b[\]P][^\x07\x1b]*(?:\x07|\x1b\\)/g;
const SEQUENCES = /\x1b(?:\[[\d;?<>]*[ -/]*[@-~]|O.|[^])?|[^]/gu;
const LONGEST_LINE = 2000;

export function holdsKeys(data: string): boolean {
  return data.replace(REPORTS, '') !== '';
}

/** Follows the line that the user is writing, as far as keys can tell. */
export class TypedLine {
  #text = '';
  #isPasting = false;

  /** Returns the line, and where in `data` its Enter is, if that holds one. */
  add(data: string): { line: string; enterAt: number } | undefined {
    let entered;
    for (const { 0: key, index } of data
      .replace(REPORTS, ({ length }) => '\0'.repeat(length))
      .matchAll(SEQUENCES)) {
      if (key === PASTE.start || key === PASTE.end) this.#isPasting = key === PASTE.start;
      else if (key === '\r' && !this.#isPasting) {
        entered ??= { line: this.#text.trim(), enterAt: index };
        this.#text = '';
      } else if (key === '\x7f') this.#text = this.#text.replace(/[^]$/u, '');
      else if (key === '\x03' || key === '\x15') this.#text = '';
      else if (this.#text.length < LONGEST_LINE && /^[\P{Cc}\r\n]$/u.test(key))
        this.#text += key.replace('\r', '\n');
    }
    return entered;
  }
}

/** A message as one paste. No character of it may act as a key. */
export function asPaste(text: string, takesPastes: boolean): string {
  const plain = text
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim();
  return takesPastes
    ? PASTE.start + plain.replaceAll('\n', '\r') + PASTE.end
    : plain.replace(/\s*[\n\t]\s*/g, ' ');
}
