import { race } from './race';

export const worktrees = {
  ...race,
  worktrees: {
    title: 'Worktrees',
    none: 'This project has no worktree. "New agent" makes one.',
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
    holdsWork: (name: string) => `${name} holds work that has not landed:`,
    staysRestorable: 'A removed worktree can be restored for 14 days.',
    hasChanged: 'It has changed since you were asked, so nothing was removed. Look again.',
    files: 'Files',
    noWork: 'No work of its own.',
    removed: 'Removed',
    keptFor: (days: number) => (days === 1 ? 'Kept for 1 more day' : `Kept for ${days} more days`),
    restoredAs: (name: string, now: string) =>
      `The name ${name} is taken, so it is back as ${now}.`,
    empty: 'Empty…',
    emptyQuestion: (names: string[]) =>
      `Delete ${names.join(', ')} for good? That cannot be undone.`,
    deleteForGood: 'Delete for good',
    gone: (days: number) =>
      `This conversation's worktree has been removed. It can be restored for ${days === 1 ? '1 more day' : `${days} more days`}.`,
    goneForGood: "This conversation's worktree has been removed, and is no longer kept.",
    renamed: (name: string) => `This conversation's worktree has been restored as ${name}.`,
    goOnThere: 'Go on there',
    goOnInProject: "Go on in the project's folder",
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
      setup: 'If empty, the lockfiles say what to install',
      run: 'Gets its port in COPPICE_PORT',
      check: 'Must pass before anything lands',
    },
    skipInstalls: 'Go on without installing',
    lacksPackages:
      "Some of this worktree's packages are not installed. Its agent can work all the same.",
    useSuggested: (command: string) => `Use ${command}`,
    saved: 'Saved to your own settings for this project.',
    startServer: 'Start the dev server',
    stopServer: 'Stop the dev server',
  },
};
