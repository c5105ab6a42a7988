import { isDeepStrictEqual } from 'node:util';
import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { markReviewed, signOff } from './baselines';
import type { ConflictForecast, reviewCommands, reviewTopics } from './contract';
import { Discussion } from './discussion';
import { existingFiles } from './existing-files';
import { Forecast, viewOf } from './forecast';
import { openInEditor } from './open-in-editor';

export const reviewHandlers: CommandHandlers<typeof reviewCommands> = {
  'conflicts/list': async ({ folder }, { repositories }) =>
    viewOf(await (await repositories.at(folder)).repository.part(Forecast).now()),

  async 'conflicts/hunks'({ folder, first, second }, { repositories }) {
    const forecast = (await repositories.at(folder)).repository.part(Forecast);
    const { clashes } = forecast.latest ?? (await forecast.now());
    return clashes.find((it) => it.first.name === first && it.second?.name === second)?.files ?? [];
  },

  'comments/begin': async ({ sessionId, removed = false, ...spot }, { sessions }) => ({
    threadId: await Discussion.of(await sessions.get(sessionId)).begin({ ...spot, removed }),
  }),

  'comments/add': async ({ sessionId, threadId, text }, { sessions, caller }) =>
    Discussion.of(await sessions.get(sessionId)).add(threadId, caller.name, text),

  'comments/delete': async ({ sessionId, threadId, commentId }, { sessions, caller }) =>
    Discussion.of(await sessions.get(sessionId)).delete(
      threadId,
      commentId,
      caller.invitation && caller.name,
    ),

  async 'comments/resolve'({ sessionId, threadId, resolved }, { sessions, caller }) {
    const discussion = Discussion.of(await sessions.get(sessionId));
    await discussion.resolve(threadId, resolved ? caller.name : undefined);
  },

  async 'comments/send'({ sessionId }, { sessions, caller }) {
    const session = await sessions.get(sessionId);
    return { outcome: await Discussion.of(session).send(session, caller.name) };
  },

  'review/mark': async ({ sessionId }, { sessions }) =>
    markReviewed((await sessions.get(sessionId)).workspace),

  'review/signOff': async ({ sessionId, signed }, { sessions, caller }) =>
    signOff((await sessions.get(sessionId)).workspace, caller.name, signed),

  'editor/open': async ({ sessionId, path, line }, { sessions }) =>
    openInEditor((await sessions.get(sessionId)).workspace, path, line),

  'editor/existing': async ({ sessionId, paths }, { sessions }) =>
    existingFiles((await sessions.get(sessionId)).workspace.cwd, paths),
};

export const reviewFeeds: TopicHandlers<typeof reviewTopics> = {
  review: async ({ sessionId }, emit, { sessions }) =>
    Discussion.of(await sessions.get(sessionId)).subscribe((state) =>
      emit({ type: 'snapshot', ...state }),
    ),

  async conflicts({ folder }, emit, { repositories }) {
    let told: ConflictForecast | undefined;
    return (await repositories.at(folder)).repository.part(Forecast).on((outlook) => {
      const view = viewOf(outlook);
      if (!isDeepStrictEqual(view, told)) emit({ type: 'snapshot', ...(told = view) });
    });
  },
};
