import { isAbsolute, relative, sep } from 'node:path';
import type { Replacement, ToolContext } from '../../core/plugin';
import { changeTool, openForChange, replaced } from './change';
import { closestLines } from './closest';
import { lineNumberAt, Lines, sharedEnds } from './lines';
import {
  findMatches,
  LONGEST_LOOSELY_SEARCHED,
  MOST_MATCHES,
  withoutLineNumbers,
  type Found,
  type Wanted,
} from './match';
import { openNotebook } from './notebook';
import { meansCells, withCells } from './notebook-edit';
import { restyle } from './restyle';
import { alignLines, rewrite, type Span } from './rewrite';
import { unknownFile } from './seen';

interface EditArgs {
  path: string;
  old_string: string;
  new_string: string;
  replace_all?: boolean;
  encoding?: string;
}

interface Planned {
  replacements: Replacement[];
  report: string;
}

const MOST_LISTED = 10;

export const edit = changeTool<EditArgs>(
  {
    name: 'edit',
    description: 'Change an existing file: replace a part of its text.',
    parameters: {
      type: 'object',
      properties: {
        path: { type: 'string', description: 'The file' },
        old_string: {
          type: 'string',
          description: 'Exact text, without line numbers. Must match once',
        },
        new_string: { type: 'string', description: 'What replaces it' },
        replace_all: { type: 'boolean', description: 'Replace every match' },
        encoding: { type: 'string', description: 'If not UTF-8' },
      },
      required: ['path', 'old_string', 'new_string'],
    },
  },
  async (args, context) => {
    const { path, old_string, new_string, encoding } = args;
    if (old_string === '') throw new Error('old_string is empty. To create a file, use write.');
    if (old_string === new_string) throw new Error('old_string and new_string are the same.');
    const { file, knowledge, change } = await openForChange(
      { path, encoding, adding: new_string },
      context,
    );
    const isKnown = knowledge === 'current';
    // Whether it matches, and the lines around it, would give away what the file holds.
    if (!isKnown && !(await isOpen(path, context))) throw unknownFile(path, knowledge);

    const { text, found, notebook } = locate(file, args);
    if (!isKnown && found && (found.overlooked.length > 0 || found.spans.length > 1))
      throw unknownFile(path, knowledge, 'old_string does not match exactly once. ');
    if (!found && notebook?.text.includes(old_string))
      throw new Error(`old_string is in no cell of ${path}. Outputs cannot be edited.`);
    if (!found) throw await notFound(path, text, wantedIn(text, args));
    const { replacements, report } = await (
      found.overlooked.length > 0 ? replaceLoose : replaceExact
    )(text, found, args);
    const told = knowledge === 'outdated' ? `${report} It had changed since you read it.` : report;
    const known = isKnown ? 'same' : 'nothing';
    if (!notebook) return { ...change(replacements, told, known), shows: 'file' };

    const json = withCells(file.raw, notebook, replaced(text.raw, replacements));
    if (json === file.raw) throw new Error(`That would change no cell of ${path}.`);
    const { head, tail } = sharedEnds(file.raw, json);
    const replacement = {
      start: head,
      end: file.raw.length - tail,
      text: json.slice(head, json.length - tail),
    };
    const after = text.toPlain(openNotebook(path, json)?.text ?? '');
    return { ...change([replacement], told, known), shows: { before: text.plain, after } };
  },
);

/** Whether the agent could read it unasked. */
async function isOpen(path: string, { cwd, files }: ToolContext): Promise<boolean> {
  const route = relative(await files.realPath(cwd), await files.realPath(path));
  return route.split(sep)[0] !== '..' && !isAbsolute(route) && files.mayRead(path);
}

/** In a notebook, the cells as `read` shows them come first. Its JSON can be quoted too, exactly. */
function locate(file: Lines, args: EditArgs) {
  const inFile = () => ({
    text: file,
    found: findMatches(file.plain, wantedIn(file, args)),
    notebook: undefined,
  });
  const notebook = openNotebook(args.path, file.raw);
  if (!notebook) return inFile();
  const text = new Lines(notebook.text);
  const found = findMatches(text.plain, wantedIn(text, args), meansCells(text, notebook));
  const quotesJson =
    found?.overlooked.length !== 0 &&
    /["\\]/.test(args.old_string) &&
    file.plain.includes(wantedIn(file, args).before);
  return quotesJson ? inFile() : { text, found, notebook };
}

function wantedIn(file: Lines, { old_string, new_string }: EditArgs): Wanted {
  const [before = '', after = ''] = [old_string, new_string].map((text) =>
    file.toPlain(/^\ufeff./s.test(old_string) ? text.replace(/^\ufeff/, '') : text),
  );
  if (before === after) {
    throw new Error('Only the line ends differ, and edit keeps those. Convert them with bash.');
  }
  return { before, after };
}

async function replaceLoose(file: Lines, found: Found, { path }: EditArgs): Promise<Planned> {
  const slips = found.overlooked.join(' and ');
  const [span, other] = found.spans;
  if (!span || other) {
    const places = `apart from ${slips} it is at ${listLines(file, found.spans)}`;
    throw new Error(`old_string is not in ${path}, but ${places}. Copy one exactly.`);
  }
  const replacements = rewrite(file, span, await restyle(file.plain, span, found));
  const place = `${path} at line ${lineNumberAt(file.plain, span.start)}`;
  if (replacements.length === 0) throw new Error(`That would change nothing in ${place}.`);
  const note = `old_string differed in ${slips}; the file's own style was kept.`;
  // Quotes can change what code means.
  const advice = found.overlooked.includes('quotes') ? ' Check the quotes as written.' : '';
  return { replacements, report: `Edited ${place}. ${note}${advice}` };
}

async function replaceExact(
  file: Lines,
  found: Found,
  { path, old_string, replace_all }: EditArgs,
): Promise<Planned> {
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
  const lines = await alignLines(found.before.split('\n'), found.after.split('\n'));
  return {
    replacements: spans.flatMap((span) => rewrite(file, span, lines)),
    report: `Edited ${path}${spans.length > 1 ? ` in ${spans.length} places` : ''}.`,
  };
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
  const advice = closest || 'Read the file, and copy it exactly.';
  return new Error(`old_string is not in ${path}. ${advice}`);
}
