import { stat } from 'node:fs/promises';
import { linesFrom } from '../../platform/files/lines';
import { parseEntry, type Entry } from './entries';

const SHORT_LOG_BYTES = 512 * 1024;
const FIRST_BYTES = 256 * 1024;
const MOST_BYTES = 4 * 2 ** 20;

/**
 * The last entries of the active branch, from the end of the file alone: `count` of them, or as
 * many as lie near the end. None for a log so short that reading all of it is no slower.
 */
export async function latestEntries(path: string, count: number): Promise<Entry[]> {
  const { size } = await stat(path);
  let branch: Entry[] = [];
  if (size < SHORT_LOG_BYTES) return branch;
  for (let bytes = FIRST_BYTES; bytes <= MOST_BYTES; bytes *= 4) {
    const texts: string[] = [];
    for await (const lines of linesFrom(path, Math.max(0, size - bytes)))
      texts.push(...lines.map(({ text }) => text));
    // The first is the header, or only the end of a line.
    branch = branchEnding(texts.slice(1), count);
    if (branch.length === count) break;
  }
  return branch;
}

function branchEnding(lines: string[], count: number): Entry[] {
  const branch: Entry[] = [];
  for (const line of lines.reverse()) {
    const [entry, child] = [parseEntry(line), branch.at(-1)];
    if (entry && (!child || entry.id === child.parentId) && branch.push(entry) === count) break;
  }
  return branch.reverse();
}
