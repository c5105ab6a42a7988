import { setImmediate } from 'node:timers/promises';

const MOST_PROBES = 8;
const LONGEST_COMPARED = 300;
const MOST_SHOWN = 20;
const LEAST_LIKENESS = 0.3;
const LINES_PER_TURN = 2000;

/** The lines of the file that are most like the wanted ones, numbered, if any are like them. */
export async function closestLines(text: string, wanted: string): Promise<string | undefined> {
  const lines = text.replace(/\n$/, '').split('\n');
  const wantedLines = wanted.replace(/\n$/, '').split('\n');
  const probes = wantedLines
    .map((line, offset) => ({ offset, length: line.trim().length, pairs: letterPairs(line) }))
    .sort((a, b) => b.pairs.size - a.pairs.size)
    .slice(0, MOST_PROBES);

  // Each line votes for the place where the wanted text would start if it were one of the probes.
  const votes = new Float64Array(lines.length + wantedLines.length);
  for (const [index, line] of lines.entries()) {
    if (index % LINES_PER_TURN === LINES_PER_TURN - 1) await setImmediate();
    const pairs = letterPairs(line);
    const { length } = line.trim();
    for (const probe of probes) {
      let shared = 0;
      for (const pair of pairs) if (probe.pairs.has(pair)) shared++;
      // Length breaks the tie between lines that repeat the same pairs.
      const misfit = Math.min(Math.abs(length - probe.length), 100) / 1000;
      const likeness = (2 * shared) / (pairs.size + probe.pairs.size) - misfit;
      const place = index - probe.offset + wantedLines.length;
      if (likeness >= LEAST_LIKENESS) votes[place] = (votes[place] ?? 0) + likeness ** 2;
    }
  }
  const most = votes.reduce((a, b) => Math.max(a, b));
  if (most === 0) return undefined;

  const start = votes.indexOf(most) - wantedLines.length;
  const differs = wantedLines.findIndex((line, at) => line.trim() !== lines[start + at]?.trim());
  const first = Math.max(0, start, start + differs - MOST_SHOWN / 2);
  const shown = lines.slice(first, Math.min(start + wantedLines.length, first + MOST_SHOWN));
  const numbered = shown.map((line, index) => {
    const cut = line.length > LONGEST_COMPARED ? `${line.slice(0, LONGEST_COMPARED)}…` : line;
    return `${first + index + 1}\t${cut.toWellFormed()}`;
  });
  const last = first + shown.length;
  const place = shown.length > 1 ? `Lines ${first + 1}-${last} come` : `Line ${last} comes`;
  return `${place} closest:\n${numbered.join('\n')}`;
}

function letterPairs(line: string): Set<number> {
  const text = line.trim().slice(0, LONGEST_COMPARED).toLowerCase();
  const pairs = new Set<number>();
  for (let at = 1; at < text.length; at++) {
    pairs.add((text.charCodeAt(at - 1) << 14) ^ text.charCodeAt(at));
  }
  return pairs;
}
