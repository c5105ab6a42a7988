// Finds old_string: exactly if it can, and otherwise allowing for the slips that models make.
import { straightened } from './quotes';
import type { Span } from './rewrite';

export interface Wanted {
  before: string;
  after: string;
}

export interface Found extends Wanted {
  spans: Span[];
  /** What had to be overlooked. Empty for an exact match. */
  overlooked: string[];
}

/** Past this many characters a file is searched for exact text only. */
export const LONGEST_LOOSELY_SEARCHED = 4_000_000;
/** The search stops at one more than this. */
export const MOST_MATCHES = 100_000;
const LINE_NUMBER = /^ *(\d+)(?:\t|→|: ?| ?\| ?|$)/;

export function findMatches(
  text: string,
  wanted: Wanted,
  counts: (span: Span) => boolean = () => true,
): Found | undefined {
  const spans = exactSpans(text, wanted.before).filter(counts);
  if (spans.length > 0) return { ...wanted, spans, overlooked: [] };
  if (text.length > LONGEST_LOOSELY_SEARCHED) return undefined;

  const unnumbered = withoutLineNumbers(wanted);
  const lines = text.split('\n');
  for (const version of unnumbered ? [wanted, unnumbered] : [wanted]) {
    for (const fold of [(line: string) => line, straightened]) {
      const wholeLines = version === unnumbered && LINE_NUMBER.test(wanted.before);
      const spans = looseSpans(lines, version.before, fold, wholeLines).filter(counts);
      if (spans.length === 0) continue;
      const overlooked = [fold === straightened ? 'quotes' : 'spacing'];
      if (version === unnumbered) overlooked.unshift('line numbers');
      return { ...version, spans, overlooked };
    }
  }
  return undefined;
}

/** Overlapping spans too, since they make a match just as ambiguous. */
function exactSpans(text: string, wanted: string): Span[] {
  const spans: Span[] = [];
  let overlaps = false;
  for (let start = text.indexOf(wanted); start >= 0 && spans.length <= MOST_MATCHES;) {
    spans.push({ start, end: start + wanted.length });
    const next = text.indexOf(wanted, start + (overlaps ? wanted.length : 1));
    // One overlap proves the point, and looking for all of them could take quadratic time.
    if (next >= 0 && next < start + wanted.length) overlaps = true;
    start = next;
  }
  return spans;
}

/** `undefined` unless the lines are numbered one after the other, as `read` shows them. */
export function withoutLineNumbers({ before, after }: Wanted): Wanted | undefined {
  const numbers = before
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => Number(LINE_NUMBER.exec(line)?.[1]));
  // A copy often starts just after the first number.
  if (numbers.length > 1 && Number.isNaN(numbers[0])) numbers.shift();
  if (!numbers.every((number, index) => number === (numbers[0] ?? NaN) + index)) return undefined;

  const separator = /^ *\d+(\t|→|:| ?\|)/m.exec(before)?.[1];
  if (separator === undefined) return undefined;
  const strip = (text: string) => {
    const isNumbered = (line: string) => line.replace(/^ *\d+/, '#').startsWith(`#${separator}`);
    const lines = text.split('\n');
    if (!lines.some(isNumbered)) return text;
    const bare = (line: string) => line.replace(LINE_NUMBER, '');
    return lines
      .map((line) => (isNumbered(line) || /^ *\d+$/.test(line) ? bare(line) : line))
      .join('\n');
  };
  return { before: strip(before), after: strip(after) };
}

/** Compares lines without the space around them. `fold` must keep the length of a line. */
function looseSpans(
  lines: string[],
  before: string,
  fold: (line: string) => string,
  wholeLines: boolean,
): Span[] {
  if (before.trim() === '') return [];
  const wanted = before.split('\n');
  const [first = '', last = ''] = [wanted[0], wanted.at(-1)];
  const needle = wanted.map((line) => fold(line.trim())).join('\n');
  const folded = lines.map((line) => fold(line.trim()));
  // The last line may be quoted with a line end that the file lacks.
  const haystack = folded.join('\n') + (lines.at(-1) === '' ? '' : '\n');
  const length = lines.reduce((sum, line) => sum + line.length + 1, -1);

  /** Gives the line of each of a rising series of places in the haystack. */
  const locator = () => {
    let [line, foldedStart, start] = [0, 0, 0];
    return (index: number) => {
      while (line < lines.length && index > foldedStart + (folded[line]?.length ?? 0)) {
        foldedStart += (folded[line]?.length ?? 0) + 1;
        start += (lines[line++]?.length ?? 0) + 1;
      }
      const text = lines[line] ?? '';
      const at = start + text.length - text.trimStart().length + index - foldedStart;
      return { at, lineStart: start, lineEnd: start + text.length };
    };
  };
  const [locateStart, locateEnd] = [locator(), locator()];
  const splitsWord = (index: number) =>
    /^[\p{L}\p{N}_]{2}$/u.test(haystack.slice(Math.max(index - 1, 0), index + 1));

  const spans: Span[] = [];
  for (const { start, end } of exactSpans(haystack, needle)) {
    const startsLine = start === 0 || haystack[start - 1] === '\n';
    const endsLine = end === haystack.length || haystack[end] === '\n';
    if (splitsWord(start) || splitsWord(end)) continue;
    if (!startsLine && (wholeLines || /^\s+\S/.test(first))) continue;
    if (!endsLine && /\S\s+$/.test(last)) continue;
    const [from, to] = [locateStart(start), locateEnd(end)];
    spans.push({
      start: first.trim() === '' ? from.lineEnd : startsLine ? from.lineStart : from.at,
      end: Math.min(last === '' ? to.lineStart : endsLine ? to.lineEnd : to.at, length),
    });
  }
  return spans;
}
