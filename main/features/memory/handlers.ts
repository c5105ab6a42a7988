import { CoppiceError } from '../../core/errors';
import type { CommandHandlers, Request, TopicHandlers } from '../../engine/api/feature';
import { loadConfiguration } from '../../platform/config/configuration';
import { saveSetting } from '../../platform/config/settings-file';
import type { memoryCommands, memoryTopics } from './contract';
import { Memory, userNotebook, type Scope } from './notebook';

export const memoryHandlers: CommandHandlers<typeof memoryCommands> = {
  async 'memory/list'({ sessionId }, request) {
    const { configuration, memory } = await lookUp(sessionId, request);
    const user = userNotebook(request.home);
    return {
      ...(await (memory ?? user).read()),
      folders: { user: user.folder, project: memory?.project.folder ?? null },
      settings: { enabled: true, tidy: true, ...configuration.settings.memory },
    };
  },

  async 'memory/save'({ sessionId, scope, text, replacing }, request) {
    const notebook = await notebookFor(scope, sessionId, request);
    const content = { text, isLearned: false };
    return replacing ? notebook.replace(replacing, content) : notebook.add(content);
  },

  'memory/delete': async ({ sessionId, scope, note }, request) =>
    (await notebookFor(scope, sessionId, request)).remove(note),

  async 'memory/configure'({ sessionId, setting, value }, request) {
    const { home } = request;
    const { configuration, projectId } = await lookUp(sessionId, request);
    // Where a layer of the project has set it, only the strongest can change it.
    const isProjects = configuration.layers.some(
      ({ file, settings }) =>
        file !== home.settingsFile && settings.memory?.[setting] !== undefined,
    );
    const file = projectId && isProjects ? home.projectSettingsFile(projectId) : home.settingsFile;
    await saveSetting(file, ['memory', setting], value);
  },
};

export const memoryFeeds: TopicHandlers<typeof memoryTopics> = {};

/** Reading the settings afresh also teaches the keys that must stay out of a note. */
async function lookUp(sessionId: string | undefined, { home, environment, sessions }: Request) {
  if (sessionId === undefined) return { configuration: await loadConfiguration(home, environment) };
  const { workspace } = await sessions.get(sessionId);
  const { projectId } = workspace;
  const configuration = await workspace.reloadConfiguration();
  return { configuration, projectId, memory: new Memory(home, projectId) };
}

async function notebookFor(scope: Scope, sessionId: string | undefined, request: Request) {
  const { memory } = await lookUp(sessionId, request);
  if (scope === 'user') return userNotebook(request.home);
  if (!memory) throw new CoppiceError('usage', "Open a project to change that project's notes.");
  return memory.project;
}
