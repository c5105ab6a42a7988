import type { PluginApi } from '../../core/plugin';
import type { SessionHandle } from '../../core/session-handle';
import { CoppiceError, msg, PhrasedError } from '../../core/text/phrase';
import { textResult } from '../../core/text/results';
import type { Tool } from '../../core/tools';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import type { Sessions } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { loadConfiguration } from '../../platform/config/configuration';
import { saveSetting } from '../../platform/config/settings-file';
import { memoryCommand } from './command';
import { memoryCommands } from './contract';
import { indexAllowance, indexOf, recalled } from './index-text';
import { Memory, userNotebook, type Scope } from './notebook';
import { SessionMemory } from './session-memory';

const MOST_WARNINGS = 3;

export function createMemory(engine: EngineApi): Feature {
  const { home, sessions } = engine;

  const commands = commandRoutes(memoryCommands, {
    async 'memory/list'({ sessionId }) {
      const { configuration, memory } = await lookUp(sessionId, engine);
      const user = userNotebook(home);
      return {
        ...(await (memory ?? user).read()),
        folders: { user: user.folder, project: memory?.project.folder ?? null },
        settings: { enabled: true, tidy: true, ...configuration.settings.memory },
      };
    },

    async 'memory/save'({ sessionId, scope, text, replacing }) {
      const notebook = await notebookFor(scope, sessionId, engine);
      const content = { text, isLearned: false };
      return replacing ? notebook.replace(replacing, content) : notebook.add(content);
    },

    'memory/delete': async ({ sessionId, scope, note }) =>
      (await notebookFor(scope, sessionId, engine)).remove(note),

    async 'memory/configure'({ sessionId, setting, value }) {
      const { configuration, projectId } = await lookUp(sessionId, engine);
      // Where a layer of the project has set it, only the strongest can change it.
      const isProjects = configuration.layers.some(
        ({ file, settings }) =>
          file !== home.settingsFile && settings.memory?.[setting] !== undefined,
      );
      const file =
        projectId && isProjects ? home.projectSettingsFile(projectId) : home.settingsFile;
      await saveSetting(file, ['memory', setting], value);
    },
  });

  return {
    name: 'memory',
    commands,
    plugin: (api, workspace) => memoryPlugin(api, workspace, sessions),
  };
}

/** Reading the settings afresh also teaches the keys that must stay out of a note. */
async function lookUp(sessionId: string | undefined, { home, environment, sessions }: EngineApi) {
  if (sessionId === undefined) return { configuration: await loadConfiguration(home, environment) };
  const { workspace } = await sessions.get(sessionId);
  const { projectId } = workspace;
  const configuration = await workspace.reloadConfiguration();
  return { configuration, projectId, memory: new Memory(home, projectId) };
}

async function notebookFor(scope: Scope, sessionId: string | undefined, engine: EngineApi) {
  const { memory } = await lookUp(sessionId, engine);
  if (scope === 'user') return userNotebook(engine.home);
  if (!memory) throw CoppiceError.usage`Open a project to change that project's notes.`;
  return memory.project;
}

function memoryPlugin(api: PluginApi, workspace: Workspace, sessions: Sessions): void {
  const memory = new Memory(workspace.engine.home, workspace.projectId);
  const memories = new WeakMap<SessionHandle, SessionMemory>();
  const isOn = () => workspace.configuration.settings.memory?.enabled !== false;

  api.on('system_prompt', async ({ prompt }, { session }) => {
    if (!isOn()) return undefined;
    const { notes, problems } = await memory.read();
    const isFirst = sessions.of(session).journal.projection.epoch === undefined;
    for (const text of isFirst ? problems.slice(0, MOST_WARNINGS) : [])
      session.notify(text, 'warning');
    const index = indexOf(notes, indexAllowance(session.info().contextWindow ?? Infinity));
    return index ? { prompt: `${prompt}\n\n${index}` } : undefined;
  });
  api.on('session_start', (_event, { session }) => {
    memories.set(session, new SessionMemory(sessions.of(session), memory));
  });
  api.on('before_request', (_event, { session }) => memories.get(session)?.beforeRequest());
  api.on('agent_end', ({ cause }, { session }) =>
    memories.get(session)?.afterRun(cause === 'done'),
  );
  api.on('session_end', (_event, { session, signal }) => memories.get(session)?.close(signal));
  api.registerCommand(memoryCommand(memory, sessions));
  api.registerTool(recallTool(memory, isOn));
}

function recallTool(memory: Memory, isOn: () => boolean): Tool<{ query: string }> {
  return {
    name: 'recall',
    description: 'Search the memory notes from earlier sessions.',
    parameters: {
      type: 'object',
      properties: { query: { type: 'string', description: 'Keywords' } },
      required: ['query'],
    },
    kind: 'read',
    summary: ({ query }) => query,
    async execute({ query }) {
      if (!isOn()) throw new PhrasedError(msg`The user has turned memory off.`);
      const found = recalled((await memory.read()).notes, query);
      const texts = found.map(({ scope, name, text }) => `## ${scope}/${name}\n${text}`);
      return textResult(texts.join('\n\n') || 'No note matches. Try other words.');
    },
  };
}
