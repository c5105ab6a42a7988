// The words that differ between lines that were removed and the lines that took their place.
import { diffArrays } from 'diff';

/** Offsets in a line: of the first character, and of the one after the last. */
export type Range = [start: number, end: number];

/** Lines that differ by more words have little in common, and comparing them would hold up scrolling. */
const MOST_EDITS = 200;
/** In a line that keeps less of itself, marks would only be noise. */
const LEAST_KEPT = 0.25;
/** Japanese and Chinese put no space between words, so there each character counts as one. */
const WORD =
  /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}_])+|[ \t]+|\n|[^]\p{M}*/gu;

/** The ranges of each line, for both sides. */
export function changedWords(before: string[], after: string[]): Record<'-' | '+', Range[][]> {
  const wordsOf = (lines: string[]) => lines.join('\n').match(WORD) ?? [];
  const isReplacement = before.length > 0 && after.length > 0;
  const edits =
    (isReplacement
      ? diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_EDITS })
      : []) ?? [];
  const rangesOf = (lines: string[], own: 'added' | 'removed') => {
    const ranges = lines.map((): Range[] => []);
    let [line, at] = [0, 0];
    for (const edit of edits.filter((each) => each[own] || !(each.added || each.removed))) {
      for (const word of edit.value) {
        if (word === '\n') [line, at] = [line + 1, 0];
        else if (!edit[own]) at += word.length;
        else extend(ranges[line] ?? [], lines[line] ?? '', [at, (at += word.length)]);
      }
    }
    return ranges.map((each, index) => (keepsEnough(lines[index] ?? '', each) ? each : []));
  };
  return { '-': rangesOf(before, 'removed'), '+': rangesOf(after, 'added') };
}

/** Changed words with only a space between them are one range. */
function extend(ranges: Range[], text: string, [start, end]: Range): void {
  const last = ranges.at(-1);
  if (last && text.slice(last[1], start).trim() === '') last[1] = end;
  else ranges.push([start, end]);
}

function keepsEnough(text: string, ranges: Range[]): boolean {
  const inked = (part: string) => part.replace(/\s/g, '').length;
  const changed = ranges.reduce((sum, range) => sum + inked(text.slice(...range)), 0);
  return changed <= inked(text) * (1 - LEAST_KEPT);
}

/** Marks ranges of the text in its coloured HTML. A mark never crosses another tag. */
export function withMarks(html: string, ranges: Range[]): string {
  if (ranges.length === 0) return html;
  let at = 0;
  return html
    .replace(/<[^>]*>|&[^;]*;|[^]/g, (piece) => {
      if (piece.startsWith('<')) return piece;
      const offset = at++;
      const isMarked = ranges.some(([start, end]) => start <= offset && offset < end);
      return isMarked ? `<mark>${piece}</mark>` : piece;
    })
    .replaceAll('</mark><mark>', '');
}
