// Tells the errors that an edit has caused from those that were there.
import type { Findings } from './client';
import { linesOf, type Finding } from './protocol';

export interface Edit {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** `line` is where an old error is now, if the edit has not touched its line. */
type Placed = { finding: Finding; line: number | undefined; source: string | undefined };

const withoutNumbers = ({ finding }: Placed) => finding.message.replace(/\d+/g, '');

/** What makes two errors the same one, from the surest sign to the weakest. */
const SIGNS: ((error: Placed) => unknown[])[] = [
  ({ finding, line }) => [finding.message, line],
  // A message may name a line that has moved.
  (error) => [withoutNumbers(error), error.line],
  ({ finding, source }) => [finding.message, source],
  ({ finding }) => [finding.message],
];

export function causedBy(edit: Edit, before: Findings, after: Findings): Findings {
  const caused = new Map<string, Finding[]>();
  for (const [path, findings] of after) {
    const texts = path === edit.path ? [edit.before, edit.after] : [];
    const [oldLines = [], newLines = []] = texts.map((text) => linesOf(text ?? ''));
    const moved = mover(oldLines, newLines);
    let unmatched = placed(findings, newLines, (line) => line);
    const old = new Set(placed(before.get(path) ?? [], oldLines, moved));
    for (const sign of SIGNS) {
      const keyOf = (error: Placed) => JSON.stringify(sign(error));
      const byKey = new Map<string, Placed[]>();
      for (const error of old) byKey.set(keyOf(error), [...(byKey.get(keyOf(error)) ?? []), error]);
      unmatched = unmatched.filter((error) => {
        const twin = byKey.get(keyOf(error))?.shift();
        return !twin || !old.delete(twin);
      });
    }
    const errors = unmatched.map(({ finding }) => finding);
    if (errors.length > 0) caused.set(path, errors);
  }
  return caused;
}

function placed(findings: Finding[], lines: string[], move: (line: number) => number | undefined) {
  return findings
    .filter(({ severity }) => severity === 'error')
    .map((finding) => ({
      finding,
      line: move(finding.line),
      source: lines[finding.line - 1]?.trim(),
    }));
}

/** For the lines before the first change and after the last. */
function mover(before: string[], after: string[]): (line: number) => number | undefined {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-tail - 1) === after.at(-tail - 1)) tail++;
  return (line) => {
    if (line <= head) return line;
    return line > before.length - tail ? line + after.length - before.length : undefined;
  };
}
