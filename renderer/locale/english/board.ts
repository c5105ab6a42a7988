import { count } from './count';

const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });

export const board = {
  board: {
    answer: 'Answer',
    more: 'More actions',
    startAnyway: 'Start without the set-up',
    notBegun: 'The agent has not got your message yet.',
    begin: 'Start now',
    title: 'Board',
    project: 'Project',
    allProjects: 'All projects',
    race: 'Race…',
    worktrees: 'Worktrees',
    columns: {
      needs_you: 'Needs you',
      working: 'Working',
      ready: 'Ready to review',
      landed: 'Landed',
    },
    nobody: {
      needs_you: 'Nothing waits for you',
      working: 'No agent is working',
      ready: 'Nothing to review',
      landed: 'Nothing has landed yet',
    },
    emptyTitle: 'No agents yet',
    emptyText: 'Start several at once. Each gets a worktree, and shows here until its work lands.',
    continueAll: 'Continue all',
    continue: 'Continue',
    landAll: 'Land all',
    review: 'Review',
    readPlan: 'Read the plan',
    moreAnswers: 'More…',
    dismiss: 'Take off the board',
    onMachine: (what: string, machine: string) => `${what} · ${machine}`,
    inFolder: (project: string) => `in ${project}`,
    setUpFailed: 'The set-up of its worktree failed',
    unchanged: 'No changes',
    files: (amount: number) => count(amount, 'file'),
    waiting: (time: string) => `waiting ${time}`,
    cost: (amount: number) => (amount > 0 && amount < 0.005 ? '<$0.01' : dollars.format(amount)),
    elapsed(seconds: number) {
      if (seconds < 60) return `${seconds} s`;
      const minutes = Math.floor(seconds / 60);
      return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
    },
    total: (all: number, working: number) => `${count(all, 'agent')} · ${working} working`,
    failedFor: (title: string, problem: string) => `${title}: ${problem}`,
  },
};
