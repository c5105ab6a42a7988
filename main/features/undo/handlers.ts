import type { CommandHandlers } from '../../engine/api/feature';
import type { restoreCommands } from './contract';
import { cutAt } from './cut';

export const restoreHandlers: CommandHandlers<typeof restoreCommands> = {
  async 'restore/preview'({ sessionId, ...request }, { sessions }) {
    const session = await sessions.get(sessionId);
    await session.catchUp();
    return session.restorer.preview(request);
  },

  'restore/diff': async ({ sessionId, path, ...request }, { sessions }) =>
    (await sessions.get(sessionId)).restorer.diff(request, path),

  'restore/apply': async ({ sessionId, ...request }, { sessions }) =>
    (await sessions.get(sessionId)).restorer.apply(request),

  async 'session/fork'({ sessionId, entryId }, { sessions }) {
    const session = await sessions.get(sessionId);
    await session.catchUp();
    if (entryId) await session.journal.log.recall(entryId);
    const { branch } = session.journal.log;
    const { kept, draft } = entryId ? cutAt(branch, entryId) : { kept: branch, draft: null };
    return { sessionId: (await sessions.fork(session, kept)).id, draft };
  },
};
