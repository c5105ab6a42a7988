// Searches the logs themselves, so there is no index to fall behind, or to keep what was deleted.
import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { msg, wordsOf, type Words } from '../../core/text/phrase';
import type { ParamsOf } from '../../engine/api/define';
import type { EngineApi } from '../../engine/api/feature';
import { ignoreMissing } from '../../platform/files/entries';
import { knownKeys } from '../../platform/secrets/known-keys';
import { inWorker } from '../../platform/workers/pool';
import { candidatesIn } from './candidates';
import type { historyTopics, SearchEvent, SearchHit } from './contract';
import { logsIn, newestFirst, type Log } from './newest-first';
import { Query } from './query';
import type { Located } from './saved';
import searchSession from './search-worker';

type Search = ParamsOf<(typeof historyTopics)['history/search']> & { projectIds: string[] };

/** Fewer logs are read sooner than another program starts. */
const FEWEST_SIFTED = 20;
const SEARCHER = new URL('./search-worker.ts', import.meta.url);
/** A shorter log is searched in a few milliseconds. */
const LONG_LOG_BYTES = 256 * 1024;

/** Never rejects. Without words, it finds every session. */
export async function search(
  { home, projects, sessions }: EngineApi,
  { words, projectIds, onlyArchived, limit }: Search,
  emit: (event: SearchEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  const query = new Query(words);
  const problems: Words[] = [];
  const note = (what: string) => (error: unknown) =>
    void problems.push(msg`${what} could not be read (${wordsOf(error)}).`);
  await Promise.allSettled([...sessions.loaded.values()].map(({ journal }) => journal.log.flush()));
  const listed = (await projects.list().catch(note(home.projectsFolder))) ?? [];
  const logs: Log[] = [];
  for (const projectId of projectIds) {
    const folder = home.sessionsFolder(projectId);
    logs.push(...((await logsIn(folder, projectId).catch(note(folder))) ?? []));
  }

  // The newest are searched without waiting for ripgrep.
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
  const isWanted = (id: string) => !signal.aborted && candidates?.has(id) !== false;
  for await (const saved of newestFirst(logs, isWanted)) {
    if (!saved.title || (onlyArchived && !saved.archived)) continue;
    const { id, projectId, title, cwd, path, updatedAt, archived } = saved;
    const found = await searchIn(saved, words, query, signal)
      .catch(ignoreMissing)
      .catch(note(path));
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

async function searchIn(
  { id, path, title }: Located,
  words: string,
  query: Query,
  signal: AbortSignal,
) {
  if (query.words.length === 0) return { matchingRows: 0, hits: [] };
  const wanted = { id, path, title, words };
  const found = await ((await stat(path)).size < LONG_LOG_BYTES
    ? searchSession(wanted, signal, query)
    : inWorker<typeof searchSession>(SEARCHER, wanted, { signal }));
  if (!found) return undefined;
  const hits = found.best.map(({ rowId, source, text: whole }): SearchHit => {
    // Before it is cut, since a part of a key would not be known for one.
    const text = knownKeys.mask(whole);
    const spelling = structuredClone(query.firstIn(text)?.[0].replace(/\s+/g, ' ') ?? '');
    return { rowId, source, found: spelling, snippet: query.snippetOf(text) };
  });
  return { matchingRows: found.matchingRows, hits };
}
