// Reads one printed form, from where it starts: tags, Qwen's XML, or JSON with or without a fence.
import { isObject } from '../../core/plugin';
import { envelopeOf, flatCall } from './envelope';
import { readValue } from './loose-json';

export interface Form {
  calls: { name: string; arguments: string }[];
  end: number;
  /** By a tag that has no other use. */
  isMarked: boolean;
}

export const OPENER = /(?:<tool_calls?>|<function_call>|\[TOOL_CALLS\]|<\|python_tag\|>)\s*/y;
const CLOSER = /\s*<\/(?:tool_calls?|function_call)>/y;
const FENCE = /```(?:json|tool_call|tool_code|xml)?\s*/iy;
const FENCE_END = /\s*```/y;
const FUNCTION = /<function=["']?([\w.:-]{1,80})["']?>\s*/y;
const FUNCTION_END = /\s*(?:<\/function>|(?=<\/tool_call>))/y;
// One line break on each side belongs to the tags. A value may itself hold the closing tag.
const PARAMETER = new RegExp(
  /<parameter=["']?([\w.-]{1,80})["']?>(?:\r?\n)?([^]*?)(?:\r?\n)?/.source +
    /<\/parameter>\s*(?=<parameter=|<\/function>|<\/tool_call>)/.source,
  'y',
);
const AFTER_JSON = /^(<\/|```)/;
const NAME_AHEAD = /^(?:<function=["']?|\[?\s*\{\s*["']?name["']?\s*:\s*["'])([\w.:-]{1,80})/;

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
  const isMarked = opener !== undefined || text.startsWith('<function=', at);
  const fenced = opener && text.startsWith('```json', at) ? readFencedJson(text, at) : undefined;
  const body = fenced ?? readXml(text, at) ?? readJson(text, at, isMarked);
  if (body) return { ...body, end: matchAt(CLOSER, text, body.end)?.end ?? body.end, isMarked };

  const name = isMarked ? NAME_AHEAD.exec(text.slice(at, at + 200))?.[1] : undefined;
  if (name === undefined) return undefined;
  // It cannot be read, and so cannot run. As a call, it gets an answer that tells the model so.
  const end = matchAt(/[^]*?<\/(?:tool_calls?|function_call)>/y, text, at)?.end ?? text.length;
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

function readXml(text: string, start: number) {
  const head = matchAt(FUNCTION, text, start);
  if (!head) return undefined;
  const json = text[head.end] === '{' ? readValue(text, head.end, AFTER_JSON) : undefined;
  const values = new Map<string, string>();
  let at = json?.end ?? head.end;
  for (let next; !json && (next = matchAt(PARAMETER, text, at)); at = next.end) {
    const [key = '', value = ''] = next.groups;
    // Either a closing tag is missing, or the value speaks of such tags.
    if (values.has(key) || value.includes('<parameter=')) return undefined;
    values.set(key, value);
  }
  const end = matchAt(FUNCTION_END, text, at)?.end;
  if (end === undefined) return undefined;
  const args = JSON.stringify(json?.value ?? Object.fromEntries(values));
  return { calls: [{ name: head.groups[0] ?? '', arguments: args }], end };
}

function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at;
  const found = pattern.exec(text);
  return found ? { groups: found.slice(1), end: pattern.lastIndex } : undefined;
}
