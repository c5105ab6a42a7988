// A terminal's scrollback as text that may be kept on disk, and that draws it again.
import type { SerializeAddon } from '@xterm/addon-serialize';
import type { IBuffer } from '@xterm/headless';
import { knownKeys } from '../secrets/known-keys';

const MOST_CHARACTERS = 1_000_000;
const ROWS_AT_ONCE = 100;
const PLAIN = '\x1b[0m';

/** The rows from `start` to `end`. With `masked`, they are one line that holds a key. */
interface Run {
  start: number;
  end: number;
  masked?: string;
}

/** The latest whole lines that fit, in their colours. A line with a key in it loses those. */
export function scrollbackOf(buffer: IBuffer, serializer: SerializeAddon): string {
  const pieces: string[] = [];
  let room = MOST_CHARACTERS;
  for (const { start, end, masked } of runsOf(buffer).reverse()) {
    const options = { range: { start, end }, excludeAltBuffer: true, excludeModes: true };
    const piece = masked ?? serializer.serialize(options) + PLAIN;
    if ((room -= piece.length + 2) < 0) break;
    pieces.unshift(piece);
  }
  return pieces.join('\r\n');
}

/** A key that colours or the terminal's edge have split shows only in the plain, whole line. */
function runsOf(buffer: IBuffer): Run[] {
  const runs: Run[] = [];
  for (const { start, end, text } of linesOf(buffer)) {
    const [masked, last] = [knownKeys.mask(text), runs.at(-1)];
    if (masked !== text) runs.push({ start, end, masked });
    else if (last && !last.masked && end - last.start < ROWS_AT_ONCE) last.end = end;
    else runs.push({ start, end });
  }
  return runs;
}

/** What the terminal has wrapped is one line again, and none is cut at the top or empty at the end. */
export function linesOf(buffer: IBuffer, firstRow = 0) {
  const lines: { start: number; end: number; text: string }[] = [];
  for (let row = firstRow; row < buffer.length; row++) {
    const [line, last] = [buffer.getLine(row), lines.at(-1)];
    const text = line?.translateToString(!buffer.getLine(row + 1)?.isWrapped) ?? '';
    if (!line?.isWrapped) lines.push({ start: row, end: row, text });
    else if (last) Object.assign(last, { end: row, text: last.text + text });
  }
  return lines.slice(0, lines.findLastIndex(({ text }) => text.trim() !== '') + 1);
}
