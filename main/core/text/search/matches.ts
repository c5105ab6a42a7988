import { ripgrep, type Search, type SearchContext } from './ripgrep';

export interface Query {
  pattern: string;
  ignoresCase: boolean;
  wholeWords?: boolean;
  /** How many lines come with a match, on each side. */
  linesAround: number;
  /** One match in each file is enough. */
  firstOnly: boolean;
}

export interface Match {
  file: string;
  /** 0 if it is not known. */
  line: number;
  text: string;
  /** The line's first match: where it lies in `text`, and how much of the line comes before it. */
  place: { start: number; end: number; column: number };
  isUtf8: boolean;
  /** It is only near a line that matches. */
  isContext: boolean;
}

/** ripgrep gives base64 for what is not UTF-8. */
interface Text {
  text?: string;
  bytes?: string;
}

interface Bytes {
  start: number;
  end: number;
}

interface MatchRecord {
  type: 'match' | 'context';
  data: { path: Text; lines?: Text; line_number?: number; submatches?: Bytes[] };
}

const LONGEST_LINE_BYTES = 400;
const LINE_RECORD = /^\{"type":"(match|context)"/;

/** `onMatch` returns false when it has had enough. Gives a note if something was not searched. */
export function findMatches(
  { pattern, ignoresCase, wholeWords, linesAround, firstOnly }: Query,
  within: Search['within'],
  onMatch: (match: Match) => boolean | Promise<boolean>,
  context: SearchContext,
): Promise<string | undefined> {
  const onRecords = async (records: string[]) => {
    for (const record of records) {
      if (LINE_RECORD.test(record) && !(await onMatch(parse(record)))) return false;
    }
    return true;
  };
  const args = ['--json', '--crlf', '--context', String(linesAround), '--regexp', pattern];
  if (ignoresCase) args.push('--ignore-case');
  if (wholeWords) args.push('--word-regexp');
  if (firstOnly) args.push('--max-count', '1');
  return ripgrep({ args, within, separator: '\n', onRecords }, context);
}

function parse(record: string): Match {
  // Only the first match in a line is needed, and the record of a huge line has been cut.
  const second = record.indexOf('},{"match":');
  let json = second < 0 ? record : `${record.slice(0, second)}}]}}`;
  if (!json.endsWith(']}}') || !json.includes('"submatches":[')) {
    json = `${record.slice(0, record.indexOf(',"lines":{'))}}}`;
  }
  const { type, data } = JSON.parse(json) as MatchRecord;
  const { path, lines, line_number = 0, submatches } = data;
  return {
    file: bytesOf(path).toString(),
    line: line_number,
    ...excerpt(lines ? bytesOf(lines) : Buffer.from('[too long to show]'), submatches?.[0]),
    isUtf8: lines?.bytes === undefined && !lines?.text?.includes('\0'),
    isContext: type === 'context',
  };
}

function bytesOf({ text, bytes = '' }: Text): Buffer {
  return text === undefined ? Buffer.from(bytes, 'base64') : Buffer.from(text);
}

/** Of a long line, the part around the match, in whole characters. */
function excerpt(line: Buffer, match: Bytes = { start: 0, end: 0 }): Pick<Match, 'text' | 'place'> {
  const boundary = (index: number) => {
    const least = Math.max(0, index - 3);
    while (index > least && ((line[index] ?? 0) & 0xc0) === 0x80) index--;
    return index;
  };
  const long = line.length > LONGEST_LINE_BYTES;
  const start = long ? boundary(Math.max(0, match.start - LONGEST_LINE_BYTES / 4)) : 0;
  const end = boundary(start + LONGEST_LINE_BYTES);
  const text = line.toString('utf8', start, end).trimEnd().replaceAll('\0', '␀');
  const lead = start > 0 ? '…' : '';
  const inText = (byte: number) =>
    lead.length + line.toString('utf8', start, Math.min(byte, end)).length;
  const column = line.toString('utf8', 0, match.start).length;
  return {
    text: `${lead}${text}${end < line.length ? '…' : ''}`,
    place: { start: inText(match.start), end: inText(match.end), column },
  };
}
