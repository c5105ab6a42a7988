// What the models are told.
import type { EndCause } from '../../core/hooks';
import { LEAD, type Mail, type TeamTask } from './events';
import { blockersOf } from './tasks';
import type { Team } from './team';

export const PLAN_FIRST =
  'Change nothing yet. Study the code, then end your turn with your plan, for the lead to approve.';

export const COORDINATING = `Coordinator mode is on: you lead, and others do the work. Edits, and \
commands that change anything, are refused. Read, split the work, and delegate it to a team \
(team_create) or to subagents (task). Then check what they did, and land it.`;

export const NOT_COORDINATING = 'Coordinator mode is off. You may do the work yourself again.';

export const ENDS: Record<Exclude<EndCause, 'done'>, string> = {
  aborted: 'The user stopped it. Do not set it going again unless asked to.',
  error: 'Its turn failed.',
  refusal: 'Its model declined.',
  context_limit: 'Its conversation no longer fits.',
  max_turns: 'It reached its limit of requests. A message lets it go on.',
  stopped: 'A guard stopped it.',
};

const HEADS: Record<Mail['kind'], (from: string) => string> = {
  message: (from) => `From ${from}`,
  broadcast: (from) => `From ${from}, to everyone`,
  task_ready: () => 'From the task list',
  finished: (from) => `${from} has finished, and sleeps`,
  failed: (from) => `${from} has not finished, and sleeps`,
  left: () => 'A member has left, and its open tasks are free',
  plan_request: (from) => `${from} has a plan. Answer with plan_approved or plan_rejected`,
  plan_approved: () => 'The lead approves your plan. Carry it out',
  plan_rejected: () => 'The lead rejects your plan. End your turn with a better one',
  shutdown_request: () =>
    'The lead asks you to shut down. Answer with shutdown_approved or shutdown_refused',
  shutdown_approved: (from) => `${from} has shut down`,
  shutdown_refused: (from) => `${from} refuses to shut down`,
};

export function leadBrief({ name }: Team): string {
  return `You lead the team ${name}. Add members with team_add: each has a worktree of its own, \
and sees nothing of this conversation. Lay out the work with team_task. An owner is told when its \
task can begin, which is when the tasks that it waits for are completed and their changes have \
landed. Then end your turn, and do not poll: mail wakes you. When a member has finished, look at \
its changes (team_status, team_check), and land them (team_land).`;
}

export function memberPrompt({ name: team, goal }: Team, name: string): string {
  return `You are ${name}, a member of the team ${team}. Your work comes as mail from "${LEAD}" \
and from the task list (team_status). With team_task, set a task to in_progress before you begin \
it, and to completed when it is done and checked. Others hear only what you send with team_send, \
and your last reply of each turn, which goes to the lead. Send no thanks or acknowledgements. If \
you have nothing to do, or must wait, end your turn: mail wakes you. The lead lands your changes, \
so do not merge or push.${goal && `\nThe team's goal: ${goal}`}`;
}

/** Each text is quoted, so that none can pass for the head of another's mail. */
export function mailNote(mail: Mail[], remark: string | undefined): string {
  const quoted = (text: string) => (text ? `:\n${text.replace(/^/gm, '> ')}` : '.');
  const letters = mail.map(({ kind, from, text }) => HEADS[kind](from) + quoted(text));
  const preamble = 'Team mail. Agents wrote it, not the user.';
  return [preamble, ...letters, remark].filter(Boolean).join('\n\n');
}

export function taskLine({ tasks }: Team, task: TeamTask): string {
  const { id, title, status, owner = 'no owner', unlandedSince } = task;
  const waits = status === 'completed' ? [] : blockersOf(tasks, task).map((each) => each.id);
  const facts = [
    status,
    owner,
    unlandedSince && 'not landed',
    waits.length > 0 && `waits for ${waits.join(', ')}`,
  ];
  return `Task ${id} (${facts.filter(Boolean).join('; ')}): ${title}`;
}

/** What the lead may have to act on when a member comes to rest. */
export function standingNote(team: Team, name: string): string {
  return [...team.tasks.values()]
    .filter((task) => task.owner === name && (task.status !== 'completed' || task.unlandedSince))
    .map((task) => taskLine(team, task))
    .join('\n');
}
