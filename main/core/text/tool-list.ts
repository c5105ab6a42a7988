// A skill's list of tools, in Coppice's names or another agent's.
import type { JsonObject } from '../plugin';
import { msg, PhrasedError } from './phrase';

/** These tools do nothing but lead to more, which the list then judges. */
const ALWAYS_ALLOWED = ['load_skill', 'tool_search'];

/** Other agents' names, in lower case and without `_`. */
const OTHER_NAMES: Record<string, string[]> = {
  read: ['readfile', 'view', 'notebookread', 'readmanyfiles'],
  write: ['writefile', 'createfile'],
  edit: ['editfile', 'multiedit', 'notebookedit', 'strreplace', 'replace', 'applypatch'],
  bash: ['shell', 'runshellcommand', 'executecommand', 'runcommand', 'runterminalcmd', 'terminal'],
  glob: ['ls', 'listfiles', 'listdir', 'listdirectory', 'findfiles'],
  grep: ['search', 'searchfiles', 'searchfilecontent', 'grepsearch'],
  web_fetch: ['fetch'],
  web_search: ['googlewebsearch'],
  task: ['agent'],
  job_output: ['bashoutput'],
};

const ENTRY = /[^\s,()]+(?:\((?:[^()]|\([^()]*\))*\))?/g;
/** Text in quotes in which nothing runs, an escaped character, or a harmless redirection. */
const INERT = /'[^']*'|"(?:[^"\\`$]|\\[^]|\$\w)*"|\\[^]|\d?>&\d|\d?> ?\/dev\/null(?=\s|$)/g;

/** Splits `Read, Bash(git add:*) Grep`. Throws the reason, as a clause, if it is no list. */
export function entriesIn(list: string): string[] {
  const entries = list.match(ENTRY) ?? [];
  const isName = (entry: string) => /^[\w*./-]+(\(|$)/.test(entry);
  if (/[()]/.test(list.replace(ENTRY, '')) || !entries.every(isName))
    throw new PhrasedError(msg`its tools are not a list of names`);
  return entries;
}

export function namesTool(entries: string[], tool: string): boolean {
  return ALWAYS_ALLOWED.includes(tool) || entries.some((entry) => isEntryFor(entry, tool));
}

export function allowsCall(entries: string[], tool: string, { command }: JsonObject): boolean {
  if (tool !== 'bash' && tool !== 'job_start') return namesTool(entries, tool);
  const patterns = entries
    .filter((entry) => isEntryFor(entry, tool))
    .flatMap((entry) => (/\(([^]*)\)$/.exec(entry)?.[1] ?? '*').split(','))
    .map((pattern) => pattern.trim().replace(/:\*$/, ' *'));
  if (patterns.includes('*')) return true;
  const fits = (part: string) =>
    patterns.some((pattern) => matches(pattern, part) || pattern === `${part} *`);
  return (patterns.length > 0 && plainCommands(String(command))?.every(fits)) ?? false;
}

function isEntryFor(entry: string, tool: string): boolean {
  const name = entry.replace(/\([^]*/, '').toLowerCase();
  const own = tool.toLowerCase();
  if (matches(name, own) || (name.startsWith('mcp__') && own.startsWith(`${name}__`))) return true;
  const others = Object.hasOwn(OTHER_NAMES, own) ? (OTHER_NAMES[own] ?? []) : [];
  return [own.replaceAll('_', ''), ...others].includes(name.replace(/[-_]/g, ''));
}

/** The commands of a line. `undefined` if it has a substitution, a redirection or the like. */
function plainCommands(line: string): string[] | undefined {
  const bare = line.replace(INERT, (inert) => '_'.repeat(inert.length));
  // A quote means something else in a comment, and after a dollar sign.
  if (/[`'"<>()#]|\$(?![A-Za-z])/.test(bare)) return undefined;
  return [...bare.matchAll(/[^;&|\n]+/g)]
    .map(({ 0: part, index }) => line.slice(index, index + part.length).trim())
    .filter(Boolean);
}

/** `*` stands for any text. */
function matches(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.startsWith(first) && text.slice(position).endsWith(last);
}
