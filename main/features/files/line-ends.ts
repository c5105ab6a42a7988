// The editor knows only line feeds. Its edits are carried over to a text with any line ends.
import { CoppiceError } from '../../core/text/phrase';
import type { Replacement } from '../../core/tools';
import type { LineEnd, TextEdit } from './contract';

const LINE_END = /\r\n?|\n/g;

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** The commonest first. */
export function lineEndsOf(text: string): LineEnd[] {
  const counts = new Map<LineEnd, number>();
  for (const end of text.match(LINE_END) ?? [])
    counts.set(end as LineEnd, (counts.get(end as LineEnd) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([end]) => end);
}

/** New lines end as the line does in which they are put, or, after the last, as the one before. */
export function replacementsFor(text: string, edits: TextEdit[], usual: LineEnd): Replacement[] {
  const ends = text.matchAll(LINE_END);
  let next = ends.next().value;
  let [passed, extra] = [usual as string, 0];
  /** Offsets must be asked for in order. */
  const inText = (offset: number) => {
    for (; next && next.index < offset + extra; next = ends.next().value)
      [passed, extra] = [next[0], extra + next[0].length - 1];
    return offset + extra;
  };
  let done = 0;
  return joined(edits).map(({ from, to, insert }) => {
    const start = inText(from);
    const lineEnd = next?.[0] ?? passed;
    const end = inText(to);
    if (start < done || end < start || end > text.length)
      throw CoppiceError.usage`The edits do not fit the file.`;
    let added = withLineFeeds(insert).replaceAll('\n', lineEnd);
    // A lone carriage return and a line feed that came to stand together would be one line end.
    const last = text[start - 1] ?? '';
    if (last === '\r' && added.startsWith('\n')) added = `\r${added}`;
    if ((added.at(-1) ?? last) === '\r' && text[end] === '\n') added += '\r';
    done = end;
    return { start, end, text: added };
  });
}

/** Edits that touch each other, as one. */
function joined(edits: TextEdit[]): TextEdit[] {
  const all: TextEdit[] = [];
  for (const edit of edits) {
    const last = all.at(-1);
    if (last?.to !== edit.from) all.push({ ...edit });
    else [last.to, last.insert] = [edit.to, last.insert + edit.insert];
  }
  return all;
}
