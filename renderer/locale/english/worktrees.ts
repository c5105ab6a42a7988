import { race } from './race';

export const worktrees = {
  ...race,
  worktrees: {
    title: 'Worktrees',
    none: 'This project has no worktree yet. "New agent" makes one.',
    states: {
      preparing: 'Setting up',
      ready: 'Ready',
      failed: 'Set-up failed',
      archived: 'Archived',
      missing: 'Folder deleted',
    },
    preparing: 'Setting up the worktree…',
    failed:
      'The worktree could not be set up. Correct the command and try again, or let the agent look.',
    archived: 'This worktree is archived.',
    missing: "This worktree's folder has been deleted. Its branch can be checked out again.",
    restore: 'Restore',
    archive: 'Archive',
    remove: 'Remove',
    discard: 'Discard this work and remove',
    wouldLose: (name: string) => `Removing ${name} would lose:`,
    andMore: (amount: number) => `and ${amount} more`,
    holdings: {
      edit: 'edited',
      untracked: 'untracked',
      ignored: 'ignored',
      commit: 'unlanded commit',
      submodule: 'in a submodule',
      unknown: 'cannot be read',
    },
    size: (megabytes: number) => `${megabytes.toLocaleString('en')} MB`,
    scripts: 'Commands',
    scriptNames: { setup: 'Set-up', run: 'Dev server', check: 'Check' },
    scriptHints: {
      setup: 'Runs once in each new worktree',
      run: 'Gets its port in COPPICE_PORT',
      check: 'Must pass before anything lands',
    },
    useSuggested: (command: string) => `Use ${command}`,
    saved: 'Saved to your own settings for this project.',
    startServer: 'Start the dev server',
    stopServer: 'Stop the dev server',
  },
};
