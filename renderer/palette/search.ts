import { go } from 'fuzzysort';

export interface Entry {
  label: string;
  /** The entry's keys, or where it leads. */
  description?: string;
  run(): unknown;
}

export interface PaletteSource {
  entries(): Entry[];
  /** The slash commands, which the engine has to be asked for. */
  commands(): Promise<Entry[]>;
}

const MOST_SHOWN = 50;
/** Below this score, the letters are so scattered that nobody meant them. */
const LEAST_SCORE = 0.4;

/** The entries that match the words, the best first. */
export function search(entries: Entry[], words: string): Entry[] {
  if (!words.trim()) return entries.slice(0, MOST_SHOWN);
  const hits = go(words, entries, {
    keys: ['label', 'description'],
    scoreFn: (hit) => Math.max(hit[0]?.score ?? 0, hit.score * 0.7),
    limit: MOST_SHOWN,
    threshold: LEAST_SCORE,
  });
  return hits.map(({ obj }) => obj);
}
