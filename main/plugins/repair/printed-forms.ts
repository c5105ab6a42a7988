// Reads one printed form, from where it starts: tags, XML, or JSON with or without a fence.
import { isObject } from '../../core/plugin';
import { envelopeOf, flatCall } from './envelope';
import { readValue } from './loose-json';
import { matchAt, NAME_AHEAD, readTagged, type Calls } from './tagged-forms';

export interface Form extends Calls {
  /** By a tag that has no other use. */
  isMarked: boolean;
}

/** What a call, or a list of them, may stand between. */
export const OPENERS = [
  '<tool_call>',
  '<tool_calls>',
  '<function_call>',
  '<minimax:tool_call>',
  '<|tool_calls_section_begin|>',
  '[TOOL_CALLS]',
  '<|python_tag|>',
];
/** Forms that need no opener. */
export const SELF_MARKED = ['<function=', '<|tool_call_begin|>'];

const OPENER = new RegExp(`(?:${anyOf(OPENERS)})\\s*`, 'y');
const CLOSING = /<\/(?:(?:minimax:)?tool_calls?|function_call)>|<\|tool_calls_section_end\|>/
  .source;
const CLOSER = new RegExp(`\\s*(?:${CLOSING})`, 'y');
const UP_TO_CLOSER = new RegExp(`[^]*?(?:${CLOSING})`, 'y');
const FENCE = /```(?:json|tool_call|tool_code|xml)?\s*/iy;
const FENCE_END = /\s*```/y;
const AFTER_JSON = /^(<\/|```)/;

export function readForm(text: string, start: number): Form | undefined {
  const fence = matchAt(FENCE, text, start);
  if (!fence) return readUnfenced(text, start);
  const calls: Form['calls'] = [];
  for (let at = fence.end; ;) {
    const form = readUnfenced(text, at);
    if (!form) return undefined;
    calls.push(...form.calls);
    const close = matchAt(FENCE_END, text, form.end);
    at = matchAt(/\s*/y, text, form.end)?.end ?? form.end;
    if (close || at === text.length) return { calls, end: close?.end ?? at, isMarked: false };
  }
}

function readUnfenced(text: string, start: number): Form | undefined {
  const opener = matchAt(OPENER, text, start);
  const at = opener?.end ?? start;
  const isMarked = opener !== undefined || SELF_MARKED.some((mark) => text.startsWith(mark, at));
  const fenced = opener && text.startsWith('```json', at) ? readFencedJson(text, at) : undefined;
  const body =
    fenced ?? (isMarked ? readTagged(text, at) : undefined) ?? readJson(text, at, isMarked);
  if (body) return { ...body, end: matchAt(CLOSER, text, body.end)?.end ?? body.end, isMarked };

  const name = isMarked
    ? NAME_AHEAD.exec(text.slice(at, at + 200))
        ?.slice(1)
        .find(Boolean)
    : undefined;
  if (name === undefined) return undefined;
  // It cannot be read, and so cannot run. As a call, it gets an answer that tells the model so.
  const end = matchAt(UP_TO_CLOSER, text, at)?.end ?? text.length;
  return { calls: [{ name, arguments: text.slice(start, end) }], end, isMarked };
}

function readFencedJson(text: string, start: number) {
  const body = readJson(text, matchAt(FENCE, text, start)?.end ?? start, true);
  const close = body && matchAt(FENCE_END, text, body.end);
  return close && { ...body, end: close.end };
}

function readJson(text: string, start: number, isMarked: boolean) {
  const read = /[[{]/.test(text.charAt(start)) ? readValue(text, start, AFTER_JSON) : undefined;
  if (!read) return undefined;
  const { value, end } = read;
  const listed = isObject(value) && Object.keys(value).length === 1 ? value.tool_calls : undefined;
  const items: unknown[] = [listed ?? value].flat();
  const calls = items.flatMap((item) => envelopeOf(item) ?? (isMarked ? flatCall(item) : []));
  return calls.length > 0 && calls.length === items.length ? { calls, end } : undefined;
}

export function anyOf(marks: string[]): string {
  return marks.map((mark) => mark.replace(/[[\]|]/g, '\\$&')).join('|');
}
