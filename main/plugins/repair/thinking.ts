// Sorts text into thinking and the rest, in pieces of any size.
import type { ReplyPiece } from '../../core/plugin';

const OPENERS = ['<think>', '<thinking>'];
const CLOSERS = ['</think>', '</thinking>'];
const FENCE = '```';

/** A tag counts at the start of a line outside code blocks, so one that is spoken of stays text. */
export class ThinkingSplitter {
  #kind: 'text' | 'thinking' = 'text';
  /** What may turn out to be a tag. */
  #held = '';
  /** The first characters of the line, without its indentation. */
  #lineHead = '';
  #inFence = false;
  #followsTag = false;
  #pieces: ReplyPiece[] = [];

  write(text: string): ReplyPiece[] {
    for (const character of text) this.#add(character);
    return this.#pieces.splice(0);
  }

  end(): ReplyPiece[] {
    this.#release();
    return this.#pieces.splice(0);
  }

  #add(character: string): void {
    const isThinking = this.#kind === 'thinking';
    const mayBegin = character === '<' && (isThinking || (!this.#lineHead && !this.#inFence));
    if (!this.#held && !mayBegin) return this.#emit(character);
    const [tags, held] = [isThinking ? CLOSERS : OPENERS, this.#held + character];
    if (tags.includes(held)) {
      this.#kind = isThinking ? 'text' : 'thinking';
      this.#held = '';
      this.#followsTag = true;
    } else if (tags.some((tag) => tag.startsWith(held))) this.#held = held;
    else {
      this.#release();
      this.#add(character);
    }
  }

  #release(): void {
    for (const character of this.#held) this.#emit(character);
    this.#held = '';
  }

  #emit(character: string): void {
    if (this.#followsTag && !character.trim()) return;
    this.#followsTag = false;
    if (this.#kind === 'text') this.#followLine(character);
    const last = this.#pieces.at(-1);
    if (last?.kind === this.#kind) last.text += character;
    else this.#pieces.push({ kind: this.#kind, text: character });
  }

  #followLine(character: string): void {
    if (character === '\n') this.#lineHead = '';
    else if (this.#lineHead.length < FENCE.length) {
      this.#lineHead = (this.#lineHead + character).trimStart();
      if (this.#lineHead === FENCE) this.#inFence = !this.#inFence;
    }
  }
}

/** All of a text. `undefined` if it has no tags. */
export function splitThinking(text: string): ReplyPiece[] | undefined {
  if (!text.includes('think')) return undefined;
  // Some chat templates put the opening tag in the prompt, so the reply has only the closing one.
  const close = /^<\/think>|(?<=[.!?])<\/think>/m.exec(text);
  const before = text.slice(0, close?.index);
  const isUnopened = close && !before.includes('<think') && before.split(FENCE).length % 2 === 1;
  const splitter = new ThinkingSplitter();
  const pieces = splitter.write(isUnopened ? `<think>${text}` : text);
  for (const rest of splitter.end()) {
    const last = pieces.at(-1);
    if (last?.kind === rest.kind) last.text += rest.text;
    else pieces.push(rest);
  }
  return pieces[0]?.text === text ? undefined : pieces;
}
