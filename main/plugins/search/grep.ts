import type { Tool } from '../../core/plugin';
import { globMatcher, ripgrep, shownPath } from './ripgrep';

/** ripgrep gives base64 for what is not UTF-8. */
interface Text {
  text?: string;
  bytes?: string;
}

interface MatchRecord {
  data: { path: Text; lines: Text; line_number: number; submatches: { start: number }[] };
}

const MOST_MATCHES = 200;
const LONGEST_LINE_BYTES = 400;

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
    const found: { file: string; line: number; text: string }[] = [];
    const onRecord = (record: string) => {
      if (!record.startsWith('{"type":"match"')) return true;
      const { data } = JSON.parse(record) as MatchRecord;
      const file = bytesOf(data.path).toString();
      if (!wanted(file)) return true;
      const text = excerpt(bytesOf(data.lines), data.submatches[0]?.start ?? 0);
      found.push({ file: shownPath(file, context), line: data.line_number, text });
      return found.length <= MOST_MATCHES;
    };
    const args = ['--json', '--crlf', '--regexp', pattern];
    const note = await ripgrep({ args, path, separator: '\n', onRecord }, context);

    found.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
    const lines = found
      .slice(0, MOST_MATCHES)
      .map(({ file, line, text }) => `${file}:${line}:${text}`);
    if (found.length === 0) lines.push('No matches.');
    if (found.length > MOST_MATCHES) {
      lines.push(`[Stopped at ${MOST_MATCHES} matches. Narrow the pattern, path or glob.]`);
    }
    return { content: [{ type: 'text', text: [...lines, note].filter(Boolean).join('\n') }] };
  },
};

function bytesOf({ text, bytes = '' }: Text): Buffer {
  return text === undefined ? Buffer.from(bytes, 'base64') : Buffer.from(text);
}

/** Of a long line, the part around the match. */
function excerpt(line: Buffer, matchStart: number): string {
  const long = line.length > LONGEST_LINE_BYTES;
  const start = long ? Math.max(0, matchStart - LONGEST_LINE_BYTES / 4) : 0;
  const end = start + LONGEST_LINE_BYTES;
  const text = line.toString('utf8', start, end).trimEnd();
  return `${start > 0 ? '…' : ''}${text}${end < line.length ? '…' : ''}`;
}
