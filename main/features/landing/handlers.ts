import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { forkPoint } from '../worktrees/progress';
import { currentCommit } from '../worktrees/work';
import { createCommit, draftCommit } from './commits';
import type { landingCommands, landingTopics } from './contract';
import { draftMessage } from './drafting';
import { followLandings } from './feed';
import { handBack, update } from './hand-back';
import { LandingHistory } from './history';
import { LandingQueue } from './queue';

export const landingHandlers: CommandHandlers<typeof landingCommands> = {
  'landing/land': async ({ folder, names, ...wishes }, { repositories }) =>
    (await repositories.at(folder)).repository.part(LandingQueue).land(names, wishes),

  'landing/revert': async ({ folder, name }, { repositories }) =>
    (await repositories.at(folder)).repository.part(LandingQueue).revert(name),

  'landing/cancel': async ({ folder, name }, { repositories }) =>
    (await repositories.at(folder)).repository.part(LandingQueue).cancel(name),

  async 'landing/handBack'({ folder, name }, { repositories }) {
    const { repository, worktrees } = await repositories.at(folder);
    const agent = await handBack(repository, await worktrees.store.get(name), worktrees.signal);
    return { sessionId: agent.id };
  },

  async 'landing/update'({ folder, name, withMarkers = false }, { repositories }) {
    const { repository, worktrees } = await repositories.at(folder);
    await repository.part(LandingQueue).recover();
    return update(repository, await worktrees.store.get(name), withMarkers);
  },

  async 'landing/refresh'({ folder }, { repositories }) {
    const { repository } = await repositories.at(folder);
    await repository.part(LandingQueue).recover();
    await repository.part(LandingHistory).refreshPullRequests();
    return repository.part(LandingHistory).views();
  },

  async 'landing/draft'({ folder, name }, { repositories }) {
    const { worktrees } = await repositories.at(folder);
    const worktree = await worktrees.store.get(name);
    const git = worktrees.store.git.at(worktree.path);
    const to = await currentCommit(git, worktree.prepared);
    const change = { git, from: await forkPoint(git, worktree, to), to };
    return draftMessage(change, await worktrees.agentOf(worktree), worktrees.signal);
  },

  'commit/draft': ({ target }, request) => draftCommit(target, request),

  'commit/create': ({ target, message }, request) => createCommit(target, message, request),
};

export const landingFeeds: TopicHandlers<typeof landingTopics> = {
  async landings({ folder }, emit, { repositories }) {
    const located = await repositories.at(folder).catch(() => undefined);
    if (located)
      return followLandings(located.repository, (landings) => emit({ type: 'snapshot', landings }));
    emit({ type: 'snapshot', landings: [] });
    return () => undefined;
  },
};
