import { Client } from '../../engine/api/client';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, OWNER, topicRoutes } from '../../engine/api/routes';
import { knownKeys } from '../../platform/secrets/known-keys';
import { historyCommands, historyTopics } from './contract';
import { deletionOf, prune } from './deletion';
import { find } from './find';
import { Namesakes } from './namesakes';
import { pruneAfterTurns, slashCommands } from './plugin';
import { identify, relabel, savedSession } from './saved';
import { search } from './search';
import { oneLine, suggestTitle } from './titles';

// The exporter brings a Markdown parser with it.
const exporter = () => import('./export');

export function createHistory(engine: EngineApi): Feature {
  const { projects, sessions, overview } = engine;

  const commands = commandRoutes(historyCommands, {
    'history/identify': async ({ folder, prefix }) => ({
      sessionId: await identify(engine, folder, prefix),
    }),

    async 'history/bringUp'({ sessionId }) {
      const { projectId: id, projectFolder } = (await sessions.get(sessionId)).workspace;
      if (!(await projects.list()).some((project) => project.id === id)) {
        const project = await projects.identify(projectFolder).catch(() => undefined);
        // The session of a folder that is gone can still be read.
        await projects.add({ name: '', folder: projectFolder, ...project, id });
      }
      await overview.reloadProjects();
      return { projectId: id };
    },

    async 'history/rename'({ sessionId, title }) {
      const change = { title: knownKeys.mask(oneLine(title)) || undefined };
      return (await relabel(engine, sessionId, change)).title;
    },

    'history/suggestTitle': async ({ sessionId }) => suggestTitle(await sessions.get(sessionId)),

    async 'history/archive'({ sessionId, archived }) {
      await relabel(engine, sessionId, { archived });
    },

    'history/deletion': async ({ sessionId }) =>
      deletionOf(engine, await savedSession(engine, sessionId)),

    'history/delete': ({ sessionId }) => sessions.delete(sessionId),

    'history/prune': ({ folder, dryRun = false }) => prune(engine, folder, dryRun),

    'history/export': async ({ sessionId }) =>
      (await exporter()).planExport(await savedSession(engine, sessionId)),

    'history/exportPart': async ({ sessionId, ...span }) =>
      (await exporter()).exportPart((await savedSession(engine, sessionId)).path, span),
  });

  const topics = topicRoutes(historyTopics, {
    async 'history/search'(params, emit) {
      const projectIds = params.folder
        ? [(await projects.identify(params.folder)).id]
        : await projects.ids();
      const stopper = new AbortController();
      emit({ type: 'snapshot' });
      void search(engine, { ...params, projectIds }, emit, stopper.signal);
      return () => stopper.abort();
    },

    'history/find': async ({ sessionId, text }, emit) =>
      find(await sessions.get(sessionId), text, emit),
  });

  const namesakes = new Namesakes(sessions);
  const client = new Client<typeof historyCommands>({ commands }, OWNER);
  return {
    name: 'history',
    commands,
    topics,
    part: (session) => ({
      tellApart: (title, message) => namesakes.tellApart(session, title, message),
    }),
    plugin(api, workspace) {
      for (const command of slashCommands(client)) api.registerCommand(command);
      pruneAfterTurns(api, workspace, client);
    },
  };
}

export { relabel } from './saved';
