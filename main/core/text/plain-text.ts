// Makes what a program meant for a terminal readable as text, wherever its chunks are cut. Regular
// expressions would do, but their garbage grows the heap by over 100 MB in a flood of colour.

const [NUL, BELL, BACKSPACE, LINE_FEED, RETURN, ESCAPE] = [0, 7, 8, 10, 13, 27];
const VISIBLE_NUL = '␀'.charCodeAt(0);
// eslint-disable-next-line no-control-regex
const CONTROL = /[\0-\x07\x0e-\x1f\x7f-\x9f]/;
const LONGEST_HELD = 4096;

let scratch = new Uint16Array(0);

function scratchFor(text: string): Uint16Array {
  if (scratch.length < text.length) scratch = new Uint16Array(text.length * 2);
  return scratch;
}

function textOf(units: Uint16Array, length: number): string {
  return Buffer.from(units.buffer).toString('utf16le', 0, length * 2);
}

/** The parts of ECMA-48. A string is a title, a link or an image. */
type State = 'text' | 'escape' | 'intermediate' | 'sequence' | 'string';

/** Removes escape sequences and control characters. */
export class CodeStripper {
  #state: State = 'text';

  push(chunk: string): string {
    let state = this.#state;
    if (state === 'text' && !CONTROL.test(chunk)) return chunk;
    const kept = scratchFor(chunk);
    let length = 0;
    for (let index = 0; index < chunk.length; index++) {
      const unit = chunk.charCodeAt(index);
      if (unit === ESCAPE) state = 'escape';
      else if (state === 'string' && unit !== LINE_FEED) state = unit === BELL ? 'text' : state;
      else if (state !== 'text' && unit >= 0x20 && unit < 0x7f) state = after(state, unit);
      else {
        // Also where a sequence breaks off, which must not swallow what follows.
        state = 'text';
        // This spares the settler a pass over text from Windows.
        if (unit === RETURN && chunk.charCodeAt(index + 1) === LINE_FEED) continue;
        if (isText(unit)) kept[length++] = unit;
        // Still visible, since it separates the names that `find -print0` gives.
        else if (unit === NUL && (length === 0 || kept[length - 1] !== VISIBLE_NUL)) {
          kept[length++] = VISIBLE_NUL;
        }
      }
    }
    this.#state = state;
    return textOf(kept, length);
  }
}

function after(state: State, unit: number): State {
  if (state === 'sequence') return unit < 0x40 ? state : 'text';
  if (unit < 0x30) return 'intermediate';
  if (state === 'intermediate') return 'text';
  const character = String.fromCharCode(unit);
  return character === '[' ? 'sequence' : ']PX^_'.includes(character) ? 'string' : 'text';
}

function isText(unit: number): boolean {
  return unit < 0x20 ? unit >= BACKSPACE && unit <= RETURN : unit < 0x7f || unit > 0x9f;
}

/** Keeps of a line that is drawn again and again, such as a progress bar, only its last state. */
export class LineSettler {
  #line = '';
  /** A carriage return came last. What it does depends on what follows. */
  #returned = false;

  push(chunk: string): string {
    let text = this.#line + chunk;
    if (this.#returned || /[\r\b]/.test(chunk)) text = this.#settle(text, this.#line.length);
    const lineStart = text.lastIndexOf('\n') + 1;
    this.#line = text.length - lineStart > LONGEST_HELD ? '' : text.slice(lineStart);
    return text.slice(0, text.length - this.#line.length);
  }

  end(): string {
    return this.#line;
  }

  #settle(text: string, settled: number): string {
    const kept = scratchFor(text);
    let [length, lineStart] = [0, 0];
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (index >= settled) {
        if (this.#returned && unit !== LINE_FEED && unit !== RETURN) length = lineStart;
        this.#returned = unit === RETURN;
      }
      if (unit === BACKSPACE) length = Math.max(lineStart, length - 1);
      else if (unit !== RETURN) kept[length++] = unit;
      if (unit === LINE_FEED) lineStart = length;
    }
    return textOf(kept, length);
  }
}
