// The conversation as a Markdown document.
import { setImmediate as breathe } from 'node:timers/promises';
import { REPLY_CUT_OFF } from '../../core/loop';
import type { View } from '../../core/views';
import { isGuest, nameOf } from '../../engine/log/authors';
import type { Action } from '../../engine/log/entries';
import type { SavedSession } from '../../engine/log/listing';
import { rowsOf } from '../../engine/session/pages';
import type { ImageReference, Row, ToolRow } from '../../engine/session/transcript';
import { embedded, fenced, inline, plain } from './markdown';
import { entriesOf, linesIn, spansOf, type Span } from './spans';

const SPEAKERS = ['User', 'Assistant'];
const LONGEST_FILE_NAME = 50;
const UNCONFINED = { outside: 'Ran outside the sandbox.', none: 'Ran without a sandbox.' };

export async function planExport({ id, path, title, cwd, createdAt }: SavedSession) {
  const facts = [`Session: ${id}`, `Folder: ${cwd}`, `Started: ${new Date(createdAt).toJSON()}`];
  const list = facts.map((fact) => `- ${inline(fact)}`).join('\n');
  const words = Array.from(title.match(/[\p{L}\p{N}\p{M}]+/gu)?.join('-') ?? 'session');
  return {
    fileName: `${words.slice(0, LONGEST_FILE_NAME).join('')}-${id.slice(0, 8)}.md`,
    head: `# ${inline(title || id)}\n\n${list}\n`,
    parts: await spansOf(path),
  };
}

export async function exportPart(path: string, span: Span): Promise<string> {
  const blocks: string[] = [];
  let speaker: string | undefined;
  for (const row of rowsOf(entriesOf(await linesIn(path, span)), new Map())) {
    const next = speakerOf(row) ?? speaker;
    if (next !== speaker || row.kind === 'user') blocks.push(`## ${(speaker = next)}`);
    blocks.push(...blocksOf(row));
    if (row.kind === 'text') await breathe();
  }
  return blocks.map((block) => `\n${block}\n`).join('');
}

function speakerOf({ kind }: Row): string | undefined {
  if (kind === 'user') return 'User';
  return kind === 'text' || kind === 'thinking' || kind === 'tool' ? 'Assistant' : undefined;
}

function blocksOf(row: Row): string[] {
  switch (row.kind) {
    case 'user':
      return [
        ...(row.author && isGuest(row.author)
          ? [plain(`From ${String(nameOf(row.author))}:`)]
          : []),
        ...(row.text ? [plain(row.text)] : []),
        ...imageNote(row.images),
      ];
    case 'text':
      return [embedded(row.text, SPEAKERS)];
    case 'thinking':
      return ['**Thinking**', fenced(row.text)];
    case 'tool':
      return callBlocks(row);
    case 'compaction':
      if (row.summary === undefined) return [note('Older results were cleared for the model.')];
      return [
        note('The conversation above was shortened for the model.'),
        ...(row.summary ? [fenced(row.summary, 'markdown')] : []),
      ];
    case 'answer':
      return [plain(`${row.allowed ? 'Allowed' : 'Denied'} by ${String(nameOf(row.author))}.`)];
    case 'notice':
      return ['**Notice**', plain(String(row.text))];
    case 'restore':
      return [note(`Files were restored (${row.action}): ${namesOf(row.paths, row.count)}.`)];
    case 'rewind':
      return [note(row.returned ? 'A rewind was taken back.' : 'The conversation was rewound.')];
    case 'action':
      return [note(`${deedOf(row)} by ${String(nameOf(row.author))}.`)];
    case 'end':
      if (row.author) return [note(`Stopped by ${String(nameOf(row.author))}.`)];
      return [
        note(row.cutOff ? String(REPLY_CUT_OFF) : `The turn ended early (${row.cause}).`),
        ...(row.error ? [plain(String(row.error))] : []),
      ];
  }
}

function deedOf(row: Action): string {
  if (row.action === 'continue') return 'Continued';
  return `Task ${row.task} was ${row.action === 'stop_task' ? 'stopped' : 'sent to the background'}`;
}

function callBlocks({ tool, args, sandbox, outcome }: ToolRow): string[] {
  const { command, ...others } = args;
  const isShell = typeof command === 'string';
  const rest = isShell ? others : args;
  const call = [
    `**Tool: ${inline(tool)}**`,
    ...(isShell ? [fenced(command, 'sh')] : []),
    ...(Object.keys(rest).length > 0 ? [fenced(JSON.stringify(rest, null, 2), 'json')] : []),
    ...(sandbox ? [note(UNCONFINED[sandbox])] : []),
  ];
  if (!outcome) return [...call, note('The call has no result.')];
  const { isError, text, view, images } = outcome;
  return [
    ...call,
    isError ? 'Failed:' : 'Result:',
    fenced(text),
    ...diffOf(view),
    ...imageNote(images),
  ];
}

function diffOf(view: View | undefined): string[] {
  if (view?.type !== 'diff' || view.hunks.length === 0) return [];
  const lines = view.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  return [fenced(lines.join('\n'), 'diff')];
}

function imageNote({ length }: ImageReference[]): string[] {
  const images = length === 1 ? 'An image' : `${length} images`;
  return length === 0 ? [] : [note(`${images}, not exported.`)];
}

function namesOf(paths: string[], count: number): string {
  return paths.join(', ') + (count > paths.length ? ` and ${count - paths.length} more` : '');
}

function note(text: string): string {
  return `_${inline(text)}_`;
}
