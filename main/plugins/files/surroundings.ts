import type { Hunk } from './diff-view';

const FIRST_LINES = 16;
const LAST_LINES = 8;
const LONGEST_LINE = 200;

/** The changed lines and those around them as they are now, numbered as `read` does it. */
export function surroundings(hunks: Hunk[]): string[] {
  const lines = hunks.flatMap(({ newStart, lines }, index) => {
    const numbered = lines
      .filter((line) => /^[ +]/.test(line))
      .map((line, at) => {
        const text = line.slice(1, LONGEST_LINE + 1).toWellFormed();
        return `${newStart + at}\t${text}${line.length > LONGEST_LINE + 1 ? '…' : ''}`;
      });
    return index > 0 ? ['…', ...numbered] : numbered;
  });
  if (lines.length <= FIRST_LINES + LAST_LINES + 1) return lines;
  return [...lines.slice(0, FIRST_LINES), '…', ...lines.slice(-LAST_LINES)];
}
