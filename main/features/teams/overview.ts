// A team as the window, the user's command and the model's tool show it.
import { joined, msg, type Words } from '../../core/text/phrase';
import type { Sessions } from '../../engine/session/session';
import type { TeamView } from './contract';
import type { Mail } from './events';
import { taskLine } from './prompts';
import { blockersOf } from './tasks';
import type { Member, Team } from './team';

const MOST_MAIL_SHOWN = 100;
const LONGEST_SHOWN = 2000;

const HEADS: Record<Mail['kind'], (from: string) => Words> = {
  message: (from) => msg`Mail from ${from}`,
  broadcast: (from) => msg`Mail from ${from} to everyone`,
  task_ready: () => msg`From the task list`,
  finished: (from) => msg`${from} has finished`,
  failed: (from) => msg`${from} has not finished`,
  left: () => msg`A member has left`,
  plan_request: (from) => msg`${from} has a plan`,
  plan_approved: () => msg`The lead approves the plan`,
  plan_rejected: () => msg`The lead rejects the plan`,
  shutdown_request: () => msg`The lead asks for a shutdown`,
  shutdown_approved: (from) => msg`${from} has shut down`,
  shutdown_refused: (from) => msg`${from} refuses to shut down`,
};

export function viewOf(team: Team): TeamView {
  const { id, name, goal, leadId, isPaused, tasks, readUpTo } = team;
  const gone = team.members.filter(({ left }) => left).map((member) => member.name);
  return {
    id,
    name,
    goal: shortened(goal),
    leadId,
    isPaused,
    members: team.members.map(({ name, sessionId, role, left, hasPlan }) => ({
      name,
      sessionId,
      role: role ?? null,
      left: left ?? null,
      hasPlan,
    })),
    tasks: [...tasks.values()].map((task) => ({
      id: task.id,
      title: task.title,
      description: shortened(task.description),
      status: task.status,
      owner: task.owner ?? null,
      waitsFor: task.status === 'completed' ? [] : blockersOf(tasks, task).map((each) => each.id),
      isUnlanded: task.unlandedSince !== undefined,
    })),
    mailCount: team.mail.length,
    mail: team.mail.slice(-MOST_MAIL_SHOWN).map((mail) => ({
      ...mail,
      text: shortened(mail.text),
      unreadBy: mail.to.filter(
        (each) => !gone.includes(each) && (readUpTo.get(each) ?? 0) < mail.number,
      ),
    })),
  };
}

export async function describe(team: Team, sessions: Sessions): Promise<string> {
  const members = team.members.map(async (member) => {
    const unread = team.mailFor(member.name, team.readUpTo.get(member.name) ?? 0).length;
    const facts = [
      await stateOf(member, sessions),
      member.role,
      `worktree ${member.worktree.name}`,
      unread > 0 && !member.left && `${unread} unread`,
    ];
    return `Member ${member.name} (${facts.filter(Boolean).join('; ')})`;
  });
  const goal = team.goal && `: ${shortened(team.goal)}`;
  return [
    `Team ${team.name}${team.isPaused ? ' (paused)' : ''}${goal}`,
    ...(await Promise.all(members)),
    ...[...team.tasks.values()].map((task) => taskLine(team, task)),
  ].join('\n');
}

async function stateOf({ left, hasPlan, sessionId }: Member, sessions: Sessions): Promise<string> {
  if (left) return left === 'killed' ? 'taken off the team' : 'shut down';
  const status = (await sessions.get(sessionId).catch(() => undefined))?.summary.status;
  if (status === 'working' || status === 'elsewhere') return 'working';
  if (status === 'approval') return 'waits for the user';
  if (status === 'failed' || status === 'interrupted') return status;
  return hasPlan ? 'its plan waits for the lead' : 'asleep';
}

export function shortened(text: string, longest = LONGEST_SHOWN): string {
  return text.length > longest ? `${text.slice(0, longest).toWellFormed()}…` : text;
}

export const mailNotice = ({ kind, from, text }: Mail) =>
  joined([HEADS[kind](from), text ? shortened(text) : null], ': ');
