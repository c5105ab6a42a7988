// Finding a line again in a file that has changed.
import type { ChangeObject } from 'diff';

export interface Place {
  line: number;
  /** The line itself has been changed or removed, and this is what stands in its place. */
  outdated: boolean;
}

const DIFF_TIMEOUT_MS = 2000;
/** A shorter line, such as a closing brace, says too little to be known in another place. */
const SHORTEST_DISTINCTIVE = 8;

/** Without the space around them, so that indenting or converting a file moves no comment. */
export function plainLines(text: string): string[] {
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line.trim());
}

/** The line with that text which is closest to `line`, else that number. */
export function nearestPlace(lines: string[], text: string, line: number): Place {
  const found = closest(lines.keys(), (index) => lines[index] === text, line - 1);
  return found === undefined
    ? { line: Math.max(1, Math.min(line, lines.length)), outdated: true }
    : { line: found + 1, outdated: false };
}

/** Gives the way to tell where each line of `before` is in `after`. */
export async function traceLines(
  before: string[],
  after: string[],
): Promise<(line: number) => Place> {
  const { diffArrays } = await import('diff');
  // The callback form yields to the event loop between steps.
  const parts = await new Promise<ChangeObject<string[]>[] | undefined>((callback) => {
    diffArrays(before, after, { timeout: DIFF_TIMEOUT_MS, callback });
  });
  if (!parts) return (line) => nearestPlace(after, before[line - 1] ?? '', line);

  /** For each old line, its new index, or the block of new lines that replaced it. */
  const fates: (number | { start: number; length: number; offset: number })[] = [];
  const added: number[] = [];
  let start = 0;
  for (const [position, part] of parts.entries()) {
    const next = parts[position + 1];
    const length = next?.added ? next.count : 0;
    for (let offset = 0; offset < part.count; offset++) {
      if (part.added) added.push(start + offset);
      else fates.push(part.removed ? { start, length, offset } : start + offset);
    }
    if (!part.removed) start += part.count;
  }
  return (line) => {
    const [fate = 0, text = ''] = [fates[line - 1], before[line - 1]];
    if (typeof fate === 'number') return { line: fate + 1, outdated: false };
    const isSame = (index: number) => text.length >= SHORTEST_DISTINCTIVE && after[index] === text;
    const moved = closest(added, isSame, fate.start);
    if (moved !== undefined) return { line: moved + 1, outdated: false };
    const index = fate.start + Math.max(0, Math.min(fate.offset, fate.length - 1));
    return { line: Math.max(1, Math.min(index + 1, after.length)), outdated: true };
  };
}

/** The share of `before`'s lines that are also in `after`. */
export function likeness(before: string[], after: string[]): number {
  const present = new Set(after);
  const telling = before.filter(Boolean);
  return telling.filter((line) => present.has(line)).length / Math.max(1, telling.length);
}

function closest(indexes: Iterable<number>, fits: (index: number) => boolean, to: number) {
  let best: number | undefined;
  for (const index of indexes)
    if (fits(index) && Math.abs(index - to) < Math.abs((best ?? Infinity) - to)) best = index;
  return best;
}
