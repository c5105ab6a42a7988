// What is shown while a reply streams: thinking as thinking, and nothing of a printed call.
import type { ReplyPiece, StreamFilter } from '../../core/plugin';
import { NAME_KEYS } from './envelope';
import { LEAD_CHARACTERS, mayIntroduce } from './introduction';
import { toolMeant } from './names';
import { findCalls } from './printed';
import { OPENERS, SELF_MARKED } from './printed-forms';
import { ThinkingSplitter } from './thinking';

const LONGEST_OPENING = 200;
const FENCES = ['```json', '```tool_call', '```tool_code', '```xml', '```', ''];
const KEYS = [...NAME_KEYS, 'type:function,name', 'type:function,function:{name', 'function:{name'];
const BEFORE_NAME = [
  ...SELF_MARKED,
  '<invokename=',
  ...KEYS.flatMap((key) => [`{${key}:`, `[{${key}:`]),
];
/** All that can come before the name of the tool, without spaces and quotes. */
const OPENINGS = FENCES.flatMap((fence) => [
  ...[...OPENERS, '<tool_call>```json', ''].flatMap((tag) =>
    BEFORE_NAME.map((start) => fence + tag + start),
  ),
  // GLM and Devstral give the name at once.
  ...['<tool_call>', '[TOOL_CALLS]'].map((tag) => fence + tag),
]).sort((one, other) => one.length - other.length);

export function liveFilter(next: StreamFilter, tools: string[]): StreamFilter {
  const [splitter, holder] = [new ThinkingSplitter(), new CallHolder(tools)];
  const held = (pieces: ReplyPiece[]) =>
    pieces.flatMap((piece) => (piece.kind === 'text' ? holder.write(piece.text) : [piece]));
  const passed = (pieces: ReplyPiece[]) => pieces.flatMap((piece) => next.write(piece));
  const flush = () => [...held(splitter.end()), ...holder.end()];
  return {
    write(piece) {
      if (piece.kind === 'text') return passed(held(splitter.write(piece.text)));
      return passed(piece.kind === 'call' ? [...flush(), piece] : [piece]);
    },
    end: () => [...passed(flush()), ...next.end()],
  };
}

/** From what opens like a call, text is held back: only the end shows whether it was one. */
class CallHolder {
  /** The end of what has been shown. */
  #lead = '';
  #held = '';
  /** The openings that the held text could still become. */
  #openings = OPENINGS;
  #isCall = false;
  #atLineStart = true;

  constructor(private readonly tools: string[]) {}

  write(text: string): ReplyPiece[] {
    let shown = '';
    let tool: string | undefined;
    for (const character of text) {
      const begins = '<['.includes(character) || (this.#atLineStart && '`{'.includes(character));
      this.#atLineStart = character === '\n' || (this.#atLineStart && character === ' ');
      if (!this.#held && !begins) shown += character;
      else this.#held += character;
      if (!this.#held || this.#isCall) continue;
      const verdict = this.#judge(shown);
      if (verdict === 'text') shown += this.#release();
      else if (verdict !== 'open') [this.#isCall, tool] = [true, verdict.tool];
    }
    this.#lead = (this.#lead + shown).slice(-LEAD_CHARACTERS);
    return [...textPiece(shown), ...(tool ? [{ kind: 'call' as const, text: tool }] : [])];
  }

  end(): ReplyPiece[] {
    const held = this.#release();
    const parts = held ? findCalls(this.#lead + held, this.tools) : undefined;
    if (!parts) return textPiece(held);
    const words = parts.filter((part) => typeof part === 'string').join('\n\n');
    return textPiece(words.slice(this.#lead.trim().length));
  }

  #judge(shown: string): 'text' | 'open' | { tool: string } {
    if (this.#held.length > LONGEST_OPENING) return 'text';
    const head = this.#held.replace(/[\s"']/g, '');
    this.#openings = this.#openings.filter(
      (each) => each.startsWith(head) || head.startsWith(each),
    );
    const opening = this.#openings.findLast((each) => head.startsWith(each));
    if (this.#openings.some((each) => each.startsWith(head))) return 'open';
    if (opening === undefined) return 'text';
    const name = /^[\w.:-]*(?=[^\w.:-])/.exec(head.slice(opening.length))?.[0];
    if (name === undefined) return 'open';
    const isMarked = /^(<|\[T)/.test(opening);
    const tool = toolMeant(name, this.tools) ?? (isMarked ? name : undefined);
    return tool && mayIntroduce(this.#lead + shown, isMarked) ? { tool } : 'text';
  }

  #release(): string {
    const held = this.#held;
    [this.#held, this.#openings, this.#isCall] = ['', OPENINGS, false];
    return held;
  }
}

function textPiece(text: string): ReplyPiece[] {
  return text ? [{ kind: 'text', text }] : [];
}
