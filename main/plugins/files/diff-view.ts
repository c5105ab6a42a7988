import type { View } from '../../core/plugin';
import { lineNumberAt, sharedEnds } from './lines';

type DiffView = Extract<View, { type: 'diff' }>;
export type Hunk = DiffView['hunks'][number];

const DIFF_TIMEOUT_MS = 1000;
const CONTEXT_LINES = 3;
const LONG_LINE = 2000;
const CONTEXT_CHARACTERS = 200;

export async function diffView(path: string, before: string, after: string): Promise<DiffView> {
  // Only the part that differs is compared, which in a large file is much quicker.
  const { head, tail } = sharedEnds(before, after);
  let [start, end] = [head, before.length - tail];
  for (let lines = 0; lines <= CONTEXT_LINES; lines++) {
    start = start > 0 ? before.lastIndexOf('\n', start - 1) : -1;
    end = before.indexOf('\n', end) + 1 || before.length;
  }
  start++;
  const old = before.slice(start, end);
  const fresh = after.slice(start, after.length - (before.length - end));
  const skipped = lineNumberAt(before, start) - 1;

  const hunks = ((await compare(old, fresh)) ?? replacedWhole(old, fresh)).map((hunk) => ({
    ...hunk,
    oldStart: hunk.oldStart + skipped,
    newStart: hunk.newStart + skipped,
    lines: shortened(hunk.lines),
  }));
  const count = (sign: string) =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length;
  return { type: 'diff', path, hunks, added: count('+'), removed: count('-') };
}

async function compare(before: string, after: string): Promise<Hunk[] | undefined> {
  if (before === '') return undefined;
  const { structuredPatch } = await import('diff');
  // The callback form yields to the event loop between steps.
  const patch = await new Promise<{ hunks: Hunk[] } | undefined>((callback) => {
    const options = { context: CONTEXT_LINES, timeout: DIFF_TIMEOUT_MS, callback };
    structuredPatch('', '', before, after, '', '', options);
  });
  return patch?.hunks;
}

function replacedWhole(before: string, after: string): Hunk[] {
  const signed = (sign: string, text: string) =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line);
  const [removed, added] = [signed('-', before), signed('+', after)];
  const lengths = { oldLines: removed.length, newLines: added.length };
  return [{ oldStart: 1, newStart: 1, ...lengths, lines: removed.concat(added) }];
}

/** Leaves out of very long lines what does not change. Nothing that is added is ever hidden. */
function shortened(lines: string[]): string[] {
  const signedWith = (sign: string) => lines.filter((line) => line.startsWith(sign));
  const others: Record<string, string[]> = { '-': signedWith('+'), '+': signedWith('-') };
  const counts: Record<string, number> = {};
  return lines.map((line) => {
    const [sign, text] = [line.charAt(0), line.slice(1)];
    const position = (counts[sign] = (counts[sign] ?? -1) + 1);
    if (text.length <= LONG_LINE) return line;
    const other = others[sign]?.[position]?.slice(1);
    const { head, tail } = sharedEnds(text, other ?? '');
    const start = Math.max(0, head - CONTEXT_CHARACTERS);
    let end = text.length - tail + CONTEXT_CHARACTERS;
    if (sign !== '+') end = Math.min(end, start + LONG_LINE);
    const shown = text.slice(start, end).toWellFormed();
    return `${sign}${start > 0 ? '…' : ''}${shown}${end < text.length ? '…' : ''}`;
  });
}
