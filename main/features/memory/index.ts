import { CoppiceError } from '../../core/errors';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { loadConfiguration } from '../../platform/config/configuration';
import { saveSetting } from '../../platform/config/settings-file';
import { memoryCommands } from './contract';
import { Memory, userNotebook, type Scope } from './notebook';
import { memoryPlugin } from './plugin';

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
