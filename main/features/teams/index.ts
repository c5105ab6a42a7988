import { Coalescer } from '../../core/timing';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { teamCommands, teamTopics } from './contract';
import { isCoordinator } from './coordinator';
import { Mailbox } from './mailbox';
import { deleteTeam, killMember, lossesOf } from './members';
import { viewOf } from './overview';
import { teamsPlugin } from './plugin';
import { Teams } from './teams';
import type { TeamNeeds } from './work';

const SETTLE_MS = 30;

export function createTeams(engine: EngineApi, needs: Omit<TeamNeeds, 'sessions'>): Feature {
  const { home, projects, sessions } = engine;
  const teams = new Teams(home, { ...needs, sessions });

  async function find({ folder, team }: { folder: string; team: string }) {
    const { repository, worktrees } = await needs.repositories.at(folder);
    const store = teams.storeOf(worktrees.projectId);
    await store.refresh();
    return { repository, store, dispatcher: teams.dispatcherOf(store.get(team)) };
  }

  const commands = commandRoutes(teamCommands, {
    'team/resume': async (params) => (await find(params)).dispatcher.resume(),

    async 'team/kill'(params) {
      const { repository, dispatcher } = await find(params);
      await killMember(repository, dispatcher, params.member, 'user');
    },

    async 'team/losses'(params) {
      const { repository, dispatcher } = await find(params);
      return lossesOf(repository, dispatcher.team);
    },

    async 'team/delete'(params) {
      const { repository, store, dispatcher } = await find(params);
      await deleteTeam(repository, store, dispatcher, { force: params.force === true });
    },
  });

  const topics = topicRoutes(teamTopics, {
    async teams({ folder }, emit) {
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
  });

  return {
    name: 'teams',
    commands,
    topics,
    plugin: (api, workspace) => teamsPlugin(api, workspace, teams),
    part(session) {
      // A subagent is in no team.
      if (session.origin && session.origin.profile.kind !== 'member') return undefined;
      const state = () => ({ isCoordinator: isCoordinator(session) });
      return { state, news: new Mailbox(session, teams) };
    },
    stop: () => teams.close(),
  };
}
