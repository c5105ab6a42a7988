import type { Tool, ToolContext } from '../../core/plugin';
import { findMatches, type Match } from './matches';
import { findEncodedFiles, searchDecoded } from './other-encodings';
import { globMatcher, leftOutNote, ripgrep, shownPath } from './ripgrep';

type Filter = (file: string) => boolean;

const MOST_MATCHES = 200;
const MOST_COUNTED = 2000;

export const grep: Tool<{ pattern: string; path?: string; glob?: string }> = {
  name: 'grep',
  description: 'Search file contents with a regular expression. Skips ignored files.',
  parameters: {
    type: 'object',
    properties: {
      pattern: { type: 'string' },
      path: { type: 'string', description: 'File or folder to search' },
      glob: { type: 'string', description: 'Only files that match, such as *.ts' },
    },
    required: ['pattern'],
  },
  kind: 'read',
  alwaysLoad: true,
  paths: ({ path }) => [path || '.'],
  summary: ({ pattern }) => pattern,

  async execute({ pattern, path, glob }, context) {
    const wanted = glob ? globMatcher(glob, path, context) : () => true;
    const mayRead = askedOnce(context);
    const isOpen = async (file: string) => wanted(file) && (await mayRead(file));

    let found: Match[] = [];
    const onMatch = async (match: Match) =>
      !(await isOpen(match.file)) || found.push(match) <= MOST_MATCHES;
    const [note, encoded, leftOut] = await Promise.all([
      findMatches(pattern, path, onMatch, context),
      findEncodedFiles(pattern, path, isOpen, context),
      countLeftOut(path, wanted, mayRead, context),
    ]);
    const stopped = found.length > MOST_MATCHES;

    const garbled = found.filter(({ isUtf8 }) => !isUtf8).map(({ file }) => file);
    const files = [...new Set([...garbled, ...(stopped ? [] : encoded)])];
    const decoded = await searchDecoded(pattern, files, MOST_MATCHES + 1, context);
    found = found.filter(({ file }) => !decoded.searched.has(file)).concat(decoded.matches);

    const lines = found
      .map((match) => ({ ...match, file: shownPath(match.file, context) }))
      .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1))
      .slice(0, MOST_MATCHES)
      .map(({ file, line, text }) => `${file}:${line || '?'}:${text}`);
    if (found.length === 0) lines.push('No matches.');
    if (stopped || found.length > MOST_MATCHES) {
      lines.push(`[Stopped at ${MOST_MATCHES} matches. Narrow the pattern, path or glob.]`);
    }
    const text = [...lines, leftOutNote(leftOut), decoded.note, note].filter(Boolean).join('\n');
    return { content: [{ type: 'text', text }] };
  },
};

function askedOnce({ files }: ToolContext): (file: string) => Promise<boolean> {
  const answers = new Map<string, Promise<boolean>>();
  return (file) => {
    const answer = answers.get(file) ?? files.mayRead(file);
    answers.set(file, answer);
    return answer;
  };
}

/**
 * Counts the refused files whether or not they match, since a count of those that do would give
 * away what they hold. In a large tree that would cost too much, and none are counted.
 */
async function countLeftOut(
  path: string | undefined,
  wanted: Filter,
  mayRead: (file: string) => Promise<boolean>,
  context: ToolContext,
): Promise<number> {
  const files: string[] = [];
  const onRecords = (records: string[]) => files.push(...records.filter(wanted)) <= MOST_COUNTED;
  await ripgrep({ args: ['--files', '--null'], within: path, separator: '\0', onRecords }, context);
  if (files.length > MOST_COUNTED) return 0;
  return (await Promise.all(files.map(mayRead))).filter((allowed) => !allowed).length;
}
