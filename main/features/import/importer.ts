// Finds what other agents keep, and takes it over. Their files are only read.
import { wordsOf } from '../../core/text/phrase';
import type { EngineApi } from '../../engine/api/feature';
import { loadConfiguration } from '../../platform/config/configuration';
import { waitForLock } from '../../platform/files/lock';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { Candidate, Search } from './candidate';
import type { ImportItem, ImportReport } from './contract';
import { placesOf } from './places';
import { endOffer, recordFile } from './record';
import { findScripts } from './scripts';
import { findServers } from './servers';
import { findSessions } from './sessions';

interface ImportScope {
  folder?: string;
  sessions: boolean;
}

export async function preview(
  engine: EngineApi,
  scope: ImportScope,
  signal: AbortSignal,
): Promise<ImportReport> {
  const { candidates, problems } = await find(engine, scope, signal);
  return { items: candidates.map(itemOf), problems };
}

/** One import runs at a time, so that two cannot both find a thing new. */
export async function runImport(
  engine: EngineApi,
  order: ImportScope & { only?: string[] },
  signal: AbortSignal,
): Promise<ImportReport> {
  const unlock = await waitForLock(`${recordFile(engine.home)}.run`, signal);
  try {
    const { candidates, problems, secrets } = await find(engine, order, signal);
    // An imported session must hold no key: none of the user's settings, and none of these servers.
    await loadConfiguration(engine.home, engine.environment);
    for (const [name, value] of secrets) knownKeys.learn(name, value);
    const items: ImportItem[] = [];
    for (const candidate of candidates) {
      const isWanted = order.only?.includes(candidate.id) ?? true;
      items.push({ ...itemOf(candidate), ...(isWanted && (await taken(candidate))) });
      signal.throwIfAborted();
    }
    await endOffer(engine.home);
    await engine.settingsSaved();
    return { items, problems };
  } finally {
    await unlock();
  }
}

async function find(engine: EngineApi, { folder, sessions }: ImportScope, signal: AbortSignal) {
  const places = placesOf(engine.home, engine.environment);
  const search: Search = { engine, places, problems: [], secrets: new Map(), signal };
  const candidates = [
    ...(await findServers(search)),
    ...(await findScripts(search, folder)),
    ...(sessions ? await findSessions(search) : []),
  ];
  return { ...search, candidates };
}

/** One that fails does not keep the others back. */
async function taken({ take }: Candidate): Promise<Partial<ImportItem>> {
  try {
    return take ? { state: 'imported', ...(await take()) } : {};
  } catch (error) {
    return { state: 'left_out', note: wordsOf(error) };
  }
}

function itemOf({
  id,
  kind,
  from,
  name,
  detail,
  folder,
  state,
  count,
  note,
}: Candidate): ImportItem {
  return { id, kind, from, name, detail, folder, state, count, note };
}
