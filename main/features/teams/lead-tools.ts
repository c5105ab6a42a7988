// The tools with which a lead makes a team, and brings in its work.
import type { SessionHandle } from '../../core/session-handle';
import { messageOf } from '../../core/text/phrase';
import { textResult } from '../../core/text/results';
import type { Tool } from '../../core/tools';
import { canHandBack, handBack, type Landing } from '../landing';
import { LEAD } from './events';
import { addMember, deleteTeam, killMember, type Hire } from './members';
import { leadBrief } from './prompts';
import type { Teams } from './teams';
import { repositoryOf, worktreeOf } from './work';

const FOR_THE_USER = "That is a lack of set-up, not the member's fault. Tell the user.";
const SHOWN_OUTPUT = 4000;
/** A lead could otherwise outrun the limit on mail by beginning afresh. */
const MOST_TEAMS_PER_MESSAGE = 3;
export const FOUNDED_KEY = 'teams.founded';

const common = (teams: Teams) => ({
  alwaysLoad: true,
  availableTo: (session: SessionHandle) => teams.findSeat(session)?.name === LEAD,
});
const oneMember = {
  type: 'object',
  properties: { member: { type: 'string', description: "The member's name" } },
  required: ['member'],
};

export const createTool = (teams: Teams): Tool<{ name: string; goal?: string }> => ({
  name: 'team_create',
  kind: 'edit',
  alwaysLoad: true,
  availableTo: (session) => teams.mayFound(session),
  description:
    'Start a lasting team of agents that you lead, each in its own git worktree, with shared ' +
    'tasks and mail. For large work, when the user wants one. Gives you the other team tools.',
  parameters: {
    type: 'object',
    properties: {
      name: { type: 'string', description: 'A short name for the team' },
      goal: { type: 'string', description: 'What the team is to achieve. Every member is told' },
    },
    required: ['name'],
  },
  summary: ({ name }) => name,
  async execute({ name, goal = '' }, { session }) {
    const lead = teams.needs.sessions.of(session);
    if (!lead.journal.log.path) throw new Error('A team needs a lead whose session is saved.');
    const founded = Number(session.getState(FOUNDED_KEY) ?? 0);
    if (founded >= MOST_TEAMS_PER_MESSAGE) throw new Error('Ask the user before another team.');
    // Refuses outside a repository.
    await repositoryOf(teams.needs, lead);
    const { team } = await teams.storeOf(lead.workspace.projectId).create(name, goal, lead.id);
    session.setState(FOUNDED_KEY, founded + 1);
    session.pin('team', leadBrief(team));
    return textResult(leadBrief(team));
  },
});

export const addTool = (teams: Teams): Tool<Hire> => ({
  ...common(teams),
  name: 'team_add',
  kind: 'edit',
  description: "Add a member, in a worktree from your branch's latest commit. It starts at once.",
  parameters: {
    type: 'object',
    properties: {
      name: { type: 'string', description: 'A short name for the new member' },
      prompt: { type: 'string', description: 'Its first task, with all that it needs to know' },
      agent: { type: 'string', description: 'A role, as for the task tool' },
      plan: { type: 'boolean', description: 'It only reads until you approve its plan' },
    },
    required: ['name', 'prompt'],
  },
  summary: ({ name, prompt }) => `${name}: ${prompt}`,
  async execute(hire, { session }) {
    const added = await addMember(teams.needs, teams.seatOf(session), hire);
    return textResult(`${added.name} has joined, on the branch ${added.branch}.`);
  },
});

export const checkTool = (teams: Teams): Tool<{ member: string }> => ({
  ...common(teams),
  name: 'team_check',
  kind: 'exec',
  description: "Run the project's check in a member's worktree.",
  parameters: oneMember,
  subject: ({ member }) => member,
  summary: ({ member }) => member,
  async execute({ member }, { session, signal }) {
    const { session: lead, dispatcher } = teams.seatOf(session);
    const repository = await repositoryOf(teams.needs, lead);
    const { name } = await worktreeOf(repository, dispatcher.team.member(member));
    const checks = teams.needs.checksOf(repository);
    const result = await cancelling(
      signal,
      () => checks.run(name, { reuse: true }),
      () => checks.cancel(name),
    );
    if (!result) throw new Error('No check is set (worktree.check). Ask the member to run tests.');
    const { command, passed, output, problem } = result;
    const lack = problem ? ` ${String(problem)} ${FOR_THE_USER}` : '';
    const verdict = `${command} ${passed ? 'passed' : 'failed'}.${lack}`;
    return textResult(`${verdict}\n${output.slice(-SHOWN_OUTPUT)}`);
  },
});

