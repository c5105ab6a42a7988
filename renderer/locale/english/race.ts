import { count } from './count';

export const race = {
  race: {
    title: 'Race',
    explanation:
      'Each attempt gets the same task and a worktree of its own. The check then ranks them.',
    noCheck:
      'No check is set, so attempts are ranked only by their diff and cost. Set one under Worktrees.',
    firstMessage: 'Task',
    attempt: (number: number) => `Attempt ${number}`,
    addAttempt: 'Add an attempt',
    dropAttempt: (number: number) => `Remove attempt ${number}`,
    mode: 'Mode',
    usualMode: 'As in the settings',
    base: 'Base branch',
    start: 'Start the race',
    of: (attempts: number) => `race of ${attempts}`,
    compare: 'Compare',
    open: 'Open',
    choose: 'Land this, archive the rest',
    views: { changes: 'Changes', pages: 'Running pages' },
    archiveAll: 'Archive all',
    notStarted: 'Did not start',
    flags: { changed_nothing: 'changed nothing', touched_tests: 'touched the tests' },
    files: (amount: number) => count(amount, 'file'),
  },
};
