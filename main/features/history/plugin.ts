import type { Command, PluginApi } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { Client } from '../../engine/api/client';
import { saying } from '../../engine/api/slash-commands';
import type { Workspace } from '../../engine/workspace/workspace';
import { detailsOf } from '../../platform/diagnostics/log-file';
import type { historyCommands } from './contract';
import { hasLimit } from './retention';

const PRUNE_EVERY_MS = 3_600_000;

const messages = {
  rename: msg`Give this session another title`,
  archive: msg`Put this session away`,
  unarchive: msg`Take this session out of the archive`,
  export: msg`Save this conversation as Markdown`,
  delete: msg`Delete this session`,
  search: msg`Search all sessions`,
  find: msg`Find text in this conversation`,
  renamed: (title: string) => msg`This session is now "${title}".`,
  archived: msg`This session is archived. /unarchive brings it back.`,
  unarchived: msg`This session is no longer archived.`,
};

type HistoryClient = Client<typeof historyCommands>;

export function historyPlugin(api: PluginApi, workspace: Workspace, client: HistoryClient): void {
  for (const command of commands(client)) api.registerCommand(command);
  pruneAfterTurns(api, workspace, client);
}

function commands(client: HistoryClient): Command[] {
  const archiving = (name: 'archive' | 'unarchive'): Command => ({
    name,
    description: messages[name],
    async run(_argument, { session }) {
      const archived = name === 'archive';
      await client.call('history/archive', { sessionId: session.id, archived });
      return saying(archived ? messages.archived : messages.unarchived);
    },
  });
  const inWindow = (
    task: 'export' | 'delete' | 'search' | 'find',
    argumentHint?: string,
  ): Command => ({
    name: task,
    description: messages[task],
    argumentHint,
    run: (text) => ({ action: { type: 'history', task, text } }),
  });
  return [
    {
      name: 'rename',
      description: messages.rename,
      argumentHint: '[title]',
      async run(title, { session: { id: sessionId } }) {
        if (!title) return { action: { type: 'history', task: 'rename' } };
        return saying(messages.renamed(await client.call('history/rename', { sessionId, title })));
      },
    },
    archiving('archive'),
    archiving('unarchive'),
    inWindow('export'),
    inWindow('delete'),
    inWindow('search', '[words]'),
    inWindow('find', '[text]'),
  ];
}

/** After a session's first turn, when it has come to count, and then once an hour. */
function pruneAfterTurns(api: PluginApi, workspace: Workspace, client: HistoryClient): void {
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
