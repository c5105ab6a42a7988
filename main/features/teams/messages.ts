// What the user is told.
import { joined, msg, type Words } from '../../core/text/phrase';
import type { Mail, TeamTask } from './events';
import type { Team } from './team';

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

const isCompleted = ({ status }: TeamTask) => status === 'completed';

export function shortened(text: string): string {
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
}

export const messages = {
  mail: ({ kind, from, text }: Mail) =>
    joined([HEADS[kind](from), text ? shortened(text) : null], ': '),
  paused: ({ name, mailSinceUser }: Team) =>
    msg`The team ${name} has written ${mailSinceUser} messages without a word from you, and is paused. Write to it, or use /team resume. No mail is lost.`,
  holdsWork: (member: string, what: Words) => msg`${member} has work that has not landed: ${what}`,
  openTasks: (titles: Words) => msg`Tasks are not completed: ${titles}`,
  wouldLose: (team: string, losses: Words[]) =>
    joined(
      [
        msg`Deleting ${team} would lose work, so nothing was deleted.`,
        ...losses.map((loss) => msg`  ${loss}`),
        msg`Finish and land it, or discard it with /team delete ${team} --force.`,
      ],
      '\n',
    ),
  team: {
    description: msg`Start, list, show, resume or delete teams of agents`,
    usage: msg`Use /team list, /team start GOAL, /team info [TEAM], /team resume [TEAM], /team kill [TEAM] MEMBER or /team delete [TEAM] [--force].`,
    actions: {
      list: msg`The teams of this project`,
      start: msg`Have this agent lead a team towards a goal`,
      info: msg`Members, tasks and mail`,
      resume: msg`Go on after a pause or a restart`,
      kill: msg`Stop a member and take it off the team. Its work stays`,
      delete: msg`Remove a team and its worktrees, unless that loses work`,
    },
    title: msg`Teams`,
    none: msg`This project has no team. /team start GOAL makes one.`,
    which: (names: string[]) => msg`Name the team: ${names.join(', ')}.`,
    start: (goal: string) => `Do this with a team of agents that you lead: ${goal}`,
    goOn: 'Go on with the team.',
    membersDoNotLead: msg`A member of a team cannot lead one.`,
    counts: ({ active, tasks, isPaused }: Team) => [
      active.length === 1 ? msg`${active.length} member` : msg`${active.length} members`,
      msg`${[...tasks.values()].filter(isCompleted).length} of ${tasks.size} tasks completed`,
      isPaused ? msg`paused` : '',
    ],
    resumed: (team: string) => msg`${team} goes on.`,
    killed: (member: string) => msg`${member} is off the team. Its worktree and conversation stay.`,
    deleted: (team: string) => msg`${team} is deleted. Its members' conversations stay.`,
  },
  coordinator: {
    description: msg`Leave this agent only delegation, reading, checks and landing`,
    usage: msg`Use /coordinator, /coordinator on or /coordinator off.`,
    on: msg`Coordinator mode is on. This agent delegates, reads, checks and lands, and edits nothing.`,
    off: msg`Coordinator mode is off.`,
  },
};
