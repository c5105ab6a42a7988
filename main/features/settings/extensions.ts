// The servers, skills and hooks of a folder, as its plugins list them.
import { resolve } from 'node:path';
import type { Dispose } from '../../core/emitter';
import { isObject } from '../../core/json';
import type { ListedServer } from '../../core/listings';
import { msg } from '../../core/text/phrase';
import { serverLine } from '../../core/text/server-line';
import type { EngineApi } from '../../engine/api/feature';
import { followSnapshots } from '../../engine/api/snapshots';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Extensions } from './contract';

interface Place {
  sessionId?: string;
  folder?: string;
}

const SERVER_PREFIX = 'mcpServers.';

export async function followExtensions(
  place: Place,
  engine: EngineApi,
  emit: (extensions: Extensions) => void,
): Promise<Dispose> {
  const workspace = await workspaceAt(place, engine);
  return followSnapshots(
    {
      read: () => extensionsOf(workspace),
      watch(refresh) {
        refresh();
        return [workspace.registry.relisted.on(refresh), workspace.reloaded.on(refresh)];
      },
    },
    emit,
  );
}

/** A working agent keeps its servers until its next run. */
export async function rereadExtensions(place: Place, engine: EngineApi): Promise<void> {
  const workspace = await workspaceAt(place, engine);
  const sessions = engine.sessions.withSubagents;
  if (!sessions.some((each) => each.workspace === workspace && each.isRunning))
    await workspace.reloadConfiguration();
}

async function workspaceAt({ sessionId, folder }: Place, { home, projects, sessions }: EngineApi) {
  if (sessionId) return (await sessions.get(sessionId)).workspace;
  const project = await projects.identify(folder ?? home.userFolder);
  return sessions.workspace(project.id, project.folder);
}

/** What waits for trust is kept from the plugins, so it is added here. */
function extensionsOf({ cwd, registry, configuration: { trust } }: Workspace): Extensions {
  const { servers, skills, hooks } = registry.listings;
  const waiting = trust.state === 'waiting' || trust.state === 'declined' ? trust.items : [];
  const untrusted = waiting
    .filter(({ name }) => name.startsWith(SERVER_PREFIX))
    .map(({ name, source, value }): ListedServer => ({
      name: name.slice(SERVER_PREFIX.length),
      detail: isObject(value) ? serverLine(value) : '',
      file: resolve(cwd, source),
      state: 'untrusted',
      tools: 0,
    }));
  const heldBack = waiting
    .filter(({ name }) => name === 'hooks')
    .map(({ source }) => msg`The hooks of ${source} wait until you trust the project.`);
  return {
    servers: servers && [...servers, ...untrusted],
    skills,
    hooks: hooks && { ...hooks, problems: [...hooks.problems, ...heldBack] },
  };
}
