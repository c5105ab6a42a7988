// What the user is told.
import type { Mail, TeamTask } from './events';
import type { Team } from './team';

const LONGEST_SHOWN = 2000;

const HEADS: Record<Mail['kind'], (from: string) => string> = {
  message: (from) => `Mail from ${from}`,
  broadcast: (from) => `Mail from ${from} to everyone`,
  task_ready: () => 'From the task list',
  finished: (from) => `${from} has finished`,
  failed: (from) => `${from} has not finished`,
  left: () => 'A member has left',
  plan_request: (from) => `${from} has a plan`,
  plan_approved: () => 'The lead approves the plan',
  plan_rejected: () => 'The lead rejects the plan',
  shutdown_request: () => 'The lead asks for a shutdown',
  shutdown_approved: (from) => `${from} has shut down`,
  shutdown_refused: (from) => `${from} refuses to shut down`,
};

const isCompleted = ({ status }: TeamTask) => status === 'completed';

export function shortened(text: string): string {
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
}

export const strings = {
  mail: ({ kind, from, text }: Mail) => HEADS[kind](from) + (text && `: ${shortened(text)}`),
  paused: ({ name, mailSinceUser }: Team) =>
    `The team ${name} has written ${mailSinceUser} messages without a word from you, and is ` +
    'paused. Write to it, or use /team resume. No mail is lost.',
  stuck: (team: string, reason: string) => `The team ${team} cannot go on. ${reason}`,
  noLead: (team: string) => `The session that led ${team} has been deleted.`,
  isWorking: (member: string) => `${member} is working.`,
  holdsWork: (member: string, what: string) => `${member} has work that has not landed: ${what}`,
  openTasks: (titles: string) => `Tasks are not completed: ${titles}`,
  wouldLose: (team: string, losses: string[]) =>
    [
      `Deleting ${team} would lose work, so nothing was deleted.`,
      ...losses.map((loss) => `  ${loss}`),
      `Finish and land it, or discard it with /team delete ${team} --force.`,
    ].join('\n'),
  team: {
    description: 'Start, list, show, resume or delete teams of agents',
    usage:
      'Use /team list, /team start GOAL, /team info [TEAM], /team resume [TEAM], ' +
      '/team kill [TEAM] MEMBER or /team delete [TEAM] [--force].',
    actions: {
      list: 'The teams of this project',
      start: 'Have this agent lead a team towards a goal',
      info: 'Members, tasks and mail',
      resume: 'Go on after a pause or a restart',
      kill: 'Stop a member and take it off the team. Its work stays',
      delete: 'Remove a team and its worktrees, unless that loses work',
    },
    title: 'Teams',
    none: 'This project has no team. /team start GOAL makes one.',
    which: (names: string[]) => `Name the team: ${names.join(', ')}.`,
    start: (goal: string) => `Do this with a team of agents that you lead: ${goal}`,
    goOn: 'Go on with the team.',
    membersDoNotLead: 'A member of a team cannot lead one.',
    counts: ({ active, tasks, isPaused }: Team) => [
      `${active.length} ${active.length === 1 ? 'member' : 'members'}`,
      `${[...tasks.values()].filter(isCompleted).length} of ${tasks.size} tasks completed`,
      isPaused ? 'paused' : '',
    ],
    resumed: (team: string) => `${team} goes on.`,
    killed: (member: string) => `${member} is off the team. Its worktree and conversation stay.`,
    deleted: (team: string) => `${team} is deleted. Its members' conversations stay.`,
  },
  coordinator: {
    description: 'Leave this agent only delegation, reading, checks and landing',
    usage: 'Use /coordinator, /coordinator on or /coordinator off.',
    on: 'Coordinator mode is on. This agent delegates, reads, checks and lands, and edits nothing.',
    off: 'Coordinator mode is off.',
  },
};
