// From an id to a saved session, without loading it.
import { CoppiceError } from '../../core/text/phrase';
import type { EngineApi } from '../../engine/api/feature';
import { changeLabel, type Label } from '../../engine/log/labels';
import {
  describeSession,
  findSession,
  sessionIds,
  type SavedSession,
} from '../../engine/log/listing';

export type Located = SavedSession & { projectId: string };

/** As long as what the listings print. A shorter one is too easily another project's by chance. */
const SHORTEST_FOREIGN_PREFIX = 8;

export async function savedSession({ sessions }: EngineApi, id: string): Promise<Located> {
  const loaded = sessions.loaded.get(id);
  await loaded?.journal.log.flush();
  const place = await sessions.locate(id);
  const saved = place && (await describeSession(place.path));
  if (saved) return { ...saved, projectId: place.projectId };
  if (place) throw CoppiceError.storage`${place.path} cannot be read as a session.`;
  if (!loaded) throw CoppiceError.notFound`There is no session ${id}.`;
  throw loaded.journal.log.path
    ? CoppiceError.usage`This session is not saved until it has a message.`
    : CoppiceError.usage`This session is not saved at all.`;
}

export async function identify({ home, projects }: EngineApi, folder: string, prefix: string) {
  const own = home.sessionsFolder((await projects.identify(folder)).id);
  const holds = async (sessions: string) =>
    (await sessionIds(sessions)).some((id) => id.startsWith(prefix));
  if (prefix.length >= SHORTEST_FOREIGN_PREFIX && !(await holds(own))) {
    for (const other of (await projects.ids()).map((id) => home.sessionsFolder(id)))
      if (await holds(other)) return findSession(other, prefix);
  }
  return findSession(own, prefix);
}

export async function relabel(engine: EngineApi, id: string, change: Label): Promise<Located> {
  const { path, title } = await savedSession(engine, id);
  // Only a title tells that a session has begun.
  if (change.title && !title)
    throw CoppiceError.usage`This session has no title until it has a message.`;
  await changeLabel(path, change);
  const loaded = engine.sessions.loaded.get(id);
  await loaded?.journal.rereadLabel();
  loaded?.publish();
  return savedSession(engine, id);
}
