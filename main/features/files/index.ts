import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import type { Guests } from '../sharing';
import { fileCommands, fileTopics } from './contract';
import { tellOfEdits } from './notes';
import { existingFiles } from './paths';

export function createFiles({ sessions }: EngineApi, guests: Guests): Feature {
  // Most runs never open a file.
  const open = async (sessionId: string) =>
    Promise.all([import('./operations'), sessions.getInFolder(sessionId)]);

  const commands = commandRoutes(fileCommands, {
    'files/read': ({ sessionId, path, encoding }) =>
      open(sessionId).then(([files, { workspace }]) => files.read(workspace, path, encoding)),
    'files/save': ({ sessionId, ...order }) =>
      open(sessionId).then(([files, session]) => files.save(session, order)),
    'files/create': ({ sessionId, path, kind }) =>
      open(sessionId).then(([files, session]) => files.create(session, path, kind)),
    'files/rename': ({ sessionId, path, to }) =>
      open(sessionId).then(([files, session]) => files.rename(session, path, to)),
    'files/delete': ({ sessionId, path }) =>
      open(sessionId).then(([files, session]) => files.moveToTrash(session, path)),
    'files/deleted': ({ sessionId }) =>
      open(sessionId).then(([files, { workspace }]) => files.listTrash(workspace)),
    'files/restore': ({ sessionId, id }) =>
      open(sessionId).then(([files, session]) => files.restore(session, id)),
    'files/find': ({ sessionId, words }) =>
      open(sessionId).then(([files, { workspace }]) => files.find(workspace, words)),
    // Any reply asks this.
    'files/existing': async ({ sessionId, paths }) =>
      existingFiles((await sessions.get(sessionId)).workspace.cwd, paths),
  });

  const topics = topicRoutes(fileTopics, {
    'files/folder': ({ sessionId, path }, emit) =>
      open(sessionId).then(([files, { workspace }]) => files.followFolder(workspace, path, emit)),
    'files/marks': ({ sessionId }, emit) =>
      open(sessionId).then(([files, { workspace }]) => files.followMarks(workspace, emit)),
    'files/stamp': ({ sessionId, path }, emit) =>
      open(sessionId).then(([files, { workspace }]) => files.followStamp(workspace, path, emit)),
    async 'files/search'({ sessionId, ...query }, emit, caller) {
      const [files, session] = await open(sessionId);
      const shared = await guests.filesFor(caller, sessionId);
      return files.search(session, query, shared, emit);
    },
  });

  return {
    name: 'files',
    commands,
    topics,
    part: (session) => ({ beforeDelivery: () => tellOfEdits(session) }),
  };
}
