import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { forkPoint } from '../worktrees/progress';
import { currentCommit } from '../worktrees/work';
import { createCommit, draftCommit } from './commits';
import type { landingCommands, landingTopics } from './contract';
import { draftMessage } from './drafting';
import { followLandings } from './feed';
import { handBack, update } from './hand-back';
import { Ledger } from './history';
import { LandingQueue } from './queue';

export const landingHandlers: CommandHandlers<typeof landingCommands> = {
  'landing/land': async ({ folder, names, ...wishes }, { groves }) =>
    (await groves.at(folder)).grove.part(LandingQueue).land(names, wishes),

  'landing/revert': async ({ folder, name }, { groves }) =>
    (await groves.at(folder)).grove.part(LandingQueue).revert(name),

  'landing/cancel': async ({ folder, name }, { groves }) =>
    (await groves.at(folder)).grove.part(LandingQueue).cancel(name),

  async 'landing/handBack'({ folder, name }, { groves }) {
    const { grove, worktrees } = await groves.at(folder);
    const agent = await handBack(grove, await worktrees.store.get(name), worktrees.signal);
    return { sessionId: agent.id };
  },

  async 'landing/update'({ folder, name, withMarkers = false }, { groves }) {
    const { grove, worktrees } = await groves.at(folder);
    await grove.part(LandingQueue).recover();
    return update(grove, await worktrees.store.get(name), withMarkers);
  },

  async 'landing/refresh'({ folder }, { groves }) {
    const { grove } = await groves.at(folder);
    await grove.part(LandingQueue).recover();
    await grove.part(Ledger).refreshPullRequests();
    return grove.part(Ledger).views();
  },

  async 'landing/draft'({ folder, name }, { groves }) {
    const { worktrees } = await groves.at(folder);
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
  async landings({ folder }, emit, { groves }) {
    const located = await groves.at(folder).catch(() => undefined);
    if (located)
      return followLandings(located.grove, (landings) => emit({ type: 'snapshot', landings }));
    emit({ type: 'snapshot', landings: [] });
    return () => undefined;
  },
};
