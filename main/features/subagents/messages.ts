import type { EndedSubagent } from '../../engine/log/entries';
import type { SubagentView } from '../../engine/session/transcript';
import { headline } from './prompts';

const ENDINGS = { done: 'is done.', failed: 'failed.', stopped: 'was stopped.' };

export const strings = {
  description: 'List, inspect, message or stop subagents',
  usage:
    'Use /task, /task roles, /task info N, /task message N TEXT, /task background N or /task stop N.',
  title: 'Tasks',
  roles: 'Roles',
  none: 'This session has no task. Ask the agent to delegate, or see /task roles.',
  inBackground: (status: string) => `${status}, in the background`,
  reported: (view: SubagentView) => `${headline(view)} The agent has its report.`,
  ended: ({ agent, status, problem, report }: EndedSubagent) =>
    [agent, ENDINGS[status], problem, report && `Its report:\n${report}`].filter(Boolean).join(' '),
  notWoken: (number: number, count: number) =>
    `Task ${number} has ended. Tasks have woken the agent ${count} times in a row, so its ` +
    'report waits for your next message.',
  sent: (number: number) => `Task ${number} gets the message with its next request.`,
  resumed: (number: number) => `Task ${number} goes on.`,
  leftOut: (path: string, reason: string) => `The role ${path} is left out: ${reason}.`,
  otherProvider: (role: string, model: string) =>
    `The role ${role} asks for ${model}, of another provider. The project is not trusted, so ` +
    "the task keeps this session's model.",
  noTools: (role: string, tools: string[]) =>
    `None of the tools of the role ${role} is there: ${tools.join(', ')}.`,
  actions: {
    info: 'Show how far it is, or its report',
    message: 'Tell it something, or make it go on',
    background: 'Let the agent go on without waiting for it',
    stop: 'Stop it',
  },
  listRoles: 'List the roles that a task can have',
};
