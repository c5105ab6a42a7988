import { lineNumberAt } from './lines';

export interface PageRequest {
  path: string;
  offset?: number;
  limit?: number;
}

export interface Page {
  text: string;
  first: number;
  /** The line to go on with, if there is more. */
  next?: number;
}

const DEFAULT_LINES = 2000;
const LONGEST_LINE = 2000;

/** Numbered lines that fit the room. No more pieces are read than are needed. */
export async function page(
  text: string | AsyncIterable<string>,
  { path, offset = 1, limit = 0 }: PageRequest,
  room: number,
): Promise<Page> {
  if (text === '') return { text: `${path} is empty.`, first: 1 };
  const first = Math.max(offset, 1);
  const most = limit > 0 ? limit : DEFAULT_LINES;
  const shown: string[] = [];
  const lines = linesFrom(first, typeof text === 'string' ? [text] : text);
  for await (const line of lines) {
    if (typeof line === 'number') {
      if (shown.length === 0) throw new Error(`${path} has only ${line} lines.`);
      break;
    }
    const numbered = `${first + shown.length}\t${line}`;
    room -= numbered.length + 1;
    if (shown.length === most || (room < 0 && shown.length > 0)) {
      const last = first + shown.length - 1;
      const total = typeof text === 'string' ? ` of ${lineNumberAt(text, text.length - 1)}` : '';
      shown.push(`[Lines ${first}-${last}${total}. Go on with offset ${last + 1}.]`);
      return { text: shown.join('\n'), first, next: last + 1 };
    }
    shown.push(numbered);
  }
  return { text: shown.join('\n'), first };
}

/** Gives the lines from `first` on, shortened, and at the end how many there are in all. */
async function* linesFrom(first: number, pieces: Iterable<string> | AsyncIterable<string>) {
  let [count, start, length] = [0, '', 0];
  const finished = () => {
    if (length <= LONGEST_LINE) return start.replace(/\r$/, '');
    const rest = `${length - LONGEST_LINE} more characters; grep shows any part`;
    return `${start.toWellFormed()}… [${rest}]`;
  };
  for await (const piece of pieces) {
    for (let from = 0; from < piece.length;) {
      const lineEnd = piece.indexOf('\n', from);
      const to = lineEnd < 0 ? piece.length : lineEnd;
      if (count + 1 >= first)
        start += piece.slice(from, Math.min(to, from + LONGEST_LINE - start.length));
      length += to - from;
      if (lineEnd < 0) break;
      if (++count >= first) yield finished();
      start = '';
      length = 0;
      from = to + 1;
    }
  }
  if (length > 0 && ++count >= first) yield finished();
  yield count;
}
