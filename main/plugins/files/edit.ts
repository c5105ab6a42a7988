import { changeTool, openForChange } from './change';
import { closestLines } from './closest';
import { lineNumberAt, type Lines } from './lines';
import {
  findMatches,
  LONGEST_LOOSELY_SEARCHED,
  MOST_MATCHES,
  withoutLineNumbers,
  type Wanted,
} from './match';
import { straightened } from './quotes';
import { restyle } from './restyle';
import { alignLines, rewrite, type NewLine, type Span } from './rewrite';

interface EditArgs {
  path: string;
  old_string: string;
  new_string: string;
  replace_all?: boolean;
  encoding?: string;
}

const MOST_LISTED = 10;
const MOST_LINES_SHOWN = 20;
const LONGEST_LINE_SHOWN = 200;

export const edit = changeTool<EditArgs>(
  {
    name: 'edit',
    description:
      'Replace exact text in a file that you have read. old_string must match once, unless ' +
      'replace_all is set. Leave out the line numbers.',
    parameters: {
      type: 'object',
      properties: {
        path: { type: 'string' },
        old_string: { type: 'string' },
        new_string: { type: 'string' },
        replace_all: { type: 'boolean' },
        encoding: { type: 'string' },
      },
      required: ['path', 'old_string', 'new_string'],
    },
  },
  async ({ path, old_string, new_string, replace_all, encoding }, context) => {
    if (old_string === '') throw new Error('old_string is empty. To create a file, use write.');
    if (old_string === new_string) throw new Error('old_string and new_string are the same.');
    const { file, change } = await openForChange({ path, encoding, adding: new_string }, context);
    const [before = '', after = ''] = [old_string, new_string].map((text) =>
      file.toPlain(/^\ufeff./s.test(old_string) ? text.replace(/^\ufeff/, '') : text),
    );
    if (before === after) {
      throw new Error('Only the line ends differ, and edit keeps those. Convert them with bash.');
    }
    const found = findMatches(file.plain, { before, after });
    const [first] = found?.spans ?? [];
    if (!found || !first) throw await notFound(path, file, { before, after });

    if (found.overlooked.length > 0) {
      const slips = found.overlooked.join(' and ');
      if (found.spans.length > 1) {
        const places = `apart from ${slips} it is at ${listLines(file, found.spans)}`;
        throw new Error(`old_string is not in ${path}, but ${places}. Copy one exactly.`);
      }
      const restyled = await restyle(file.plain, first, found);
      const replacements = rewrite(file, first, restyled);
      const place = `${path} at line ${lineNumberAt(file.plain, first.start)}`;
      if (replacements.length === 0) throw new Error(`That would change nothing in ${place}.`);
      const note = `old_string differed in ${slips}; the file's own style was kept.`;
      const written = found.overlooked.includes('quotes') ? asWritten(restyled, file, first) : '';
      return change(replacements, `Edited ${place}. ${note}${written}`);
    }

    const spans = replace_all
      ? withoutOverlaps(found.spans)
      : narrowed(found.spans, file, old_string);
    if (found.spans.length > MOST_MATCHES) {
      const remedy = 'Quote more context, or replace them all with bash.';
      throw new Error(`old_string is in ${path} over ${MOST_MATCHES} times. ${remedy}`);
    }
    if (spans.length > 1 && !replace_all) {
      const places = `${spans.length} times, at ${listLines(file, spans)}`;
      const remedy = 'Quote more context to pick one, or set replace_all.';
      throw new Error(`old_string is in ${path} ${places}. ${remedy}`);
    }
    const lines = await alignLines(before.split('\n'), after.split('\n'));
    return change(
      spans.flatMap((span) => rewrite(file, span, lines)),
      `Edited ${path}${spans.length > 1 ? ` in ${spans.length} places` : ''}.`,
    );
  },
);

/** Quotes can change what code means, so the model gets to see the new lines that have any. */
function asWritten(lines: NewLine[], file: Lines, { start, end }: Span): string {
  const old = new Set(file.plain.slice(start, end).split('\n'));
  const first = lineNumberAt(file.plain, start);
  const changed = lines.flatMap(({ text }, index) => {
    if (old.has(text) || !straightened(text).includes("'")) return [];
    const shown = text.slice(0, LONGEST_LINE_SHOWN).toWellFormed();
    return `${first + index}\t${shown}${text.length > LONGEST_LINE_SHOWN ? '…' : ''}`;
  });
  if (changed.length === 0) return '';
  const more = changed.length > MOST_LINES_SHOWN ? ['…'] : [];
  return [' Check the quotes as written:', ...changed.slice(0, MOST_LINES_SHOWN), ...more].join(
    '\n',
  );
}

function withoutOverlaps(spans: Span[]): Span[] {
  const kept: Span[] = [];
  for (const span of spans) if (span.start >= (kept.at(-1)?.end ?? 0)) kept.push(span);
  return kept;
}

/** If old_string spells out its line ends, they may tell the matches apart. */
function narrowed(spans: Span[], file: Lines, exact: string): Span[] {
  if (!exact.includes('\r\n')) return spans;
  const same = spans.filter(({ start }) => file.raw.startsWith(exact, file.rawIndex(start)));
  return same.length > 0 ? same : spans;
}

function listLines(file: Lines, spans: Span[]): string {
  const listed = spans.slice(0, MOST_LISTED).map(({ start }) => lineNumberAt(file.plain, start));
  const lines = [...new Set(listed)];
  const more = spans.length > MOST_LISTED ? ' and more' : '';
  return `${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')}${more}`;
}

async function notFound(path: string, { plain }: Lines, wanted: Wanted): Promise<Error> {
  const { before } = withoutLineNumbers(wanted) ?? wanted;
  const closest = plain.length <= LONGEST_LOOSELY_SEARCHED && (await closestLines(plain, before));
  const advice = closest || 'Read the file again, and copy it exactly.';
  return new Error(`old_string is not in ${path}. ${advice}`);
}
