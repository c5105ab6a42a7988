// The engine writes English, which is what models, logs and scripts get. Where a text leaves for a
// person, it is matched sentence by sentence against the templates that it was made from.
import type { Language } from './languages';
import { splitSentences } from './sentences';

/** What no template matches stays as it is, and so does each text of `verbatim`. */
export type Translate = (text: string, verbatim?: readonly string[]) => string;

/**
 * By English template. `{0}` in a translation stands for a value as it came, and `{>0}` for one that
 * is itself a message.
 */
export type Translations = Record<string, string>;

interface Pattern {
  /** What stands before, between and after the values. */
  literals: string[];
  letters: number;
  translation: string;
}

const LONGEST_TEXT = 20_000;
const LONGEST_SENTENCE = 2000;
const DEEPEST = 4;
const MOST_REMEMBERED = 2000;
/** With fewer letters, a template could match somebody else's sentence by chance. */
const TELLING_LETTERS = { afterWords: 10, atStart: 20 };
/** A word, a path, or a figure with its unit. */
const ONE_THING = /^(\S+|(~|\.{0,2}|[A-Za-z]:)[\\/].*|[\d.,]+ [kMG]B)$/;
/** These stand in for verbatim texts. Unicode keeps them free for a program's own use. */
const HELD = /[\ufdd0-\ufdef]/g;
const [FIRST_HELD, MOST_HELD] = [0xfdd0, 32];

export const untranslated: Translate = (text) => text;

export async function loadTranslator(language: Language): Promise<Translate> {
  if (language === 'en') return untranslated;
  const { default: catalogue } =
    language === 'ja' ? await import('./japanese.json') : await import('./chinese.json');
  return translatorOf({ ...catalogue.assembled, ...catalogue.written });
}

export function translatorOf(translations: Translations): Translate {
  const translator = new Translator(translations);
  return (text, verbatim = []) => {
    if (text.search(HELD) >= 0) return text;
    const held = verbatim.filter((part) => part && text.includes(part));
    if (held.length > MOST_HELD) return text;
    held.sort((one, other) => other.length - one.length);
    const masked = held.reduce(
      (rest, part, index) => rest.replaceAll(part, String.fromCharCode(FIRST_HELD + index)),
      text,
    );
    return translator
      .text(masked)
      .replace(HELD, (mark) => held[mark.charCodeAt(0) - FIRST_HELD] ?? mark);
  };
}

class Translator {
  readonly #exact = new Map<string, string>();
  readonly #patterns: Pattern[] = [];
  /** The same warnings come with every state of a session. */
  readonly #remembered = new Map<string, string>();

  constructor(translations: Translations) {
    for (const [template, translation] of Object.entries(translations)) {
      const literals = template.split(/\{\d\}/);
      const letters = template.replace(/[^A-Za-z]/g, '').length;
      if (literals.length === 1) this.#exact.set(template, translation);
      else this.#patterns.push({ literals, letters, translation });
    }
    const size = ({ literals }: Pattern) => literals.join('').length;
    this.#patterns.sort((one, other) => size(other) - size(one));
  }

  text(text: string): string {
    if (text.length > LONGEST_TEXT) return text;
    if (this.#remembered.size >= MOST_REMEMBERED) this.#remembered.clear();
    const translated = this.#remembered.get(text) ?? this.#sentences(text);
    this.#remembered.set(text, translated);
    return translated;
  }

  #sentences(text: string): string {
    const pieces = splitSentences(text.trimStart());
    let result = text.slice(0, text.length - text.trimStart().length);
    let isQuoting = false;
    for (let at = 0; at < pieces.length; at += 2) {
      const [sentence = '', gap = ''] = [pieces[at], pieces[at + 1]];
      const found: Found | undefined = isQuoting ? undefined : this.#sentence(sentence, 0);
      // These languages put no space after a full stop.
      const closesUp = found && gap === ' ' && /[。？]$/.test(found.text);
      result += (found?.text ?? sentence) + (closesUp ? '' : gap);
      // An indented list ends, but a report or a program's output may hold anything.
      isQuoting ||= !!found?.endsInQuotation || (sentence.endsWith(':') && gap.endsWith('\n'));
    }
    return result;
  }

  #sentence(text: string, depth: number): Found | undefined {
    if (!text || text.length > LONGEST_SENTENCE || depth > DEEPEST) return undefined;
    const exact = this.#exact.get(text);
    if (exact !== undefined) return { text: exact };
    for (const pattern of this.#patterns) {
      const values = valuesIn(text, pattern.literals);
      const found = values && this.#fill(pattern, values, depth);
      if (found) return found;
    }
    return this.#afterName(text, depth) ?? this.#clause(text, depth);
  }

  /** `name: message`. */
  #afterName(text: string, depth: number): Found | undefined {
    const colon = text.indexOf(': ');
    if (colon < 0) return undefined;
    const [name, message] = [text.slice(0, colon), text.slice(colon + 2)];
    const label = this.#exact.get(name);
    // A label starts with a capital, which keeps a worktree called "paused" from being one.
    if (label && /^[A-Z]/.test(name))
      return { text: `${label}: ${message}`, endsInQuotation: true };
    const found = this.#sentence(message, depth + 1);
    return found && { ...found, text: `${name}: ${found.text}` };
  }

  /** A clause that has been given a full stop. */
  #clause(text: string, depth: number): Found | undefined {
    const found =
      /^[a-zA-Z].* .*[^.]\.$/.test(text) && this.#sentence(text.slice(0, -1), depth + 1);
    return found ? { text: `${found.text}。` } : undefined;
  }

  #fill(pattern: Pattern, values: string[], depth: number): Found | undefined {
    const { literals, translation } = pattern;
    const shown: string[] = [];
    let endsInQuotation = false;
    for (const [index, value] of values.entries()) {
      const isMessage = translation.includes(`{>${index}}`);
      const inner = isMessage ? this.#sentence(value, depth + 1) : undefined;
      if (!inner && !ONE_THING.test(value) && !takesAnything(pattern, index)) return undefined;
      shown.push(inner?.text ?? value);
      if (index === values.length - 1 && literals.at(-1) === '')
        endsInQuotation = isMessage ? !!inner?.endsInQuotation : /: $/.test(literals[index] ?? '');
    }
    const text = translation.replace(/\{>?(\d)\}/g, (_mark, index) => shown[Number(index)] ?? '');
    return { text, endsInQuotation };
  }
}

interface Found {
  text: string;
  /** It ends in someone else's words, which may go on for more sentences. */
  endsInQuotation?: boolean;
}

function takesAnything({ literals, letters }: Pattern, index: number): boolean {
  const before = literals[index] ?? '';
  if (/(["“(]|: | {2})$/.test(before)) return true;
  return letters >= (before ? TELLING_LETTERS.afterWords : TELLING_LETTERS.atStart);
}

/** In one pass, so that no text can make it slow. Each value is the shortest that fits. */
function valuesIn(text: string, literals: string[]): string[] | undefined {
  const [first = '', last = ''] = [literals[0], literals.at(-1)];
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  const values: string[] = [];
  let at = first.length;
  for (const literal of literals.slice(1, -1)) {
    const end = text.indexOf(literal, at + 1);
    if (end < 0) return undefined;
    values.push(text.slice(at, end));
    at = end + literal.length;
  }
  const end = text.length - last.length;
  return end > at ? [...values, text.slice(at, end)] : undefined;
}
