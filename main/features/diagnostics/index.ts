// Language servers. All but this file, the catalogue and the tool's description load on first use.
import { resolve } from 'node:path';
import type { PluginApi } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import { withTexts } from '../../core/text/results';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { followSnapshots } from '../../engine/api/snapshots';
import type { FileChange } from '../../engine/checkpoints/records';
import type { Entry } from '../../engine/log/entries';
import type { CallFacts } from '../../engine/permissions/call-facts';
import { undoerFor } from '../../engine/session/profile';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { realDestination, resolvePath } from '../../platform/files/real-path';

import { serversOf, specFor } from './catalogue';
import { problemCommands, problemTopics, type CodePlace } from './contract';
import type { EditCheck } from './edit-check';
import type { Pool } from './pool';
import type { Servers } from './servers';
import type { Change } from './sources';
import { codeTool } from './tool';

const CHECK_ALL_MS = 300_000;
const LOOK_UP_MS = 30_000;

export function createDiagnostics({ sessions }: EngineApi): Feature {
  const opened = new Map<Workspace, Promise<Servers>>();
  /** A session makes one edit at a time. */
  const underWay = new WeakMap<Session, EditCheck>();
  /** Those that may have more to tell than their edit's result did. */
  const finished = new WeakMap<Session, Set<EditCheck>>();
  let pool: Pool | undefined;

  function serversIn(workspace: Workspace): Promise<Servers> {
    const open = async () => {
      const [{ Servers }, { Pool }] = await Promise.all([import('./servers'), import('./pool')]);
      return new Servers(workspace, (pool ??= new Pool()));
    };
    const servers = opened.get(workspace) ?? open();
    opened.set(workspace, servers);
    return servers;
  }

  async function closeIn(workspace: Workspace): Promise<void> {
    const servers = opened.get(workspace);
    opened.delete(workspace);
    await (await servers)?.close();
  }

  async function beforeEdit(session: Session, call: CallFacts, signal: AbortSignal) {
    const { workspace } = session;
    const [named] = call.paths ?? [];
    if (named === undefined || !specFor(workspace, named)) return;
    const path = await realPathIn(workspace, named);
    const [server] = (await (await serversIn(workspace)).byServer([path])).keys();
    const { EditCheck } = await import('./edit-check');
    const check = server && (await EditCheck.begin(workspace, server, path, signal));
    if (check) underWay.set(session, check);
  }

  function plugin(api: PluginApi, workspace: Workspace): void {
    api.registerTool(codeTool(() => serversIn(workspace)));

    api.on('tool_result', async ({ callId, result }, { session: handle, signal }) => {
      const servers = await opened.get(workspace);
      if (!servers) return undefined;
      const session = sessions.of(handle);
      const check = underWay.get(session);
      if (!check) {
        // The watcher may be slower than the next call, and a folder without git has none.
        const { branch } = undoerFor(session).journal.log;
        const isOwn = (entry: Entry) => entry.type === 'checkpoint' && entry.callId === callId;
        const checkpoint = branch.findLast(isOwn);
        if (checkpoint) servers.noteChanges(eventsIn([checkpoint], workspace));
        return undefined;
      }
      underWay.delete(session);
      finished.set(session, new Set(finished.get(session)).add(check));
      const texts = await check.finish(signal);
      const notice = check.server.takeNotice();
      if (notice) handle.notify(notice, 'warning');
      return { result: withTexts(result, texts) };
    });

    api.on('before_request', async (_event, { session }) => {
      const own = finished.get(sessions.of(session));
      for (const check of own ?? []) {
        if (!check.isOver || check.server.unchecked.size > 0) continue;
        own?.delete(check);
        const report = await check.lateReport();
        if (report) session.inject(report);
      }
    });

    const warnOfIncomplete = () => {
      const names = serversOf(workspace).incomplete.join(', ');
      const warning = msg`"languageServers" lacks "command" or "extensions" for: ${names}`;
      api.warn('incomplete', names ? warning : null);
    };
    warnOfIncomplete();
    api.host.onSettingsRead(warnOfIncomplete);
    api.experimental.onOccupancy((isOccupied) => void (isOccupied || closeIn(workspace)));
    api.onClose(() => closeIn(workspace));
  }

  async function navigating({ sessionId, ...place }: CodePlace & { sessionId: string }) {
    const { workspace } = await sessions.getInFolder(sessionId);
    const { Navigation } = await import('./navigation');
    const navigation = new Navigation(await serversIn(workspace), AbortSignal.timeout(LOOK_UP_MS));
    return {
      workspace,
      navigation,
      from: { ...place, path: await realPathIn(workspace, place.path) },
    };
  }

  const commands = commandRoutes(problemCommands, {
    async 'problems/check'({ sessionId }) {
      const { workspace } = await sessions.getInFolder(sessionId);
      await workspace.reloadConfiguration();
      const servers = await serversIn(workspace);
      for (const server of servers.all) server.forgive();
      const { NEWEST_FIRST } = await import('./sources');
      const signal = AbortSignal.timeout(CHECK_ALL_MS);
      const files = await servers.sourcesIn(workspace.cwd, NEWEST_FIRST, signal);
      const { checked, left } = await servers.check(files, signal);
      return { checked: checked.length, left };
    },
    async 'code/definition'(params) {
      const { workspace, navigation, from } = await navigating(params);
      const { shownPath } = await import('./sources');
      const places = await navigation.definition(from);
      return places.map((place) => ({ ...place, path: shownPath(workspace, place.path) }));
    },
    async 'code/hover'(params) {
      const { navigation, from } = await navigating(params);
      return navigation.hover(from);
    },
  });

  const topics = topicRoutes(problemTopics, {
    async problems({ sessionId, path: named }, emit) {
      const { workspace, journal } = await sessions.getInFolder(sessionId);
      const servers = await serversIn(workspace);
      const path = named && (await realPathIn(workspace, named));
      const changed = eventsIn(path ? [] : journal.log.branch, workspace);
      return followSnapshots(
        {
          settleMs: 50,
          read: () => servers.state(path),
          watch(refresh) {
            refresh();
            return [servers.changed.on(refresh), servers.watch(path, changed.reverse())];
          },
        },
        (state) => emit({ type: 'snapshot', state }),
      );
    },
  });

  return {
    name: 'diagnostics',
    commands,
    topics,
    plugin,
    part: (session) => ({
      // Nothing that goes wrong here may cost the edit.
      beforeEdit: (call, signal) => beforeEdit(session, call, signal).catch(() => undefined),
    }),
  };
}

function realPathIn({ cwd }: Workspace, path: string): Promise<string> {
  return realDestination(resolvePath(cwd, path));
}

function eventsIn(entries: readonly Entry[], { cwd }: Workspace): Change[] {
  const eventOf = ({ path, before, after, ignored }: FileChange): Change => ({
    ignored,
    path: resolve(cwd, path),
    type: !after ? 'delete' : before ? 'update' : 'create',
  });
  return entries.flatMap((entry) =>
    entry.type === 'checkpoint' ? entry.changes.map(eventOf) : [],
  );
}
