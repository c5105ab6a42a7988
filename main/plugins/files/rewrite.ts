// Turns "these lines become those" into the smallest replacements, so that what the model only
// repeated keeps its bytes and its line ends.
import type { Replacement } from '../../core/plugin';
import { sharedEnds, type Lines } from './lines';

export interface NewLine {
  text: string;
  /** The old line that it repeats or takes the place of. */
  source?: number;
}

/** A part of the file's plain text. */
export interface Span {
  start: number;
  end: number;
}

// Past this, lines are paired by position, which matters only where line ends are mixed.
const MOST_DIFFERENCES = 500;

export async function alignLines(before: string[], after: string[]): Promise<NewLine[]> {
  const { diffArrays } = await import('diff');
  const parts = diffArrays(before, after, { maxEditLength: MOST_DIFFERENCES });
  if (!parts) {
    return after.map((text, index) => (index < before.length ? { text, source: index } : { text }));
  }
  const lines: NewLine[] = [];
  let [next, unpaired] = [0, 0];
  for (const { value, added, removed } of parts) {
    if (!added) unpaired = next;
    if (!added) next += value.length;
    if (removed) continue;
    for (const text of value) lines.push(unpaired < next ? { text, source: unpaired++ } : { text });
  }
  return lines;
}

/** The replacements in the raw text that make a span hold the new lines. */
export function rewrite(file: Lines, span: Span, lines: NewLine[]): Replacement[] {
  const starts = [span.start];
  const old = file.plain.slice(span.start, span.end);
  for (let at = old.indexOf('\n'); at >= 0; at = old.indexOf('\n', at + 1)) {
    starts.push(span.start + at + 1);
  }
  const rawStart = (line: number) => file.rawIndex(starts[line] ?? span.end);

  const replacements: Replacement[] = [];
  let done = rawStart(0);
  const replaceUpTo = (end: number, text: string) => {
    const before = file.raw.slice(done, end);
    if (before !== text) {
      const { head, tail } = sharedEnds(before, text);
      const changed = text.slice(head, text.length - tail);
      replacements.push({ start: done + head, end: end - tail, text: changed });
    }
    done = end;
  };

  let inserted = '';
  let neighbour = done;
  for (const [index, { text, source }] of lines.entries()) {
    if (source !== undefined) neighbour = rawStart(source);
    const line = text + (index < lines.length - 1 ? file.endNear(neighbour) : '');
    if (source === undefined) {
      inserted += line;
      continue;
    }
    replaceUpTo(neighbour, inserted);
    replaceUpTo(rawStart(source + 1), line);
    inserted = '';
  }
  replaceUpTo(file.rawIndex(span.end), inserted);
  return replacements;
}
