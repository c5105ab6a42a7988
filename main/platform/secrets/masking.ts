import { isObject } from '../../core/json';
import { isPhrase, Phrase, type Words } from '../../core/text/phrase';

/** Anything shorter turns up in ordinary text, which masking would then damage. */
const SHORTEST_KEY = 8;
/** What local servers are given because an SDK insists on a key. */
const STAND_IN = /^(sk-)?(lm-?studio|not?[-_]?(key[-_]?)?(needed|required)|placeholder|anything)$/i;
/** A title or a long line may be cut inside a key. A start of this length counts as the key. */
const TELLING_START = 20;
/** Stands where the start of a long line was left out. */
const CUT = '…';

/** Masks a text that arrives in pieces. */
export interface StreamMask {
  /** Holds back what may be the start of a key. */
  write(text: string): string;
  /** Gives up what was held back. */
  end(): string;
}

/** Replaces keys with markers that name them. */
export class Masker {
  /** The name of each key, by its value. */
  readonly #names = new Map<string, string>();
  #starts: RegExp | undefined;

  learn(name: string, key: string): void {
    if (key.length < SHORTEST_KEY || STAND_IN.test(key) || this.#names.has(key)) return;
    this.#names.set(key, name);
    const starts = [...this.#names.keys()].map((each) =>
      each.slice(0, tellingLength(each)).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'),
    );
    this.#starts = new RegExp(starts.join('|'), 'g');
  }

  /** Each key with its name, for a process of our own that must mask them too. */
  get entries(): [key: string, name: string][] {
    return [...this.#names];
  }

  get markers(): string[] {
    return [...new Set(this.#names.values())].map(markerFor);
  }

  isKey(text: string): boolean {
    return this.#names.has(text);
  }

  mask(text: string): string {
    const { masked } = this.#scan(text, true);
    if (!this.#starts || !masked.includes(CUT)) return masked;
    const pieces = masked.split(CUT);
    return pieces.map((piece, index) => (index > 0 ? this.#maskRest(piece) : piece)).join(CUT);
  }

  /** Masks every string in plain data. What holds no key is returned as the same object. */
  maskAll<Value>(value: Value): Value {
    return this.#starts ? (this.#walk(value) as Value) : value;
  }

  stream(): StreamMask {
    let held = '';
    const take = (text: string, isLast: boolean) => {
      const { masked, rest } = this.#scan(held + text, isLast);
      held = rest;
      return masked;
    };
    return { write: (text) => take(text, false), end: () => take('', true) };
  }

  #walk(value: unknown): unknown {
    if (typeof value === 'string') return this.mask(value);
    if (isPhrase(value)) return this.#maskPhrase(value);
    if (Array.isArray(value)) {
      const items = value.map((item) => this.#walk(item));
      return items.every((item, index) => item === value[index]) ? value : items;
    }
    if (!isObject(value) || value.type === 'image') return value;
    if (value.type === 'text' && typeof value.text === 'string' && value.document) {
      // A key cannot be masked inside a PDF, so only the text is kept.
      const text = this.mask(value.text);
      return text === value.text ? value : { ...value, text, document: undefined };
    }
    const fields = Object.entries(value).map(([name, inner]) => [name, this.#walk(inner)] as const);
    return fields.every(([name, inner]) => inner === value[name])
      ? value
      : Object.fromEntries(fields);
  }

  /** A key that is spread over several values can be masked only in the English. */
  #maskPhrase(phrase: Phrase): Words {
    const values = this.#walk(phrase.values) as Words[];
    const masked = values === phrase.values ? phrase : new Phrase(phrase.template, values);
    const english = this.mask(String(phrase));
    return String(masked) === english ? masked : english;
  }

  #scan(text: string, isLast: boolean): { masked: string; rest: string } {
    const starts = this.#starts;
    if (!starts) return { masked: text, rest: '' };
    let masked = '';
    let done = 0;
    let undecided = -1;
    for (;;) {
      if (undecided < done) undecided = isLast ? text.length : this.#openKeyAt(text, done);
      starts.lastIndex = done;
      const found = starts.exec(text);
      if (!found || found.index >= undecided) {
        return { masked: masked + text.slice(done, undecided), rest: text.slice(undecided) };
      }
      const { name, length } = this.#longestKeyAt(text, found.index);
      masked += text.slice(done, found.index) + markerFor(name);
      done = found.index + length;
    }
  }

  /** The text after a cut may begin inside a key, whose start is then missing. */
  #maskRest(text: string): string {
    if (text.length < TELLING_START) return text;
    for (const [key, name] of this.#names) {
      const from = key.indexOf(text.slice(0, TELLING_START), 1);
      if (from < 0) continue;
      let length = TELLING_START;
      while (length < text.length && text[length] === key[from + length]) length++;
      return markerFor(name) + text.slice(length);
    }
    return text;
  }

  /** Where the text ends in what could still grow into a key; its length if it does not. */
  #openKeyAt(text: string, from: number): number {
    let earliest = text.length;
    for (const key of this.#names.keys()) {
      for (let at = Math.max(from, text.length - key.length + 1); at < earliest; at++) {
        if (text[at] === key[0] && key.startsWith(text.slice(at))) earliest = at;
      }
    }
    return earliest;
  }

  #longestKeyAt(text: string, at: number): { name: string; length: number } {
    let longest = { name: '', length: 0 };
    for (const [key, name] of this.#names) {
      let length = 0;
      while (length < key.length && text[at + length] === key[length]) length++;
      const tells = length >= Math.min(key.length, tellingLength(key));
      if (tells && length > longest.length) longest = { name, length };
    }
    return longest;
  }
}

/** Unrelated JSON web tokens share their header, so it tells nothing. */
function tellingLength(key: string): number {
  return (/^eyJ[\w-]+\./.exec(key)?.[0].length ?? 0) + TELLING_START;
}

/** Free of quotes and backslashes, so that masking JSON leaves it JSON. */
function markerFor(name: string): string {
  return `[hidden key: ${name.replace(/[^\w.-]/g, '_')}]`;
}
