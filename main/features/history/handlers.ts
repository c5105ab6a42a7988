import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { historyCommands, historyTopics } from './contract';
import { deletionOf, prune } from './deletion';
import { find } from './find';
import { identify, relabel, savedSession } from './saved';
import { search } from './search';
import { oneLine, suggestTitle } from './titles';

// It brings a Markdown parser with it.
const exporter = () => import('./export');

export const historyHandlers: CommandHandlers<typeof historyCommands> = {
  'history/identify': async ({ folder, prefix }, request) => ({
    sessionId: await identify(request, folder, prefix),
  }),

  async 'history/bringUp'({ sessionId }, { sessions, projects, overview }) {
    const { projectId: id, projectFolder } = (await sessions.get(sessionId)).workspace;
    if (!(await projects.list()).some((project) => project.id === id)) {
      const project = await projects.identify(projectFolder).catch(() => undefined);
      // The session of a folder that is gone can still be read.
      await projects.add({ name: '', folder: projectFolder, ...project, id });
    }
    await overview.reloadProjects();
    return { projectId: id };
  },

  async 'history/rename'({ sessionId, title }, request) {
    const change = { title: knownKeys.mask(oneLine(title)) || undefined };
    return (await relabel(request, sessionId, change)).title;
  },

  'history/suggestTitle': async ({ sessionId }, { sessions }) =>
    suggestTitle(await sessions.get(sessionId)),

  async 'history/archive'({ sessionId, archived }, request) {
    await relabel(request, sessionId, { archived });
  },

  'history/deletion': async ({ sessionId }, request) =>
    deletionOf(request, await savedSession(request, sessionId)),

  'history/delete': ({ sessionId }, { sessions }) => sessions.delete(sessionId),

  'history/prune': ({ folder, dryRun = false }, request) => prune(request, folder, dryRun),

  'history/export': async ({ sessionId }, request) =>
    (await exporter()).planExport(await savedSession(request, sessionId)),

  'history/exportPart': async ({ sessionId, ...span }, request) =>
    (await exporter()).exportPart((await savedSession(request, sessionId)).path, span),
};

export const historyFeeds: TopicHandlers<typeof historyTopics> = {
  async 'history/search'(params, emit, request) {
    const { projects } = request;
    const projectIds = params.folder
      ? [(await projects.identify(params.folder)).id]
      : await projects.ids();
    const stopper = new AbortController();
    emit({ type: 'snapshot' });
    void search(request, { ...params, projectIds }, emit, stopper.signal);
    return () => stopper.abort();
  },

  'history/find': async ({ sessionId, text }, emit, { sessions }) =>
    find(await sessions.get(sessionId), text, emit),
};
