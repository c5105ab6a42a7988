// JSON as models misspell it. Unlike the libraries for this, it never guesses and never completes a
// value, since what it reads is going to run.
import { isObject, type JsonObject } from '../../core/plugin';

export interface Reading<Value = unknown> {
  value: Value;
  /** What was not JSON, in words for the model. */
  slips: string[];
}

const DEEPEST = 64;
const MOST_ENCODINGS = 3;
const SPACE = /\s*/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const WORD = /[A-Za-z_$][\w$-]*/y;
const QUOTE = /"""|'''|"|'/y;
const ESCAPE = /\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|[^])/g;
const WORDS = new Map(
  Object.entries({ true: true, false: false, null: null, True: true, False: false, None: null }),
);
const ESCAPES = new Map(
  Object.entries({ n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', '"': '"', '\\': '\\', '/': '/' }),
);

class Unreadable extends Error {}

/** The value that starts at `start`, and where it ends. A last brace may be missing at `closer`. */
export function readValue(
  text: string,
  start: number,
  closer?: RegExp,
): (Reading & { end: number }) | undefined {
  const reader = new Reader(text, start, closer);
  try {
    return { value: reader.value(0), slips: [...reader.slips], end: reader.at };
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

/** The one value that all of the text spells. */
export function readWhole(text: string): Reading | undefined {
  try {
    return { value: JSON.parse(text), slips: [] };
  } catch {
    const read = readValue(text, 0);
    const rest = read && text.slice(read.end).trim();
    if (!read || (rest !== '' && rest !== '}')) return undefined;
    return { value: read.value, slips: rest ? [...read.slips, 'a brace too many'] : read.slips };
  }
}

/** The object of a call's arguments, through any fences and layers of encoding. */
export function readArguments(text: string, layer = 0): Reading<JsonObject> | undefined {
  if (layer > MOST_ENCODINGS) return undefined;
  const within = (inner: string, slip: string) => {
    const read = readArguments(inner, layer + 1);
    return read && { value: read.value, slips: [...new Set([slip, ...read.slips])] };
  };
  const fenced = /^(`{3,6}|`)(?:[a-z]+\d?)?([^]*)\1$/i.exec(text.trim())?.[2];
  if (fenced !== undefined) return within(fenced, 'a code fence');
  const read = readWhole(/^\s*\{\s*\\"/.test(text) ? `"${text}"` : text);
  if (typeof read?.value === 'string') return within(read.value, 'JSON encoded twice');
  return read && isObject(read.value) ? { value: read.value, slips: read.slips } : undefined;
}

class Reader {
  readonly slips = new Set<string>();

  constructor(
    private readonly text: string,
    public at: number,
    private readonly closer: RegExp | undefined,
  ) {}

  value(depth: number): unknown {
    if (depth > DEEPEST) throw new Unreadable();
    if (this.#skip('{')) return this.#object(depth);
    if (this.#skip('[')) return this.#array(depth);
    const quote = this.#take(QUOTE);
    if (quote) return this.#string(quote);
    const number = this.#take(NUMBER);
    // At the very end, 2 may be the start of 20.
    if (number && this.at < this.text.length) return Number(number);
    const word = this.#take(WORD) ?? '';
    if (!WORDS.has(word)) throw new Unreadable();
    if (word !== word.toLowerCase()) this.slips.add('Python spelling');
    return WORDS.get(word);
  }

  #object(depth: number): JsonObject {
    const entries = new Map<string, unknown>();
    if (this.#skip('}')) return {};
    do {
      const key = this.#key();
      if (entries.has(key) || !this.#skip(':')) throw new Unreadable();
      entries.set(key, this.value(depth + 1));
    } while (!(depth === 0 && this.#lacksLastBrace()) && this.#goesOn('}'));
    return Object.fromEntries(entries);
  }

  #array(depth: number): unknown[] {
    const items: unknown[] = [];
    if (this.#skip(']')) return items;
    do items.push(this.value(depth + 1));
    while (this.#goesOn(']'));
    return items;
  }

  #lacksLastBrace(): boolean {
    this.#take(SPACE);
    const lacks = this.at === this.text.length || this.closer?.test(this.#ahead) === true;
    if (lacks) this.slips.add('a missing last brace');
    return lacks;
  }

  #goesOn(close: string): boolean {
    if (this.#skip(close)) return false;
    if (!this.#skip(',')) throw new Unreadable();
    if (!this.#skip(close)) return true;
    this.slips.add('a trailing comma');
    return false;
  }

  #key(): string {
    this.#take(SPACE);
    const quote = this.#take(QUOTE);
    if (quote) return this.#string(quote);
    const word = this.#take(WORD);
    if (!word) throw new Unreadable();
    this.slips.add('unquoted keys');
    return word;
  }

  #string(quote: string): string {
    const { text, at: start } = this;
    while (!text.startsWith(quote, this.at)) {
      if (this.at >= text.length) throw new Unreadable();
      this.at += text[this.at] === '\\' ? 2 : 1;
    }
    const raw = text.slice(start, this.at);
    this.at += quote.length;
    const isPython = quote !== '"';
    if (isPython) this.slips.add('Python spelling');
    else if (/[\n\r\t]/.test(raw)) this.slips.add('raw line breaks or tabs in a string');
    return this.#unescape(raw, isPython);
  }

  #unescape(raw: string, isPython: boolean): string {
    const seen = new Set<'known' | 'stray'>();
    const text = raw.replace(ESCAPE, (escape, code: string) => {
      const known = meaningOf(code, isPython);
      if (known === undefined && code === "'") throw new Unreadable();
      if (code !== '"' && code !== "'") seen.add(known === undefined ? 'stray' : 'known');
      return known ?? escape;
    });
    // In "C:\new\docs", the stray \d casts doubt on the \n.
    if (seen.size > 1) throw new Unreadable();
    if (seen.has('stray')) this.slips.add('unescaped backslashes');
    return text;
  }

  get #ahead(): string {
    return this.text.slice(this.at, this.at + 20);
  }

  #skip(character: string): boolean {
    this.#take(SPACE);
    if (this.text[this.at] !== character) return false;
    this.at++;
    return true;
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }
}

function meaningOf(code: string, isPython: boolean): string | undefined {
  if (code.length === 1) return isPython && code === "'" ? code : ESCAPES.get(code);
  const isCode = isPython || code.startsWith('u');
  return isCode ? String.fromCharCode(parseInt(code.slice(1), 16)) : undefined;
}
