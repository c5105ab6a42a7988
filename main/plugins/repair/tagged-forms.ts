// The notations in which families of models write a call, other than a JSON object.
import { readValue } from './loose-json';

export interface Calls {
  calls: { name: string; arguments: string }[];
  end: number;
}

interface Notation {
  /** Captures the name of the tool. */
  head: RegExp;
  /** Captures the name and the value of one argument. Without it, the arguments are JSON. */
  parameter?: RegExp;
  /** In a value, this means that a closing tag is missing, or that the value speaks of such tags. */
  stray?: string;
  tail: RegExp;
}

const NOTATIONS: Notation[] = [
  // Qwen. One line break on each side belongs to the tags. A value may itself hold the closing tag.
  {
    head: /<function=["']?([\w.:-]{1,80})["']?>\s*/y,
    parameter:
      /<parameter=["']?([\w.-]{1,80})["']?>(?:\r?\n)?([^]*?)(?:\r?\n)?<\/parameter>\s*(?=<parameter=|<\/function>|<\/tool_call>)/y,
    stray: '<parameter=',
    tail: /\s*(?:<\/function>|(?=<\/tool_call>))/y,
  },
  // MiniMax
  {
    head: /<invoke name=["']?([\w.:-]{1,80})["']?>\s*/y,
    parameter:
      /<parameter name=["']?([\w.-]{1,80})["']?>([^]*?)<\/parameter>\s*(?=<parameter name=|<\/invoke>)/y,
    stray: '<parameter name=',
    tail: /\s*<\/invoke>/y,
  },
  // GLM
  {
    head: /([\w.:-]{1,80})\s*(?=<arg_key>|<\/tool_call>)/y,
    parameter:
      /<arg_key>([\w.-]{1,80})<\/arg_key>\s*<arg_value>([^]*?)<\/arg_value>\s*(?=<arg_key>|<\/tool_call>)/y,
    stray: '<arg_key>',
    tail: /(?=<\/tool_call>)/y,
  },
  // Kimi
  {
    head: /<\|tool_call_begin\|>\s*(?:functions\.)?([\w.-]{1,80})(?::\d+)?\s*<\|tool_call_argument_begin\|>\s*/y,
    tail: /\s*<\|tool_call_end\|>/y,
  },
  // Devstral
  { head: /([\w.:-]{1,80})(?:\[CALL_ID\]\w{1,40})?\[ARGS\]\s*/y, tail: /(?:)/y },
];

const AFTER_JSON = /^(<[/|]|\[TOOL_CALLS\]|```)/;
const JSON_HEAD = /\[?\s*\{\s*["']?name["']?\s*:\s*["']([\w.:-]{1,80})/;
const OPEN_HEAD = /<function=["']?([\w.:-]{1,80})/;
/** One of its groups has the name of a call that could not be read to its end. */
export const NAME_AHEAD = new RegExp(
  `^(?:${[JSON_HEAD, OPEN_HEAD, ...NOTATIONS.map(({ head }) => head)].map(({ source }) => source).join('|')})`,
);

/** All the calls that follow one another in one notation. */
export function readTagged(text: string, start: number): Calls | undefined {
  const notation = NOTATIONS.find(({ head }) => matchAt(head, text, start));
  let found: Calls | undefined;
  for (let at = start, next; notation && (next = readOne(notation, text, at));) {
    found = { calls: [...(found?.calls ?? []), next.call], end: next.end };
    at = matchAt(/\s*/y, text, next.end)?.end ?? next.end;
  }
  return found;
}

function readOne({ head, parameter, stray = '', tail }: Notation, text: string, start: number) {
  const named = matchAt(head, text, start);
  if (!named) return undefined;
  const json = text[named.end] === '{' ? readValue(text, named.end, AFTER_JSON) : undefined;
  if (!json && !parameter) return undefined;
  const values = new Map<string, string>();
  let at = json?.end ?? named.end;
  for (let next; parameter && !json && (next = matchAt(parameter, text, at)); at = next.end) {
    const [key = '', value = ''] = next.groups;
    if (values.has(key) || value.includes(stray)) return undefined;
    values.set(key, value);
  }
  const end = matchAt(tail, text, at)?.end;
  if (end === undefined) return undefined;
  const args = JSON.stringify(json?.value ?? Object.fromEntries(values));
  return { call: { name: named.groups[0] ?? '', arguments: args }, end };
}

export function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at;
  const found = pattern.exec(text);
  return found ? { groups: found.slice(1), end: pattern.lastIndex } : undefined;
}
