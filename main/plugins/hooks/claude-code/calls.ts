// A call of Coppice's tools in Claude Code's words, and back.
import { resolve } from 'node:path';
import type { JsonObject } from '../../../core/plugin';

/** The name there, and the arguments that have another name there. */
const TOOLS = new Map<string, [name: string, renamed?: Record<string, string>]>([
  ['read', ['Read', { path: 'file_path' }]],
  ['write', ['Write', { path: 'file_path' }]],
  ['edit', ['Edit', { path: 'file_path' }]],
  ['bash', ['Bash']],
  ['job_start', ['Bash']],
  ['job_output', ['TaskOutput']],
  ['job_kill', ['TaskStop']],
  ['glob', ['Glob']],
  ['grep', ['Grep', { ignore_case: '-i', context: '-C' }]],
  ['web_fetch', ['WebFetch']],
  ['web_search', ['WebSearch']],
  ['task', ['Agent', { agent: 'subagent_type', background: 'run_in_background' }]],
  ['todo_write', ['TodoWrite']],
  ['load_skill', ['Skill', { name: 'skill', arguments: 'args' }]],
  ['ask_user', ['AskUserQuestion']],
]);

export function callInDialect(tool: string, args: JsonObject, cwd: string) {
  const [name = tool, renamed] = TOOLS.get(tool) ?? [];
  const input = withNames(args, Object.entries(renamed ?? {}));
  if (renamed?.path && typeof args.path === 'string') input.file_path = resolve(cwd, args.path);
  if (tool === 'bash' && typeof args.timeout === 'number') input.timeout = args.timeout * 1000;
  if (tool === 'job_start') input.run_in_background = true;
  return { tool_name: name, tool_input: input };
}

/** The call's arguments, with what a hook has changed in them. */
export function withUpdatedInput(tool: string, args: JsonObject, updated: JsonObject): JsonObject {
  const [, renamed = {}] = TOOLS.get(tool) ?? [];
  const changed = withNames(
    updated,
    Object.entries(renamed).map(([own, theirs]) => [theirs, own]),
  );
  if (tool === 'bash' && typeof changed.timeout === 'number') changed.timeout /= 1000;
  return { ...args, ...changed };
}

export function responseInDialect(name: string, input: JsonObject, text: string): JsonObject {
  if (name === 'Bash') return { stdout: text, stderr: '', interrupted: false };
  return { success: true, filePath: input.file_path, content: text };
}

function withNames(args: JsonObject, pairs: [from: string, to: string][]): JsonObject {
  const names = new Map(pairs);
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [names.get(key) ?? key, value]),
  );
}
