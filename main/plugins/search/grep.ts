import type { Tool, ToolContext } from '../../core/plugin';
import { textResult } from '../../core/text/results';
import { findMatches, type Match } from './matches';
import { findEncodedFiles, searchDecoded } from './other-encodings';
import { globMatcher, leftOutNote, ripgrep, shownPath } from './ripgrep';

interface Filters {
  wanted: (file: string) => boolean;
  mayRead: (file: string) => Promise<boolean>;
  isMixed: (file: string) => Promise<boolean>;
}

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

    // A file that is named may be a link to one with secrets.
    const root = context.files.resolve(path || '.');
    const isLinkToMixed = await context.files.mayHideSecrets(await context.files.realPath(root));
    const isMixed = async (file: string) =>
      (isLinkToMixed && file === root) || context.files.mayHideSecrets(file);

    let found: Match[] = [];
    const onMatch = async (match: Match) =>
      !(await isOpen(match.file)) ||
      (await isMixed(match.file)) ||
      found.push(match) <= MOST_MATCHES;
    const [note, encoded, { leftOut, mixed }] = await Promise.all([
      findMatches(pattern, path, onMatch, context),
      findEncodedFiles(pattern, path, isOpen, context),
      survey(path, { wanted, mayRead, isMixed }, context),
    ]);
    const stopped = found.length > MOST_MATCHES;

    const garbled = found.filter(({ isUtf8 }) => !isUtf8).map(({ file }) => file);
    const files = [...new Set([...garbled, ...(stopped ? [] : [...mixed, ...encoded])])];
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
    return textResult(text);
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
