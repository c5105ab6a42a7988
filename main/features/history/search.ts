// Searches the logs themselves, so there is no index to fall behind, or to keep what was deleted.
import { dirname, join } from 'node:path';
import { ignoreMissing, messageOf } from '../../core/errors';
import type { ParamsOf } from '../../engine/api/define';
import type { EngineApi } from '../../engine/api/feature';
import { rowsOf } from '../../engine/session/pages';
import type { Row } from '../../engine/session/transcript';
import { linesFrom } from '../../platform/files/lines';
import { knownKeys } from '../../platform/secrets/known-keys';
import { candidatesIn } from './candidates';
import type { FoundSession, historyTopics, SearchEvent, SearchHit } from './contract';
import { logsIn, newestFirst, type Log } from './newest-first';
import { Query } from './query';
import { wholeText } from './row-text';
import type { Located } from './saved';
import { searchOutputs, type OutputMatch } from './saved-outputs';
import { entriesOf, linesIn, spansOf } from './spans';

type Findings = Pick<FoundSession, 'matchingRows' | 'hits'>;

const MOST_HITS = 3;
/** Fewer logs are read sooner than another program starts. */
const FEWEST_SIFTED = 20;
const SOURCES: Partial<Record<Row['kind'], SearchHit['source']>> = {
  user: 'user',
  text: 'assistant',
  thinking: 'thinking',
  tool: 'tool',
  compaction: 'summary',
};

/** Never rejects. Without words, it finds every session. */
export async function search(
  { home, projects, sessions }: EngineApi,
  {
    words,
    projectIds,
    onlyArchived,
    limit,
  }: ParamsOf<(typeof historyTopics)['history/search']> & Scope,
  emit: (event: SearchEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  const query = new Query(words);
  const problems: string[] = [];
  const note = (what: string) => (error: unknown) =>
    void problems.push(`${what} could not be read (${messageOf(error)}).`);
  await Promise.allSettled([...sessions.loaded.values()].map(({ journal }) => journal.log.flush()));
  const listed = (await projects.list().catch(note(home.projectsFolder))) ?? [];
  const logs: Log[] = [];
  for (const projectId of projectIds) {
    const folder = home.sessionsFolder(projectId);
    logs.push(...((await logsIn(folder, projectId).catch(note(folder))) ?? []));
  }

  // The newest are searched without waiting for it.
  let candidates: Set<string> | undefined;
  const over = new AbortController();
  if (logs.length >= FEWEST_SIFTED) {
    const folders = [...new Set(logs.map(({ path }) => dirname(path)))];
    void candidatesIn(folders, query, AbortSignal.any([signal, over.signal])).then(
      (ids) => (candidates = ids),
      () => undefined,
    );
  }

  let count = 0;
  for await (const saved of newestFirst(
    logs,
    (id) => !signal.aborted && candidates?.has(id) !== false,
  )) {
    if (!saved.title || (onlyArchived && !saved.archived)) continue;
    const { id, projectId, title, cwd, path, updatedAt, archived } = saved;
    const found = await searchIn(saved, query, signal).catch(ignoreMissing).catch(note(path));
    if (signal.aborted) return;
    if (!found) continue;
    if (++count > limit) break;
    const projectName =
      listed.find((each) => each.id === projectId)?.name ?? projectId.replace(/-[\da-f]+$/, '');
    const facts = { id, projectId, projectName, cwd, path, updatedAt, archived };
    const marked = query.marked(knownKeys.mask(title));
    emit({ type: 'found', session: { ...facts, title: marked, ...found } });
  }
  over.abort();
  if (!signal.aborted) emit({ type: 'end', hasMore: count > limit, problems });
}

interface Scope {
  projectIds: string[];
}

async function searchIn(
  { id, path, title }: Located,
  query: Query,
  signal: AbortSignal,
): Promise<Findings | undefined> {
  if (query.words.length === 0) return { matchingRows: 0, hits: [] };
  const outputs = await searchOutputs(join(dirname(path), id, 'output'), query, signal);
  const elsewhere = [query.wordsIn(title), ...[...outputs.values()].map(({ words }) => words)];
  if (!(await mayHold(path, query, elsewhere.flat(), signal))) return undefined;

  const tally = new Tally(query, title, outputs);
  const names = [...outputs.keys()];
  const matters = (line: string) =>
    query.sieves.some((passes) => passes(line)) || names.some((name) => line.includes(name));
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
    missing = missing.filter((passes) => !lines.some(({ text }) => passes(text)));
    if (missing.length === 0) return true;
  }
  return false;
}

/** Which words one session holds, and its best rows. */
class Tally {
  readonly #words: Set<number>;
  #best: { score: number; hit: SearchHit }[] = [];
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
    return { matchingRows: this.#rows, hits: this.#best.map(({ hit }) => hit) };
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
  #rank({ id: rowId }: Row, source: SearchHit['source'], whole: string): void {
    const { query } = this;
    const isSaid = source === 'user' || source === 'assistant';
    const score = 2 * (query.wordsIn(whole).length + Number(query.phrase.test(whole))) + +isSaid;
    if (score <= (this.#best[MOST_HITS - 1]?.score ?? 0)) return;
    // Before it is cut, since a part of a key would not be known for one.
    const text = knownKeys.mask(whole);
    const found = structuredClone(query.firstIn(text)?.[0].replace(/\s+/g, ' ') ?? '');
    this.#best = [
      ...this.#best,
      { score, hit: { rowId, source, found, snippet: query.snippetOf(text) } },
    ]
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_HITS);
  }
}
