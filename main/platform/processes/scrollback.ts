// A terminal's scrollback as text that may be kept on disk, and that draws it again.
import { setImmediate } from 'node:timers/promises';
import type { SerializeAddon } from '@xterm/addon-serialize';
import type { IBuffer } from '@xterm/headless';
import { knownKeys } from '../secrets/known-keys';

const MOST_CHARACTERS = 1_000_000;
const ROWS_AT_ONCE = 50;
const PLAIN = '\x1b[0m';

/** The rows from `start` to `end`. With `masked`, they are one line that holds a key. */
interface Run {
  start: number;
  end: number;
  masked?: string;
}

/**
 * The latest rows that fit, in their colours. A line with a key in it loses those. Other work goes
 * on between runs of rows, and must leave the buffer as it is.
 */
export async function scrollbackOf(buffer: IBuffer, serializer: SerializeAddon): Promise<string> {
  const pieces: string[] = [];
  let room = MOST_CHARACTERS;
  for (const { start, end, masked } of runsUpwards(buffer)) {
    const options = { range: { start, end }, excludeAltBuffer: true, excludeModes: true };
    const lineEnd = pieces.length === 0 || buffer.getLine(end + 1)?.isWrapped ? '' : '\r\n';
    const piece = (masked ?? serializer.serialize(options) + PLAIN) + lineEnd;
    if ((room -= piece.length) < 0) break;
    pieces.unshift(piece);
    await setImmediate();
  }
  return pieces.join('');
}

/** A key that colours or the terminal's edge have split shows only in the plain, whole line. */
function* runsUpwards(buffer: IBuffer): Generator<Run> {
  /** The lowest row that no run has yet. */
  let end: number | undefined;
  let top = 0;
  for (const line of linesUpwards(buffer)) {
    const masked = knownKeys.mask(line.text);
    [end, top] = [end ?? line.end, line.start];
    if (masked === line.text) {
      for (; end - top >= ROWS_AT_ONCE; end -= ROWS_AT_ONCE)
        yield { start: end - ROWS_AT_ONCE + 1, end };
      continue;
    }
    if (end > line.end) yield { start: line.end + 1, end };
    yield { start: line.start, end: line.end, masked };
    end = top - 1;
  }
  if (end !== undefined && end >= top) yield { start: top, end };
}

/** What the terminal has wrapped is one line again, and none is cut at the top or empty at the end. */
export function* linesUpwards(buffer: IBuffer, firstRow = 0) {
  let [end, text, hasText] = [buffer.length - 1, '', false];
  for (let row = end; row >= firstRow; row--) {
    const line = buffer.getLine(row);
    text = (line?.translateToString(row === end) ?? '') + text;
    if (line?.isWrapped) continue;
    if ((hasText ||= text.trim() !== '')) yield { start: row, end, text };
    [end, text] = [row - 1, ''];
  }
}
