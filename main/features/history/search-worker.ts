// Searches one session: on a thread of the pool if its log is long.
import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { rowsOf } from '../../engine/session/pages';
import type { Row } from '../../engine/session/transcript';
import { ignoreMissing } from '../../platform/files/entries';
import { linesFrom } from '../../platform/files/lines';
import type { SearchHit } from './contract';
import { Query } from './query';
import { wholeText } from './row-text';
import type { Located } from './saved';
import { entriesOf, linesIn, spansOf } from './spans';

/** A row with all of its text, in which no key has been masked yet. */
export type Match = Pick<SearchHit, 'rowId' | 'source'> & { text: string };

interface Findings {
  matchingRows: number;
  best: Match[];
}

interface Wanted extends Pick<Located, 'id' | 'path' | 'title'> {
  words: string;
}

interface OutputMatch {
  /** As `Query.wordsIn` gives them. */
  words: number[];
  /** The text around one of them. */
  excerpt: string;
}

const MOST_HITS = 3;
/** More than the longest query. */
const OVERLAP = 2000;
const SOURCES: Partial<Record<Row['kind'], SearchHit['source']>> = {
  user: 'user',
  text: 'assistant',
  thinking: 'thinking',
  tool: 'tool',
  compaction: 'summary',
};

export default async function searchSession(
  { id, path, title, words }: Wanted,
  signal = new AbortController().signal,
  query = new Query(words),
): Promise<Findings | undefined> {
  const outputs = await searchOutputs(join(dirname(path), id, 'output'), query, signal);
  const elsewhere = [query.wordsIn(title), ...[...outputs.values()].map(({ words }) => words)];
  if (!(await mayHold(path, query, elsewhere.flat(), signal))) return undefined;

  const tally = new Tally(query, title, outputs);
  const names = [...outputs.keys()];
  const matters = (line: string) =>
    query.sieves.some((sieve) => sieve.test(line)) || names.some((name) => line.includes(name));
  for (const span of await spansOf(path, signal)) {
    const lines = await linesIn(path, span);
    signal.throwIfAborted();
    if (lines.some(matters)) for (const row of rowsOf(entriesOf(lines), new Map())) tally.add(row);
  }
  return tally.findings;
}

/** Rules out most logs without parsing a line. */
async function mayHold(path: string, query: Query, known: number[], signal: AbortSignal) {
  let missing = query.sieves.filter((_sieve, word) => !known.includes(word));
  for await (const lines of linesFrom(path, 0)) {
    signal.throwIfAborted();
    missing = missing.filter((sieve) => !lines.some(({ text }) => sieve.test(text)));
    if (missing.length === 0) return true;
  }
  return false;
}

/** Which words one session holds, and its best rows. */
class Tally {
  readonly #words: Set<number>;
  #best: (Match & { score: number })[] = [];
  #rows = 0;

  constructor(
    private readonly query: Query,
    title: string,
    private readonly outputs: ReadonlyMap<string, OutputMatch>,
  ) {
    this.#words = new Set(query.wordsIn(title));
  }

  get findings(): Findings | undefined {
    if (this.#words.size < this.query.words.length) return undefined;
    return { matchingRows: this.#rows, best: this.#best };
  }

  add(row: Row): void {
    const text = wholeText(row);
    const words = this.query.wordsIn(text);
    const output = row.kind === 'tool' ? this.#outputNamedIn(text) : undefined;
    if (words.length === 0 && !output) return;
    this.#rows++;
    for (const word of [...words, ...(output?.words ?? [])]) this.#words.add(word);
    if (output && output.words.length > words.length) this.#rank(row, 'output', output.excerpt);
    else this.#rank(row, SOURCES[row.kind] ?? 'notice', text);
  }

  #outputNamedIn(text: string): OutputMatch | undefined {
    for (const [name, match] of this.outputs) if (text.includes(name)) return match;
    return undefined;
  }

  /** The phrase comes first, then more of the words, then what was said rather than looked up. */
  #rank({ id: rowId }: Row, source: SearchHit['source'], text: string): void {
    const { query } = this;
    const isSaid = source === 'user' || source === 'assistant';
    const score = 2 * (query.wordsIn(text).length + Number(query.phrase.test(text))) + +isSaid;
    if (score <= (this.#best[MOST_HITS - 1]?.score ?? 0)) return;
    this.#best = [...this.#best, { score, rowId, source, text }]
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_HITS);
  }
}

/** By file name. Of a long result the log has only the ends, and names a file with the whole. */
async function searchOutputs(folder: string, query: Query, signal: AbortSignal) {
  const matches = new Map<string, OutputMatch>();
  const files = (await readdir(folder, { withFileTypes: true }).catch(ignoreMissing)) ?? [];
  for (const { name } of files.filter((file) => file.isFile())) {
    const match = await searchFile(join(folder, name), query, signal).catch(ignoreMissing);
    if (match) matches.set(name, match);
  }
  return matches;
}

async function searchFile(path: string, query: Query, signal: AbortSignal) {
  const words = new Set<number>();
  let [text, excerpt] = ['', ''];
  for await (const chunk of createReadStream(path, { encoding: 'utf8', signal })) {
    text = text.slice(-OVERLAP) + (chunk as string);
    const found = query.wordsIn(text).filter((word) => !words.has(word));
    if (found.length === 0) continue;
    const at = query.firstIn(text)?.index ?? 0;
    excerpt ||= structuredClone(text.slice(Math.max(0, at - OVERLAP), at + OVERLAP));
    for (const word of found) words.add(word);
    if (words.size === query.words.length) break;
  }
  return words.size > 0 ? { words: [...words], excerpt } : undefined;
}
