// Our calls, as an editor shows them.
import { resolve } from 'node:path';
import type * as acp from '@agentclientprotocol/sdk';
import type { Words } from '../../core/text/phrase';
import type { Hunk, View } from '../../core/views';
import type { Approval } from '../../engine/session/approval-contract';
import type { CallOutcome, ToolRow } from '../../engine/session/transcript';
import { say } from '../speech';

type Call = Pick<ToolRow, 'tool' | 'summary' | 'args'> & { toolKind: Approval['kind'] };

const KINDS: Record<Approval['kind'], acp.ToolKind> = {
  read: 'read',
  edit: 'edit',
  exec: 'execute',
  network: 'fetch',
  other: 'other',
};
const KINDS_OF_TOOLS = new Map<string, acp.ToolKind>([
  ['grep', 'search'],
  ['glob', 'search'],
  ['web_fetch', 'fetch'],
  ['web_search', 'fetch'],
  ['task', 'think'],
  ['ask_user', 'other'],
]);

export function describeCall({ tool, toolKind, summary, args }: Call, cwd: string) {
  const { path, offset } = args;
  const line = Number.isSafeInteger(offset) && Number(offset) > 0 ? Number(offset) : undefined;
  const isOfFile = typeof path === 'string' && toolKind !== 'other' && !tool.startsWith('mcp__');
  return {
    title: tool === 'bash' && summary ? summary : `${tool} ${summary}`.trim(),
    name: tool,
    kind: KINDS_OF_TOOLS.get(tool) ?? KINDS[toolKind],
    rawInput: args,
    locations: isOfFile ? [{ path: resolve(cwd, path), line }] : [],
  } satisfies Partial<acp.ToolCall>;
}

export function describeOutcome({ text, isError, view }: CallOutcome, cwd: string) {
  const diff = view?.type === 'diff' && view.hunks.length > 0 && !isError ? view : undefined;
  return {
    status: isError ? 'failed' : 'completed',
    content: diff ? contentOf(diff, cwd) : [verbatim(text)],
    rawOutput: text,
    locations: diff?.hunks.map(({ newStart }) => ({
      path: resolve(cwd, diff.path),
      line: newStart,
    })),
  } satisfies Partial<acp.ToolCallUpdate>;
}

export function contentOf(view: View<Words> | null, cwd: string): acp.ToolCallContent[] {
  if (view?.type === 'command') return [verbatim(view.command)];
  if (view?.type === 'text') return [verbatim(say(view.text))];
  if (view?.type !== 'diff') return [];
  const path = resolve(cwd, view.path);
  return view.hunks.map((hunk) => ({
    type: 'diff',
    path,
    oldText: hunk.oldLines === 0 ? null : sideOf(hunk, '-'),
    newText: sideOf(hunk, '+'),
  }));
}

function sideOf({ lines }: Hunk, sign: '+' | '-'): string {
  const ended = lines.map((line, index) =>
    lines[index + 1]?.startsWith('\\') ? line : `${line}\n`,
  );
  return ended
    .flatMap((line) => (line[0] === sign || line[0] === ' ' ? line.slice(1) : []))
    .join('');
}

export function prose(text: string): acp.ToolCallContent {
  return { type: 'content', content: { type: 'text', text } };
}

export function verbatim(text: string): acp.ToolCallContent {
  return prose(fenced(text));
}

/** Editors read text as Markdown, and a program's output must stay as it is. */
export function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce(
    (most, { length }) => Math.max(most, length),
    2,
  );
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.replace(/\n$/, '')}\n${fence}`;
}
