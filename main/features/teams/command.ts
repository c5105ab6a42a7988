import type { Command, CommandResult, Completion } from '../../core/commands';
import { CoppiceError } from '../../core/errors';
import type { SessionHandle } from '../../core/session-handle';
import { saying } from '../../engine/api/slash-commands';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Dispatcher } from './dispatcher';
import { deleteTeam, killMember } from './members';
import { messages } from './messages';
import { describe } from './overview';
import { WANTED_KEY, type Teams } from './teams';
import { repositoryOf } from './work';

const LATEST_MAIL = 10;
const LONGEST_MAIL = 200;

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
    const names = all.map(({ team }) => team.name);
    throw new CoppiceError('usage', all.length > 0 ? messages.team.which(names) : messages.team.none);
  }

  async function list(): Promise<CommandResult> {
    const rows = (await read()).all.map(({ team }) => [team.name, ...messages.team.counts(team)]);
    if (rows.length === 0) return saying(messages.team.none);
    return { view: { type: 'table', title: messages.team.title, rows } };
  }

  async function info({ team }: Dispatcher): Promise<CommandResult> {
    const mail = team.mail.slice(-LATEST_MAIL).map((each) => {
      const line = `To ${each.to.join(', ')}. ${String(messages.mail(each))}`.replace(/\s+/g, ' ');
      return line.length > LONGEST_MAIL ? `${line.slice(0, LONGEST_MAIL).toWellFormed()}…` : line;
    });
    const overview = await describe(team, teams.needs.sessions);
    const text = [overview, mail.join('\n')].join('\n\n').trim();
    return saying(text);
  }

  function start(goal: string, session: SessionHandle): CommandResult {
    if (session.parent) throw new CoppiceError('usage', messages.team.membersDoNotLead);
    if (!goal) return { action: { type: 'compose', text: '/team start ' } };
    session.setState(WANTED_KEY, true);
    return { prompt: messages.team.start(goal) };
  }

  return {
    name: 'team',
    description: messages.team.description,
    argumentHint: '[action]',
    async complete(): Promise<Completion[]> {
      const { actions } = messages.team;
      const ofTeams = (await read()).all.flatMap(({ team }) => [
        ...['info', 'resume', 'delete'].map((action) => ({ value: `${action} ${team.name}` })),
        ...team.active.map(({ name }) => ({ value: `kill ${team.name} ${name}` })),
      ]);
      const own = Object.entries(actions).map(([value, description]) => ({ value, description }));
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
        throw new CoppiceError('usage', messages.team.usage);

      const dispatcher = await teamNamed(names[0], session);
      const { name } = dispatcher.team;
      if (action === 'info') return info(dispatcher);
      const own = teams.needs.sessions.of(session);
      if (action === 'resume') {
        // A headless run would end, and cut the team short again, unless the lead has a turn.
        const leads = own.id === dispatcher.team.leadId;
        if (own.options.unattended && leads) return { prompt: messages.team.goOn };
        await dispatcher.resume();
        return saying(messages.team.resumed(name));
      }
      const repository = await repositoryOf(teams.needs, own);
      if (member)
        return saying(
          messages.team.killed(await killMember(repository, dispatcher, member, 'user')),
        );
      await deleteTeam(repository, await read(), dispatcher, { force });
      return saying(messages.team.deleted(name));
    },
  };
}
