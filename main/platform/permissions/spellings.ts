// Rules as other agents spell them, above all Claude Code, and those that could never match.
import { domainToASCII } from 'node:url';
import { msg, type Words } from '../../core/text/phrase';

export interface Reading {
  tool: string;
  pattern: string | undefined;
}

/** Coppice's own, some of which are offered only at times. */
const OWN_TOOLS = [
  ...['read', 'write', 'edit', 'bash', 'glob', 'grep', 'job_start', 'job_output', 'job_kill'],
  ...[
    'task',
    'task_control',
    'web_fetch',
    'web_search',
    'tool_search',
    'todo_write',
    'recall',
    'goal',
  ],
  ...['load_skill', 'install_skill', 'team_create', 'team_add', 'team_task', 'team_send'],
  ...['team_status', 'team_check', 'team_land', 'team_remove', 'ask_user', 'browser'],
];

const BY_OTHER_NAME = new Map([
  ...OWN_TOOLS.map((name) => [name.replaceAll('_', ''), name] as const),
  ...Object.entries({
    ...{ multiedit: 'edit', notebookedit: 'edit', notebookread: 'read', ls: 'glob' },
    ...{ shell: 'bash', monitor: 'job_start', bashoutput: 'job_output', taskoutput: 'job_output' },
    ...{ killshell: 'job_kill', killbash: 'job_kill', taskstop: 'job_kill' },
    ...{ agent: 'task', skill: 'load_skill', askuserquestion: 'ask_user' },
  }),
]);

/** Claude Code's tools that have no counterpart, so that a rule on one has nothing to stop. */
const ABSENT_TOOLS =
  /^(?:powershell|lsp|slashcommand|todoread|sendmessage|(?:enter|exit)(?:planmode|worktree)|(?:task|team|cron)(?:create|get|list|update|delete)|(?:list|read)mcpresources?tool)$/;
const SHORTEST_WITH_SLIP = 4;
const FILE_TOOL = /^(?:read|write|edit|grep|glob)$/;
const SHELL_TOOL = /^(?:bash|job_start)$/;
const PARAMETER =
  /^(?:command|run_in_background|timeout|dangerouslyDisableSandbox|file_path|path|url|model|isolation|subagent_type) *:/;

/** Whether a rule's tool is one that Coppice can place, even if no such tool is there just now. */
export function isKnownTool(tool: string): boolean {
  return (
    OWN_TOOLS.includes(tool) ||
    BY_OTHER_NAME.has(tool) ||
    ABSENT_TOOLS.test(tool) ||
    /^mcp__|\*/.test(tool)
  );
}

/** Whether an absent plugin could have a tool of this name. A slip in one of ours is none. */
export function mayBePluginTool(tool: string): boolean {
  const plain = tool.replace(/[_-]/g, '');
  const isNear = (name: string) =>
    name === plain || (name.length >= SHORTEST_WITH_SLIP && isOneSlipApart(plain, name));
  return /^[a-z\d_][\w-]{0,63}$/.test(tool) && ![...BY_OTHER_NAME.keys()].some(isNear);
}

/** One letter is added, dropped, changed or swapped with the next. */
function isOneSlipApart(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const restsMatch = (inA: number, inB: number) => a.slice(at + inA) === b.slice(at + inB);
  const isSwapped = a[at] === b[at + 1] && a[at + 1] === b[at] && restsMatch(2, 2);
  return isSwapped || restsMatch(1, 1) || restsMatch(1, 0) || restsMatch(0, 1);
}

/** All that a rule stands for. One that `restricts` errs on the wide side. */
export function readingsOf(written: Reading, restricts: boolean): Reading[] {
  const tool = BY_OTHER_NAME.get(written.tool) ?? written.tool;
  const { pattern } = written;
  const meant = (text: string) => (restricts ? [text, unquoted(text)] : [text]);
  const patterns =
    pattern === undefined
      ? [pattern]
      : meant(pattern).flatMap((each) => patternsOf(tool, each, restricts));
  // A plugin's tool may really have the name that is another's alias.
  const asWritten = tool === written.tool ? [] : [written];
  return [...new Set(patterns)].map((each): Reading => ({ tool, pattern: each })).concat(asWritten);
}

/** As in `Bash("pnpm publish")` and `Bash("pnpm publish":*)`. */
function unquoted(pattern: string): string {
  return pattern.replace(/^(["'`])((?:(?!\1).)+)\1(?=[\s:*]*$)/, '$2');
}

/** Reads a `:*` that is spaced, doubled or not at the end as "with any arguments". */
function withLooseColons(command: string): string {
  // To `git push`, a word that starts with a colon is a branch to delete.
  if (/^git .*\bpush .*(?<= ):\*/.test(command)) return command;
  return command.replace(/ ?: ?\*+$/, ' *').replace(/ ?: ?\*+/g, '*');
}

function patternsOf(tool: string, pattern: string, restricts: boolean): string[] {
  if (SHELL_TOOL.test(tool)) {
    const squeezed = pattern.replace(/\s+/g, ' ');
    const spaced = restricts ? [pattern, squeezed, withLooseColons(squeezed)] : [pattern];
    // The colon may be meant, too, as in `npm run test:*`.
    return spaced.flatMap((each) => [each, each.replace(/(?<=\S):\*$/, ' *')]);
  }
  if (FILE_TOOL.test(tool)) {
    // To Claude Code, `/src` is in the project, and `//src` at the root.
    return restricts && /^\/[^/]/.test(pattern) ? [pattern, `.${pattern}`] : [pattern];
  }
  if (tool === 'web_fetch') {
    const named = pattern.replace(/^domain: */i, '');
    const host = named.toLowerCase().replace(/[^.*:]*\P{ASCII}[^.*:]*/gu, domainToASCII);
    const bare = host.replace(/\.$/, '');
    return restricts || named !== pattern ? [bare, `${bare}:*`] : [bare];
  }
  if (tool === 'task' || tool === 'load_skill') {
    return [pattern, pattern.toLowerCase().replace(/[ :]\*$/, '')];
  }
  return [pattern];
}

/** Why a rule that is to restrict would not do so, as a clause. */
export function flawOf(written: Reading): Words | undefined {
  const tool = BY_OTHER_NAME.get(written.tool) ?? written.tool;
  const { pattern = '' } = written;
  if (!OWN_TOOLS.includes(tool)) return undefined;
  if (/^[^(]*\)[\s,]*\w+\(/.test(pattern)) return msg`expected one rule in each entry of the list`;
  if (PARAMETER.test(pattern) && !/^\w+:\*$/.test(pattern))
    return msg`expected a command or a path without the name of a parameter, as in bash(rm *)`;
  if (SHELL_TOOL.test(tool) && /^: ?\*|^\S+:\*\s/.test(pattern))
    return msg`expected :* only at the end of a command, as in bash(git push:*)`;
  if (FILE_TOOL.test(tool) && /^!|:\*$/.test(pattern))
    return msg`expected a path or a glob, with no negation before it and no :* after it`;
  if (tool === 'web_fetch' && /[/\s]|^domain:$/.test(pattern.replace(/: +/, ':')))
    return msg`expected a host, as in web_fetch(example.com)`;
  return undefined;
}
