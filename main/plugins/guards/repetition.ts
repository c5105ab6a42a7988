// Notices text that has begun to repeat itself, in constant time for each character.

const WINDOW = 8192;
const GRAM = 32;
const SLOT_BITS = 14;
const BASE = 31;
const OLDEST_WEIGHT = Number(BigInt.asIntN(32, BigInt(BASE) ** BigInt(GRAM)));
const FEWEST_COPIES = 4;
const LONGEST_PROSE_RUN = 1500;
// Tables, code and data do repeat, so they get much more room.
const LONGEST_STRUCTURED_RUN = 16_000;
const [NEWLINE, BACKTICK, SPACE] = [10, 96, 32];

export class RepetitionDetector {
  /** Of the passage that repeats, in characters. 0 while none does. */
  period = 0;
  readonly #recent = new Uint16Array(WINDOW);
  /** By the hash of some characters, where they last ended. */
  readonly #lastSeen = new Int32Array(2 ** SLOT_BITS);
  #count = 0;
  #hash = 0;
  /** How many characters in a row have equalled the one a period before. */
  #run = 0;
  /** The backticks that the line has begun with, or -1 once something else came. */
  #ticks = 0;
  #inFence = false;

  /** Whether the text should be cut here. */
  add(text: string): boolean {
    let repeats = false;
    for (let index = 0; index < text.length; index++) {
      this.#push(text.charCodeAt(index));
      const copies = this.period * (FEWEST_COPIES - 1);
      // The passage is looked at only once in each run.
      if (this.#run === Math.max(LONGEST_PROSE_RUN, copies)) repeats = this.#isProse();
      else if (this.#run === 0) repeats = false;
      if (this.#run >= Math.max(LONGEST_STRUCTURED_RUN, copies)) repeats = true;
    }
    return repeats;
  }

  #push(code: number): void {
    const leaving = Math.imul(this.#back(GRAM), OLDEST_WEIGHT);
    this.#hash = (Math.imul(this.#hash, BASE) + code - leaving) | 0;
    const slot = Math.imul(this.#hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
    if (this.period > 0 && this.#back(this.period) === code) this.#run++;
    else {
      // A wrong guess is soon contradicted, and the right one never is.
      const seenAt = this.#lastSeen[slot] ?? 0;
      const distance = this.#count - seenAt;
      [this.period, this.#run] = [seenAt > 0 && distance < WINDOW ? distance : 0, 0];
    }
    this.#lastSeen[slot] = this.#count;
    this.#recent[this.#count++ % WINDOW] = code;

    if (code === NEWLINE) this.#ticks = 0;
    else if (code !== BACKTICK) this.#ticks = code === SPACE && this.#ticks === 0 ? 0 : -1;
    else if (this.#ticks >= 0 && ++this.#ticks === 3) this.#inFence = !this.#inFence;
  }

  #back(distance: number): number {
    return this.#recent[(this.#count - distance + WINDOW) % WINDOW] ?? 0;
  }

  #isProse(): boolean {
    const codes = Array.from({ length: this.period }, (_, at) => this.#back(this.period - at));
    const passage = String.fromCharCode(...codes);
    const count = (pattern: RegExp) => passage.match(pattern)?.length ?? 0;
    const isWords = count(/\p{L}/gu) > passage.length / 2;
    // Sentences have brackets and semicolons too. The passage may begin anywhere in one.
    const hasSentence = /[\p{L})`'"][.!?]\s/u.test(passage.repeat(2));
    const signs = count(hasSentence ? /[|{}=<>\\\t]/g : /[|;{}()=<>\\\t]/g);
    return !this.#inFence && isWords && signs <= passage.length / 50;
  }
}

/** The text up to the end of the first copy of what repeats at its end. */
export function keptOnce(text: string, period: number): string {
  let end = text.length;
  while (end > period && text[end - 1] === text[end - 1 - period]) end--;
  if (end === text.length) return text;
  // What came before may end as the passage does, which puts the cut a little early.
  const rest = /^[\udc00-\udfff]?[.!?]?/.exec(text.slice(end, end + 2))?.[0] ?? '';
  return text.slice(0, end) + rest;
}
