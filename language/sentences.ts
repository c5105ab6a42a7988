/** A line break with its indent, a tab, or the spaces after a sentence. Quotes are stepped over. */
const QUOTE_OR_GAP = /"[^"\n]*"|“[^”\n]*”|([ \t]*[\n\t]\s*|(?<=[.?!…]["”)]?) +)/g;

/** Sentences at the even places and what separates them at the odd ones, so that none is lost. */
export function splitSentences(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (const { 1: gap, index } of text.matchAll(QUOTE_OR_GAP)) {
    if (gap === undefined) continue;
    pieces.push(text.slice(start, index), gap);
    start = index + gap.length;
  }
  return [...pieces, text.slice(start)];
}
