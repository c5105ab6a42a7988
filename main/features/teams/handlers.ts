import { Coalescer } from '../../core/timing';
import type { CommandHandlers, Request, TopicHandlers } from '../../engine/api/feature';
import type { teamCommands, teamTopics } from './contract';
import { deleteTeam, killMember, lossesOf } from './members';
import { viewOf } from './overview';

const SETTLE_MS = 30;

async function find({ folder, team }: { folder: string; team: string }, request: Request) {
  const { repository, worktrees } = await request.repositories.at(folder);
  const dispatcher = await request.teams.named(worktrees.projectId, team);
  return { repository, dispatcher, store: request.teams.storeOf(worktrees.projectId) };
}

export const teamHandlers: CommandHandlers<typeof teamCommands> = {
  'team/resume': async (params, request) => (await find(params, request)).dispatcher.resume(),

  async 'team/kill'(params, request) {
    const { repository, dispatcher } = await find(params, request);
    await killMember(repository, dispatcher, params.member, 'user');
  },

  async 'team/losses'(params, request) {
    const { repository, dispatcher } = await find(params, request);
    return lossesOf(repository, dispatcher.team);
  },

  async 'team/delete'(params, request) {
    const { repository, store, dispatcher } = await find(params, request);
    await deleteTeam(repository, store, dispatcher, { force: params.force === true });
  },
};

export const teamFeeds: TopicHandlers<typeof teamTopics> = {
  async teams({ folder }, emit, { projects, teams }) {
    const store = teams.storeOf((await projects.identify(folder)).id);
    await store.watch();
    await store.refresh();
    const show = () => {
      emit({ type: 'snapshot', teams: store.all.map(({ team }) => viewOf(team)) });
      // Whoever sees the board may land a member's work from it. A team without a lead stays still.
      for (const journal of store.all)
        teams
          .dispatcherOf(journal)
          .followLandings()
          .catch(() => undefined);
    };
    const shower = new Coalescer(SETTLE_MS, show);
    const stop = store.changed.on(() => shower.request());
    show();
    return () => {
      stop();
      shower.cancel();
    };
  },
};
