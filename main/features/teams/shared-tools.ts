// The tools of everyone in a team.
import type { SessionHandle } from '../../core/session-handle';
import { textResult } from '../../core/text/results';
import type { Tool } from '../../core/tools';
import { LEAD, type TeamEvent } from './events';
import { send, SENDABLE, type Order } from './mail';
import { describe } from './overview';
import { taskLine } from './prompts';
import { changeTask, leave, taskIn, type TaskChange } from './tasks';
import type { Teams } from './teams';
import { bringInBase, changesOf, diffOf, repositoryOf } from './work';

type TaskArgs = Omit<TaskChange, 'blockedBy'> & { blocked_by?: number[] };

const common = (teams: Teams) => ({
  alwaysLoad: true,
  availableTo: (session: SessionHandle) => teams.findSeat(session) !== undefined,
});

export const taskTool = (teams: Teams): Tool<TaskArgs> => ({
  ...common(teams),
  name: 'team_task',
  description: "Add a task to the team's list, or change one.",
  parameters: {
    type: 'object',
    properties: {
      id: { type: 'integer', description: 'The task to change. Omit it to add one' },
      title: { type: 'string', description: 'One line. A new task needs it' },
      description: { type: 'string', description: 'All that its owner needs to know' },
      owner: { type: 'string', description: 'A member, or "" for nobody' },
      blocked_by: {
        type: 'array',
        items: { type: 'integer' },
        description: 'The ids of the tasks that must be completed first',
      },
      status: {
        type: 'string',
        enum: ['pending', 'in_progress', 'completed', 'deleted'],
        description: 'in_progress claims the task',
      },
    },
  },
  summary: ({ id, title, status, owner }) => [id, title, status, owner].filter(Boolean).join(' '),
  async execute({ blocked_by: blockedBy, ...change }, context) {
    const { name, session, dispatcher } = teams.seatOf(context.session);
    const { team } = dispatcher;
    const member = name === LEAD ? undefined : team.member(name);
    const completes = member && change.status === 'completed';
    const hasChanges =
      completes &&
      (await changesOf(await repositoryOf(teams.needs, session), member)).files.length > 0;
    context.signal.throwIfAborted();
    const events = await dispatcher.change((latest) =>
      changeTask(latest, name, { ...change, blockedBy }, hasChanges),
    );
    const [first] = events;
    if (first?.type !== 'task') return textResult(`Task ${change.id} is deleted.`);
    const claims = member && change.status === 'in_progress';
    const lines = [
      taskLine(team, first.task),
      claims && first.task.description,
      claims &&
        first.task.blockedBy.length > 0 &&
        (await bringInBase(teams.needs, session, member)),
      toldIn(events),
    ];
    return textResult(lines.filter(Boolean).join('\n'));
  },
});

export const sendTool = (teams: Teams): Tool<Order> => ({
  ...common(teams),
  name: 'team_send',
  // So that a member that is still planning can ask and answer.
  kind: 'read',
  description: 'Send mail within the team. It wakes a recipient that sleeps.',
  parameters: {
    type: 'object',
    properties: {
      to: { type: 'string', description: 'A member, "lead", or "*" for everyone' },
      text: { type: 'string', description: 'The mail, or the reason for a rejection or refusal' },
      kind: {
        type: 'string',
        enum: [...new Set([...SENDABLE.lead, ...SENDABLE.member])],
        description: 'Default: message. The others answer a plan, or ask for or answer a shutdown',
      },
    },
    required: ['to'],
  },
  summary: ({ to, kind, text }) => `${to}: ${text || kind}`,
  async execute(order, { session }) {
    const { name, dispatcher } = teams.seatOf(session);
    const leaves = order.kind === 'shutdown_approved';
    const events = await dispatcher.change((team) => [
      ...send(team, name, order),
      ...(leaves ? leave(team, name, 'shutdown') : []),
    ]);
    if (leaves) return textResult('You have left the team. End your turn.');
    return textResult(toldIn(events) || 'The same mail is waiting to be read.');
  },
});

export const statusTool = (teams: Teams): Tool<{ task?: number; member?: string }> => ({
  ...common(teams),
  name: 'team_status',
  kind: 'read',
  description: "List the team's members and tasks. Or show one task, or one member's changes.",
  parameters: {
    type: 'object',
    properties: {
      task: { type: 'integer', description: 'Show the task with this id' },
      member: { type: 'string', description: "Show this member's changes" },
    },
  },
  summary: ({ task, member }) => member || (task ? `task ${task}` : 'all'),
  async execute({ task: id, member }, context) {
    const { session, dispatcher } = teams.seatOf(context.session);
    const { team } = dispatcher;
    if (member) {
      const repository = await repositoryOf(teams.needs, session);
      return textResult(await diffOf(repository, team.member(member), context.files));
    }
    if (!id) return textResult(await describe(team, teams.needs.sessions));
    const task = taskIn(team.tasks, id);
    return textResult(`${taskLine(team, task)}\n${task.description}`.trim());
  },
});

function toldIn(events: TeamEvent[]): string {
  const names = new Set(events.flatMap((event) => (event.type === 'mail' ? event.mail.to : [])));
  return names.size > 0 ? `Mailed: ${[...names].join(', ')}.` : '';
}
