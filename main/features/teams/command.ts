import type { Command, CommandResult, Completion } from '../../core/commands';
import type { SessionHandle } from '../../core/session-handle';
import { CoppiceError, msg, type Words } from '../../core/text/phrase';
import { saying } from '../../engine/api/feature';
import type { Workspace } from '../../engine/workspace/workspace';
import { MEMBERS_DO_NOT_LEAD } from './coordinator';
import type { Dispatcher } from './dispatcher';
import { deleteTeam, killMember } from './members';
import { describe, mailNotice, shortened } from './overview';
import type { Team } from './team';
import { WANTED_KEY, type Teams } from './teams';
import { repositoryOf } from './work';

const LATEST_MAIL = 10;
const LONGEST_MAIL = 200;
const NO_TEAM = msg`This project has no team. /team start GOAL makes one.`;
const ACTIONS = {
  list: msg`The teams of this project`,
  start: msg`Have this agent lead a team towards a goal`,
  info: msg`Members, tasks and mail`,
  resume: msg`Go on after a pause or a restart`,
  kill: msg`Stop a member and take it off the team. Its work stays`,
  delete: msg`Remove a team and its worktrees, unless that loses work`,
};

export function teamCommand(teams: Teams, { projectId }: Workspace): Command {
  async function read() {
    const store = teams.storeOf(projectId);
    await store.refresh();
    return store;
  }

  /** Without a name: the session's own, or the project's only one. */
  async function teamNamed(name: string | undefined, { id }: SessionHandle): Promise<Dispatcher> {
    const store = await read();
    const { all } = store;
    const own = all.find(({ team }) => team.nameOf(id)) ?? (all.length === 1 ? all[0] : undefined);
    const journal = name === undefined ? own : store.get(name);
    if (journal) return teams.dispatcherOf(journal);
    const names = all.map(({ team }) => team.name).join(', ');
    throw new CoppiceError('usage', all.length > 0 ? msg`Name the team: ${names}.` : NO_TEAM);
  }

  async function list(): Promise<CommandResult> {
    const rows = (await read()).all.map(({ team }) => rowOf(team));
    if (rows.length === 0) return saying(NO_TEAM);
    return { view: { type: 'table', title: msg`Teams`, rows } };
  }

  async function info({ team }: Dispatcher): Promise<CommandResult> {
    const mail = team.mail.slice(-LATEST_MAIL).map((each) => {
      const line = `To ${each.to.join(', ')}. ${String(mailNotice(each))}`.replace(/\s+/g, ' ');
      return shortened(line, LONGEST_MAIL);
    });
    const overview = await describe(team, teams.needs.sessions);
    return saying([overview, mail.join('\n')].join('\n\n').trim());
  }

  function start(goal: string, session: SessionHandle): CommandResult {
    if (session.parent) throw new CoppiceError('usage', MEMBERS_DO_NOT_LEAD);
    if (!goal) return { action: { type: 'compose', text: '/team start ' } };
    session.setState(WANTED_KEY, true);
    return { prompt: `${goal}\n\nDo this with a team of agents that you lead.` };
  }

  return {
    name: 'team',
    description: msg`Start, list, show, resume or delete teams of agents`,
    argumentHint: '[action]',
    async complete(): Promise<Completion[]> {
      const ofTeams = (await read()).all.flatMap(({ team }) => [
        ...['info', 'resume', 'delete'].map((action) => ({ value: `${action} ${team.name}` })),
        ...team.active.map(({ name }) => ({ value: `kill ${team.name} ${name}` })),
      ]);
      const own = Object.entries(ACTIONS).map(([value, description]) => ({ value, description }));
      return [...own, ...ofTeams];
    },
    async run(argument, { session }) {
      const [verb = '', ...words] = argument.split(/\s+/);
      const action = verb.toLowerCase() || 'list';
      if (action === 'start') return start(argument.slice(verb.length).trim(), session);
      const force = action === 'delete' && words.includes('--force');
      const names = words.filter((word) => !force || word !== '--force');
      const member = action === 'kill' ? names.pop() : undefined;
      if (action === 'list' && names.length === 0) return list();
      if (action === 'kill' && !member) return { action: { type: 'compose', text: '/team kill ' } };
      if (!/^(info|resume|kill|delete)$/.test(action) || names.length > 1)
        throw CoppiceError.usage`Use /team list, /team start GOAL, /team info [TEAM], /team resume [TEAM], /team kill [TEAM] MEMBER or /team delete [TEAM] [--force].`;

      const dispatcher = await teamNamed(names[0], session);
      if (action === 'info') return info(dispatcher);
      const own = teams.needs.sessions.of(session);
      if (action === 'resume') {
        // A headless run would end, and cut the team short again, unless the lead has a turn.
        const leads = own.id === dispatcher.team.leadId;
        if (own.options.unattended && leads) return { prompt: 'Go on with the team.' };
        await dispatcher.resume();
        return saying(msg`${dispatcher.team.name} goes on.`);
      }
      const repository = await repositoryOf(teams.needs, own);
      if (member) return saying(await killMember(repository, dispatcher, member, 'user'));
      return saying(await deleteTeam(repository, await read(), dispatcher, { force }));
    },
  };
}

function rowOf({ name, active, tasks, isPaused }: Team): Words[] {
  const completed = [...tasks.values()].filter(({ status }) => status === 'completed');
  return [
    name,
    active.length === 1 ? msg`${active.length} member` : msg`${active.length} members`,
    msg`${completed.length} of ${tasks.size} tasks completed`,
    isPaused ? msg`paused` : '',
  ];
}
