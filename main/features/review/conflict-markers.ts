// The conflicts in a file that git has merged.

/** Longer than git's own, so that no line of the file is taken for a marker. */
export const MARKER_SIZE = 43;

export interface ConflictHunk {
  /** Where it starts in the first side's file, had the rest of the merge been made. */
  line: number;
  before: string[];
  sides: [string[], string[]];
  after: string[];
}

const CONTEXT_LINES = 3;
const OPENS = '<'.repeat(MARKER_SIZE);
const DIVIDES = '='.repeat(MARKER_SIZE);
const CLOSES = '>'.repeat(MARKER_SIZE);

export function parseConflicts(text: string): ConflictHunk[] {
  const hunks: ConflictHunk[] = [];
  let shared: string[] = [];
  let side: 0 | 1 | undefined;
  let line = 1;
  for (const content of text.replace(/\r?\n$/, '').split(/\r?\n/)) {
    const hunk = hunks.at(-1);
    if (content.startsWith(OPENS)) {
      hunks.push({ line, before: shared.slice(-CONTEXT_LINES), sides: [[], []], after: [] });
      [shared, side] = [[], 0];
    } else if (side === 0 && content === DIVIDES) side = 1;
    else if (side === 1 && content.startsWith(CLOSES)) side = undefined;
    else {
      if (side !== 1) line++;
      if (side !== undefined) hunk?.sides[side].push(content);
      else if (hunk && hunk.after.length < CONTEXT_LINES) hunk.after.push(content);
      else shared.push(content);
    }
  }
  return hunks;
}
