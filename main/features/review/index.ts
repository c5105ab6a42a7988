import { isDeepStrictEqual } from 'node:util';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, guestName, topicRoutes } from '../../engine/api/routes';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { perRepository, type Repositories } from '../worktrees';
import { markReviewed, recordFileOf, signOff } from './baselines';
import { ConflictWarnings } from './conflict-warnings';
import { reviewCommands, reviewTopics, type ConflictForecast } from './contract';
import { Discussion } from './discussion';
import { openInEditor } from './editor';
import { Forecast, viewOf } from './forecast';
import { Locator } from './locator';
import { readRecord } from './record';

export { sinceBase, sinceReview } from './baselines';
export { quotedIn } from './message';

export function createReview(engine: EngineApi, repositories: Repositories): Feature {
  const { sessions } = engine;
  const forecastOf = perRepository((repository) => new Forecast(repository));
  const forecastAt = async (folder: string) =>
    forecastOf((await repositories.at(folder)).repository);
  const warningsOf = perRepository((it) => new ConflictWarnings(it, forecastOf(it)));
  const discussions = new WeakMap<Workspace, Discussion>();
  const discussionAt = async (sessionId: string) => discussionOf(await sessions.get(sessionId));

  function discussionOf(session: Session): Discussion {
    const { workspace, checkpoints } = session;
    const discussion =
      discussions.get(workspace) ??
      new Discussion(workspace, new Locator(workspace.git, checkpoints.store));
    discussions.set(workspace, discussion);
    return discussion;
  }

  const commands = commandRoutes(reviewCommands, {
    'conflicts/list': async ({ folder }) => viewOf(await (await forecastAt(folder)).now()),

    async 'conflicts/hunks'({ folder, first, second }) {
      const forecast = await forecastAt(folder);
      const { clashes } = forecast.latest ?? (await forecast.now());
      const clash = clashes.find((it) => it.first.name === first && it.second?.name === second);
      return clash?.files ?? [];
    },

    'comments/begin': async ({ sessionId, removed = false, threadId, ...spot }) => ({
      threadId: await (await discussionAt(sessionId)).begin({ ...spot, removed }, threadId),
    }),

    'comments/add': async ({ sessionId, threadId, text }, caller) =>
      (await discussionAt(sessionId)).add(threadId, caller.name, text),

    'comments/delete': async ({ sessionId, threadId, commentId }, caller) =>
      (await discussionAt(sessionId)).delete(threadId, commentId, guestName(caller)),

    async 'comments/resolve'({ sessionId, threadId, resolved }, caller) {
      const discussion = await discussionAt(sessionId);
      await discussion.resolve(threadId, resolved ? caller.name : undefined);
    },

    async 'comments/send'({ sessionId }, caller) {
      const session = await sessions.get(sessionId);
      const { outcome, text } = await discussionOf(session).send(session, caller.name);
      // It may quote files that are withheld from guests.
      return caller.role === 'owner' ? { outcome, text } : { outcome };
    },

    'review/mark': async ({ sessionId }) =>
      markReviewed((await sessions.getInFolder(sessionId)).workspace),

    'review/signOff': async ({ sessionId, signed }, caller) =>
      signOff((await sessions.getInFolder(sessionId)).workspace, caller.name, signed),

    'editor/open': async ({ sessionId, path, line }) =>
      openInEditor((await sessions.getInFolder(sessionId)).workspace, path, line),
  });

  const topics = topicRoutes(reviewTopics, {
    review: async ({ sessionId }, emit) =>
      (await discussionAt(sessionId)).subscribe((state) => emit({ type: 'snapshot', ...state })),

    async conflicts({ folder }, emit) {
      let told: ConflictForecast | undefined;
      return (await forecastAt(folder)).on((outlook) => {
        const view = viewOf(outlook);
        if (!isDeepStrictEqual(view, told)) emit({ type: 'snapshot', ...(told = view) });
      });
    },
  });

  return {
    name: 'review',
    commands,
    topics,
    part(session) {
      const { workspace, origin } = session;
      const isSubagent = origin !== undefined && origin.profile.kind !== 'member';
      const leave = isSubagent ? undefined : discussionOf(session).listenTo(session);
      return {
        sharedPlaces: async () => (await readRecord(await recordFileOf(workspace))).opened ?? [],
        stop: ({ isClosing }) => Promise.resolve(isClosing ? leave?.() : undefined),
      };
    },
    async beforeRun(workspace, signal) {
      if (workspace.worktreeName === undefined) return;
      await warningsOf((await repositories.of(workspace)).repository).beforeRun(signal);
    },
  };
}
