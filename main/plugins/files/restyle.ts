// Where old_string matched loosely, new_string has the same slips. This takes them out.
import type { Found } from './match';
import { quoteStyle } from './quotes';
import { alignLines, type NewLine, type Span } from './rewrite';

/** How one line is indented in old_string, and in the file. */
interface Pair {
  line: number;
  quoted: string;
  actual: string;
}

const TAB_WIDTH = 4;

/** The lines of new_string, with the indentation and the quotes of the file. */
export async function restyle(text: string, span: Span, found: Found): Promise<NewLine[]> {
  const actual = text.slice(span.start, span.end).split('\n');
  const quoted = found.before.split('\n');
  const wanted = found.after.split('\n');
  if (quoted.length > actual.length) {
    // The file lacks its last line end, and goes on lacking it.
    quoted.pop();
    if (wanted.length > 1 && wanted.at(-1) === '') wanted.pop();
  }

  const startsLine = span.start === 0 || text[span.start - 1] === '\n';
  const pairs = quoted.flatMap((line, index): Pair[] =>
    line.trim() === '' || (index === 0 && !startsLine)
      ? []
      : [{ line: index, quoted: indentOf(line), actual: indentOf(actual[index] ?? '') }],
  );
  const [first] = pairs;
  if (first && startsAfterIndent(pairs, wanted)) {
    first.quoted = first.actual;
    for (const lines of [quoted, wanted]) lines[0] = first.actual + (lines[0] ?? '');
  }
  const reindent = indentStyle(pairs, [...quoted, ...wanted], text);
  const requote = found.overlooked.includes('quotes') ? quoteStyle(quoted, actual) : undefined;

  let near = 0;
  return (await alignLines(quoted, wanted)).map(({ text: line, source }, index) => {
    near = source ?? near;
    const [old, own] = source === undefined ? [] : [quoted[source], actual[source]];
    if (own !== undefined && line === old) return { text: own, source };
    if (line.trim() === '') return { text: '', source };

    const indent = index === 0 && !startsLine ? indentOf(line) : reindent(indentOf(line), near);
    const sameEnd = old !== undefined && own?.trim() && trailOf(old) === trailOf(line) && own;
    const content = requote?.(line.trim(), source) ?? line.trim();
    return { text: indent + content + trailOf(sameEnd || line), source };
  });
}

/** Whether old_string began at a line's first word, and is otherwise indented as the file is. */
function startsAfterIndent([first, ...others]: Pair[], wanted: string[]): boolean {
  if (first?.line !== 0 || first.quoted !== '') return false;
  if (others.length > 0) return others.every(({ quoted, actual }) => quoted === actual);
  return wanted.slice(1).every((line) => line === '' || line.startsWith(first.actual));
}

function indentStyle(pairs: Pair[], written: string[], text: string) {
  const [first] = pairs;
  if (!first || pairs.every(({ quoted, actual }) => quoted === actual)) {
    return (indent: string) => indent;
  }
  const sample =
    pairs.find(({ actual }) => actual !== '')?.actual ?? /^[ \t]+(?=[^\s*])/m.exec(text)?.[0];
  const other = pairs.find(({ quoted }) => width(quoted) !== width(first.quoted));
  const ratio = other
    ? (width(other.actual) - width(first.actual)) / (width(other.quoted) - width(first.quoted))
    : (stepOf(text.split('\n')) ?? NaN) / (stepOf(written) ?? NaN);
  const scale = ratio > 0 ? ratio : 1;

  return (indent: string, near: number): string => {
    const distance = ({ quoted, line }: Pair) =>
      Math.abs(width(quoted) - width(indent)) + Math.abs(line - near) / (written.length + 1);
    const anchor = pairs.reduce((best, pair) => (distance(pair) < distance(best) ? pair : best));
    if (anchor.quoted === indent) return anchor.actual;
    const deeper = width(indent) - width(anchor.quoted);
    // A single space lines up the stars of a comment, and is no level.
    const shift = Math.abs(deeper) === 1 || scale === 1 ? deeper : Math.round(deeper * scale);
    const columns = Math.max(0, width(anchor.actual) + shift);
    if (!sample?.includes('\t')) return ' '.repeat(columns);
    return '\t'.repeat(Math.floor(columns / TAB_WIDTH)) + ' '.repeat(columns % TAB_WIDTH);
  };
}

/** By how many columns a line is most often indented further than the one before. */
function stepOf(lines: string[]): number | undefined {
  const widths = lines.filter((line) => line.trim() !== '').map((line) => width(indentOf(line)));
  const counts = new Map<number, number>();
  for (const [index, each] of widths.entries()) {
    const step = each - (widths[index - 1] ?? each);
    if (step > 1) counts.set(step, (counts.get(step) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

function trailOf(line: string): string {
  return line.slice(line.trimEnd().length);
}

function width(indent: string): number {
  return indent.replaceAll('\t', ' '.repeat(TAB_WIDTH)).length;
}
