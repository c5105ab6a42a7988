import type { Tool, ToolContext } from '../../core/plugin';
import { textResult } from '../../core/text/results';
import { findMatches, type Match, type Query } from '../../core/text/search/matches';
import { findEncodedFiles, searchDecoded } from '../../core/text/search/other-encodings';
import { ripgrep } from '../../core/text/search/ripgrep';
import { globMatcher, leftOutNote, shownPath } from './paths';

interface GrepArgs {
  pattern: string;
  path?: string;
  glob?: string;
  ignore_case?: boolean;
  context?: number;
  files_only?: boolean;
}

interface Filters {
  wanted: (file: string) => boolean;
  mayRead: (file: string) => Promise<boolean>;
  isMixed: (file: string) => Promise<boolean>;
}

const MOST_MATCHES = 200;
const MOST_COUNTED = 2000;
const MOST_LINES_AROUND = 100;

export const grep: Tool<GrepArgs> = {
  name: 'grep',
  description: 'Search file contents. Skips ignored files.',
  parameters: {
    type: 'object',
    properties: {
      pattern: { type: 'string', description: 'Regular expression' },
      path: { type: 'string', description: 'File or folder to search' },
      glob: { type: 'string', description: 'Only files that match, such as *.ts' },
      ignore_case: { type: 'boolean', description: 'Match either case' },
      context: { type: 'integer', description: 'Lines around each match' },
      files_only: { type: 'boolean', description: 'List only paths' },
    },
    required: ['pattern'],
  },
  kind: 'read',
  alwaysLoad: true,
  paths: ({ path }) => [path || '.'],
  summary: ({ pattern }) => pattern,

  async execute(args, context) {
    const { pattern, path, glob, files_only = false } = args;
    const query: Query = {
      pattern,
      ignoresCase: args.ignore_case ?? false,
      linesAround: files_only ? 0 : Math.max(0, Math.min(args.context ?? 0, MOST_LINES_AROUND)),
      firstOnly: files_only,
    };
    const wanted = glob ? globMatcher(glob, path, context) : () => true;
    const mayRead = askedOnce(context);
    const isOpen = async (file: string) => wanted(file) && (await mayRead(file));

    // A file that is named may be a link to one with secrets.
    const root = context.files.resolve(path || '.');
    const isLinkToMixed = await context.files.mayHideSecrets(await context.files.realPath(root));
    const isMixed = async (file: string) =>
      (isLinkToMixed && file === root) || context.files.mayHideSecrets(file);

    let found: Match[] = [];
    let count = 0;
    const onMatch = async (match: Match) => {
      if (!(await isOpen(match.file)) || (await isMixed(match.file))) return true;
      found.push(match);
      return match.isContext || ++count <= MOST_MATCHES;
    };
    const [note, encoded, { leftOut, mixed }] = await Promise.all([
      findMatches(query, path, onMatch, context),
      findEncodedFiles(pattern, path, isOpen, context),
      survey(path, { wanted, mayRead, isMixed }, context),
    ]);
    const stopped = count > MOST_MATCHES;

    const garbled = found.filter(({ isUtf8 }) => !isUtf8).map(({ file }) => file);
    const files = [...new Set([...garbled, ...(stopped ? [] : [...mixed, ...encoded])])];
    const decoded = await searchDecoded(query, files, MOST_MATCHES + 1, context);
    found = found.filter(({ file }) => !decoded.searched.has(file)).concat(decoded.matches);

    const sorted = found
      .map((match) => ({ ...match, file: shownPath(match.file, context) }))
      .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
    const matches = sorted.filter(({ isContext }) => !isContext);
    const shown = matches.slice(0, MOST_MATCHES);
    const lines = files_only ? shown.map(({ file }) => file) : listed(shown, sorted, query);
    if (matches.length === 0) lines.push('No matches.');
    if (stopped || matches.length > MOST_MATCHES) {
      const things = files_only ? 'files' : 'matches';
      lines.push(`[Stopped at ${MOST_MATCHES} ${things}. Narrow the pattern, path or glob.]`);
    }
    if (query.linesAround > 0 && query.linesAround < (args.context ?? 0))
      lines.push(`[context is ${MOST_LINES_AROUND} lines at most. Use read for more.]`);
    const text = [...lines, leftOutNote(leftOut), decoded.note, note].filter(Boolean).join('\n');
    return textResult(text);
  },
};

/** As grep prints them. `all` also has lines around other matches, and of a neighbour in a batch. */
function listed(shown: Match[], all: Match[], { linesAround }: Query): string[] {
  const isNear = (a: Match, b: Match, lines: number) =>
    a.file === b.file && Math.abs(a.line - b.line) <= lines;
  const kept = all.filter((each) =>
    each.isContext ? shown.some((match) => isNear(each, match, linesAround)) : shown.includes(each),
  );
  return kept.flatMap((each, index) => {
    const mark = each.isContext ? '-' : ':';
    const line = [each.file, each.line || '?', each.text].join(mark);
    return linesAround === 0 || isNear(each, kept[index - 1] ?? each, 1) ? line : ['--', line];
  });
}

function askedOnce({ files }: ToolContext): (file: string) => Promise<boolean> {
  const answers = new Map<string, Promise<boolean>>();
  return (file) => {
    const answer = answers.get(file) ?? files.mayRead(file);
    answers.set(file, answer);
    return answer;
  };
}

/**
 * Counts the refused files, and finds those to search with their secrets masked, whether or not
 * they match: going by matches would give away what they hold. In a large tree counting would cost
 * too much, and none are counted.
 */
async function survey(
  path: string | undefined,
  { wanted, mayRead, isMixed }: Filters,
  context: ToolContext,
): Promise<{ leftOut: number; mixed: string[] }> {
  const [files, mixed] = [[] as string[], [] as string[]];
  const onRecords = async (records: string[]) => {
    for (const file of records.filter(wanted)) {
      if (files.length <= MOST_COUNTED) files.push(file);
      if ((await isMixed(file)) && (await mayRead(file))) mixed.push(file);
    }
    return true;
  };
  await ripgrep({ args: ['--files', '--null'], within: path, separator: '\0', onRecords }, context);
  const allowed = await Promise.all((files.length > MOST_COUNTED ? [] : files).map(mayRead));
  return { leftOut: allowed.filter((each) => !each).length, mixed };
}
