// Calls of other agents that differ from ours in more than names.
import type { JsonObject } from '../../core/plugin';

const EDITOR = /^(str_replace_editor|str_replace_based_edit_tool|text_editor)$/;
const EDITOR_COMMANDS = new Map<unknown, string>([
  ['view', 'read'],
  ['create', 'write'],
  ['str_replace', 'edit'],
]);

/** Anthropic's editor is three of our tools in one. */
export function fromEditor(name: string, { command, ...args }: JsonObject) {
  const meant = EDITOR.test(name) ? EDITOR_COMMANDS.get(command) : undefined;
  return meant === undefined ? undefined : { name: meant, args };
}

export function inOurTerms(tool: string, args: JsonObject, slips: string[]): JsonObject {
  if (tool === 'bash') return withSeconds(withCommandLine(args, slips), slips);
  return tool === 'read' ? withLimit(args, slips) : args;
}

/** Other lists are left alone: they may be the words of one command, or several commands. */
function withCommandLine(args: JsonObject, slips: string[]): JsonObject {
  const words: unknown[] = Array.isArray(args.command) ? args.command : [];
  if (words.length !== 3 || !/^(\/bin\/)?(ba)?sh,-l?c$/.test(words.slice(0, 2).join())) return args;
  slips.push('"command" takes string, not array');
  return { ...args, command: words[2] };
}

function withSeconds(args: JsonObject, slips: string[]): JsonObject {
  const { timeout_ms: milliseconds, ...rest } = args;
  if (typeof milliseconds !== 'number' || 'timeout' in args) return args;
  slips.push('"timeout_ms" is "timeout", in seconds');
  return { ...rest, timeout: milliseconds / 1000 };
}

function withLimit(args: JsonObject, slips: string[]): JsonObject {
  const { end_line: end, view_range: range, ...rest } = args;
  const bounds: unknown[] = Array.isArray(range) ? range : [args.offset ?? 1, end];
  const [offset = NaN, last = NaN] = bounds.map(Number);
  if (Array.isArray(range) && offset >= 1 && last === -1) {
    slips.push('the first line is given by "offset"');
    return { ...rest, offset };
  }
  if ('limit' in args || !(offset >= 1 && last >= offset)) return args;
  slips.push('lines are given by "offset" and "limit"');
  return { ...rest, offset, limit: last - offset + 1 };
}
