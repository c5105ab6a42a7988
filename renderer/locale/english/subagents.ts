import { count } from './count';

export const subagents = {
  subagents: {
    title: 'Subagent',
    running: 'Subagents at work',
    name: (agent: string, number: number | null) =>
      number === null ? agent : `Task ${number} · ${agent}`,
    statuses: {
      waiting: 'Waiting for its turn',
      running: 'Working',
      done: 'Done',
      failed: 'Failed',
      stopped: 'Stopped',
      interrupted: 'Interrupted',
    },
    inBackground: 'In the background',
    needsYou: 'Needs you',
    steps: (steps: number) => count(steps, 'step'),
    latestSteps: 'Latest steps',
    open: 'Open its transcript',
    report: 'Report',
    toBackground: 'Run in the background',
    stop: 'Stop the task',
    review: 'Review',
    kept: (branch: string) => `Its work is in a worktree, on ${branch}.`,
    message: 'Message to the task',
    tell: 'Tell it something…',
    resume: 'Send a message to make it go on…',
    send: 'Send',
  },
};