export const landTool = (teams: Teams): Tool<{ member: string; message?: string }> => ({
  ...common(teams),
  name: 'team_land',
  description:
    "Merge a sleeping member's work into your branch through the landing queue, which checks " +
    'the result first. A conflict or a failed check is handed back to the member.',
  parameters: {
    ...oneMember,
    properties: {
      ...oneMember.properties,
      message: { type: 'string', description: 'The commit message' },
    },
  },
  subject: ({ member }) => member,
  summary: ({ member }) => member,
  async execute(args, { session, signal }) {
    const { session: lead, dispatcher } = teams.seatOf(session);
    const member = dispatcher.team.member(args.member);
    const repository = await repositoryOf(teams.needs, lead);
    const worktree = await worktreeOf(repository, member);
    if (await repository.worktrees.isBusy(worktree))
      throw new Error(`${member.name} is working. End your turn: you are told when it is done.`);
    const queue = teams.needs.queueOf(repository);
    const message = args.message?.replaceAll('\0', '').trim() || undefined;
    const [landing] = await cancelling(
      signal,
      () => queue.land([worktree.name], { message }),
      () => queue.cancel(worktree.name),
    );
    await dispatcher.settle();
    if (!landing) throw new Error('Nothing was landed.');
    if (/^(landed|empty|pushed)$/.test(landing.state)) return textResult(outcomeOf(landing));
    const handsBack = canHandBack(landing) && !member.left && !dispatcher.team.isPaused;
    const next =
      handsBack &&
      (await handBack(queue.landings, worktree, signal).then(
        () => `${member.name} is mending it. Land again when it has finished.`,
        (error: unknown) => `It could not be handed back: ${messageOf(error)}`,
      ));
    throw new Error(
      [outcomeOf(landing), next, landing.lacksSetUp && FOR_THE_USER].filter(Boolean).join('\n'),
    );
  },
});

export const removeTool = (teams: Teams): Tool<{ member?: string; whole_team?: boolean }> => ({
  ...common(teams),
  name: 'team_remove',
  kind: 'edit',
  description:
    'Stop a member and take it off the team; its work stays. Or delete the whole team and its ' +
    'worktrees, once all is completed and landed.',
  parameters: {
    type: 'object',
    properties: {
      member: { type: 'string', description: 'The member to take off the team' },
      whole_team: { type: 'boolean', description: 'Delete the team. Give this or member' },
    },
  },
  summary: ({ member }) => member || 'the whole team',
  async execute({ member, whole_team: isWhole }, { session }) {
    const { session: lead, dispatcher } = teams.seatOf(session);
    if (Boolean(member) === Boolean(isWhole)) throw new Error('Give "member" or "whole_team".');
    const repository = await repositoryOf(teams.needs, lead);
    if (member) return textResult(String(await killMember(repository, dispatcher, member, LEAD)));
    const store = teams.storeOf(lead.workspace.projectId);
    // Only the user may discard work.
    return textResult(String(await deleteTeam(repository, store, dispatcher, { force: false })));
  },
});

async function cancelling<Result>(
  signal: AbortSignal,
  work: () => Promise<Result>,
  cancel: () => Promise<void>,
): Promise<Result> {
  signal.throwIfAborted();
  const stop = () => void cancel().catch(() => undefined);
  signal.addEventListener('abort', stop);
  return work().finally(() => signal.removeEventListener('abort', stop));
}

function outcomeOf({ state, base, check, files, problem, output, pullRequest }: Landing): string {
  if (state === 'landed')
    return `Landed on ${base}, ${check ? `after ${check} passed` : 'unchecked'}.`;
  if (state === 'empty') return `${base} has all of that work already.`;
  const head =
    state === 'pushed'
      ? `${base} is protected, so it was pushed for review. ${pullRequest?.url ?? ''}`
      : `Not landed: ${state.replace('_', ' ')}.`;
  return [head, files?.join(', '), problem, output?.toString().slice(-SHOWN_OUTPUT)]
    .filter(Boolean)
    .join('\n');
}
