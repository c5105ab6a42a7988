// The text of a row: all that it holds, for a search, and what the window draws of it, for a find.
import type { Tool } from '../../core/tools';
import type { View } from '../../core/views';
import type { Row, ToolRow } from '../../engine/session/transcript';

const CODE = /(?<!`)(`+)(?!`)([^]*?)(?<!`)\1(?!`)/;
const LINK = /\[([^\]\n]{1,500})\]\([^)\n]{0,2000}\)/;
const EMPHASIS = /\*([^*\s][^*\n]{0,500})(?<!\s)\*/;
const MARKUP = new RegExp(`${CODE.source}|${LINK.source}|\\*\\*|~~|${EMPHASIS.source}`, 'g');

export function wholeText(row: Row): string {
  if (row.kind === 'tool') return [...valuesIn(row.args), row.outcome?.text ?? ''].join('\n');
  if (row.kind === 'compaction') return row.summary ?? '';
  if (row.kind === 'end') return String(row.error ?? '');
  return 'text' in row ? String(row.text) : '';
}

export function shownTexts(row: Row, tools: ReadonlyMap<string, Tool>): string[] {
  if (row.kind === 'tool') return shownOfCall(row, tools.get(row.tool));
  const isMarkdown = row.kind === 'text' || row.kind === 'thinking' || row.kind === 'compaction';
  return [isMarkdown ? withoutMarkup(wholeText(row)) : wholeText(row)];
}

/** Near enough for counting. The window marks the matches in what it has really drawn. */
function withoutMarkup(markdown: string): string {
  return markdown.replace(
    MARKUP,
    (_all, _ticks, code?: string, link?: string, emphasis?: string) =>
      code ?? withoutMarkup(link ?? emphasis ?? ''),
  );
}

function shownOfCall({ summary, args, outcome }: ToolRow, tool: Tool | undefined): string[] {
  const isSummedUp = tool?.summary && outcome && !outcome.isError;
  const call =
    typeof args.command === 'string' ? args.command : !isSummedUp && JSON.stringify(args, null, 2);
  const purpose =
    typeof args.command === 'string' && typeof args.description === 'string'
      ? [args.description]
      : [];
  return [
    ...purpose,
    summary,
    call || '',
    outcome?.view ? viewText(outcome.view) : (outcome?.text ?? ''),
  ];
}

function viewText(view: View): string {
  if (view.type === 'diff')
    return view.hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1))).join('\n');
  return valuesIn({ ...view, type: undefined }).join('\n');
}

/** Without recursion, since a model can nest its arguments to any depth. */
function valuesIn(root: object): string[] {
  const values: unknown[] = [root];
  const texts: string[] = [];
  for (const value of values) {
    if (typeof value === 'string' || typeof value === 'number') texts.push(String(value));
    else if (typeof value === 'object' && value)
      for (const inner of Object.values(value)) values.push(inner);
  }
  return texts;
}
