// What someone has typed, as patterns. Nothing in it is syntax. Case, the width of a character and
// how an accent is composed make no difference, and a word may stand inside another, as it must
// in languages without spaces.

/** A piece of text around a match. Each mark is the start and the end of one match in it. */
export interface Snippet {
  text: string;
  marks: [number, number][];
}

const BEFORE = 40;
const AFTER = 120;
/** A model may have written any character of its arguments so. A control is never in a piece. */
const ESCAPE = String.raw`\\u(?:[^0]|0[^0]|00[^01])`;
const WIDTH_FORMS = /[\uff01-\uff9f]/g;
/** The full-width or half-width form of each character that has one. */
const OTHER_WIDTH = new Map(
  Array.from({ length: 0x9f }, (_none, index) => String.fromCharCode(0xff01 + index)).map(
    (form) => [form.normalize('NFKC'), form],
  ),
);

export class Query {
  /** One for each word. */
  readonly words: RegExp[];
  /** All the words, one after the other. */
  readonly phrase: RegExp;
  /** For each word, whether a line of JSON could hold it. Far cheaper than parsing the line. */
  readonly sieves: RegExp[];
  readonly #anyWord: RegExp;

  constructor(text: string) {
    const typed = text
      .replace(WIDTH_FORMS, (form) => form.normalize('NFKC'))
      .normalize('NFC')
      .split(/\s+/)
      .filter(Boolean);
    const distinct = [...new Set(typed)].sort((a, b) => b.length - a.length);
    this.words = distinct.map((word) => new RegExp(sourceOf(word), 'iu'));
    this.phrase = new RegExp(typed.map(sourceOf).join('\\s+') || '(?!)', 'iu');
    this.sieves = distinct.map(sieveFor);
    this.#anyWord = new RegExp(distinct.map(sourceOf).join('|') || '(?!)', 'giu');
  }

  /** The indexes of the words that the text holds. */
  wordsIn(text: string): number[] {
    return this.words.flatMap((word, index) => (word.test(text) ? index : []));
  }

  /** How often the phrase stands in the text. */
  count(text: string): number {
    const phrase = new RegExp(this.phrase, 'giu');
    let count = 0;
    while (phrase.test(text)) count++;
    return count;
  }

  /** The phrase as the text spells it, or else the first of the words. */
  firstIn(text: string): RegExpExecArray | undefined {
    return this.phrase.exec(text) ?? new RegExp(this.#anyWord).exec(text) ?? undefined;
  }

  snippetOf(text: string): Snippet {
    const { index = 0, 0: match = '' } = this.firstIn(text) ?? {};
    const [start, end] = [Math.max(0, index - BEFORE), index + match.length + AFTER];
    const middle = text
      .slice(start, end)
      .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '')
      .replace(/\s+/g, ' ')
      .trim();
    // A slice is a view of the whole text, which it would keep in memory.
    return this.marked(
      structuredClone(`${start > 0 ? '…' : ''}${middle}${end < text.length ? '…' : ''}`),
    );
  }

  marked(text: string): Snippet {
    const matches = [...text.matchAll(this.#anyWord)];
    return { text, marks: matches.map(({ index, 0: match }) => [index, index + match.length]) };
  }
}

function sourceOf(word: string): string {
  return Array.from(word, (character) => {
    const pieces = Array.from(character.normalize('NFD'), inEitherWidth);
    const whole = inEitherWidth(character);
    return pieces.length > 1 ? `(?:${whole}|${pieces.join('')})` : whole;
  }).join('');
}

function inEitherWidth(character: string): string {
  const forms = Array.from(character + (OTHER_WIDTH.get(character) ?? ''));
  return `[${forms.map((form) => `\\u{${form.codePointAt(0)?.toString(16)}}`).join('')}]`;
}

/** Looks for the longest piece of the word that JSON writes as it is. ripgrep reads it too. */
function sieveFor(word: string): RegExp {
  const [piece = ''] = word.split(/["\\/\p{Cc}]/u).sort((a, b) => b.length - a.length);
  return new RegExp(`${sourceOf(piece)}|${ESCAPE}`, 'iu');
}
