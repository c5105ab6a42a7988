import type { Command, PluginApi } from '../../core/plugin';
import { msg, type Words } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { Client } from '../../engine/api/client';
import { saying } from '../../engine/api/feature';
import type { Workspace } from '../../engine/workspace/workspace';
import { detailsOf } from '../../platform/diagnostics/log-file';
import type { historyCommands } from './contract';
import { hasLimit } from './retention';

const PRUNE_EVERY_MS = 3_600_000;
const ARCHIVED = msg`This session is archived. /unarchive brings it back.`;
const UNARCHIVED = msg`This session is no longer archived.`;

type HistoryClient = Client<typeof historyCommands>;
type WindowAction = 'export' | 'delete' | 'search' | 'find';

export function slashCommands(client: HistoryClient): Command[] {
  const archiving = (name: 'archive' | 'unarchive', description: Words, done: Words): Command => ({
    name,
    description,
    async run(_argument, { session }) {
      await client.call('history/archive', { sessionId: session.id, archived: name === 'archive' });
      return saying(done);
    },
  });
  const inWindow = (name: WindowAction, description: Words, argumentHint?: string): Command => ({
    name,
    description,
    argumentHint,
    run: (text) => ({ action: { type: 'history', task: name, text } }),
  });
  return [
    {
      name: 'rename',
      description: msg`Give this session another title`,
      argumentHint: '[title]',
      async run(title, { session: { id: sessionId } }) {
        if (!title) return { action: { type: 'history', task: 'rename' } };
        const renamed = await client.call('history/rename', { sessionId, title });
        return saying(msg`This session is now "${renamed}".`);
      },
    },
    archiving('archive', msg`Put this session away`, ARCHIVED),
    archiving('unarchive', msg`Take this session out of the archive`, UNARCHIVED),
    inWindow('export', msg`Save this conversation as Markdown`),
    inWindow('delete', msg`Delete this session`),
    inWindow('search', msg`Search all sessions`, '[words]'),
    inWindow('find', msg`Find text in this conversation`, '[text]'),
  ];
}

/** After a session's first turn, when it has come to count, and then once an hour. */
export function pruneAfterTurns(api: PluginApi, workspace: Workspace, client: HistoryClient): void {
  const prunedAt = new WeakMap<object, number>();
  let pruning: Promise<unknown> = Promise.resolve();
  api.on('agent_end', (_event, { session }) => {
    const isDue = Date.now() - (prunedAt.get(session) ?? 0) > PRUNE_EVERY_MS;
    if (!isDue || !hasLimit(workspace.configuration.settings.history)) return;
    prunedAt.set(session, Date.now());
    const folder = workspace.projectFolder;
    pruning = pruning
      .then(() => client.call('history/prune', { folder }))
      // What is left stays until the next time, and "coppice sessions prune" tells why.
      .catch((error: unknown) => workspace.engine.log.write('error', detailsOf(error)));
  });
  // A headless run would otherwise always end first.
  api.on('session_end', async (_event, { signal }) => {
    await untilAborted(pruning, signal).catch(() => undefined);
  });
}
