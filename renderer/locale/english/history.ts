import { count } from './count';

const number = (amount: number) => amount.toLocaleString('en');

export const history = {
  history: {
    keys: { find: 'Find in this conversation', search: 'Search all sessions' },
    archived: 'Archived',
    resume: 'Resume a session',
    archiveOf: (amount: number) => `${number(amount)} archived`,
    notStarted: 'This session is not saved until it has a message.',
    menu: {
      label: 'Session actions',
      find: 'Find…',
      rename: 'Rename…',
      archive: 'Archive',
      unarchive: 'Unarchive',
      export: 'Export as Markdown',
      delete: 'Delete…',
    },
    rename: {
      title: 'Rename the session',
      field: 'Title',
      hint: 'Left empty, the title is made from the first message.',
      suggest: 'Ask the model',
      suggesting: 'Asking…',
    },
    deletion: {
      title: 'Delete the session',
      question: (title: string, size: string) =>
        `“${title}” and its saved output (${size}) will be deleted for good.`,
      files: 'Your files stay as they are, and its changes to them can no longer be undone.',
      worktree: (name: string) =>
        `Its worktree ${name} stays. /worktree remove ${name} removes it.`,
      worktreeWithWork: (name: string) =>
        `Its worktree ${name} stays, with work that has not landed. ` +
        `/worktree enter ${name} goes on with it.`,
      size: (bytes: number) =>
        bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${number(Math.round(bytes / 1e6))} MB`,
      archive: 'Archive instead',
      confirm: 'Delete',
    },
    search: {
      field: 'Words to search for',
      scope: 'Which sessions',
      scopes: { all: 'All', project: 'This project', archived: 'Archived' },
      results: 'Sessions',
      searching: 'Searching…',
      found: (amount: number) => count(amount, 'session'),
      nothing: 'No session holds those words.',
      none: 'There is no session here.',
      more: 'Show more',
      rows: (amount: number) => count(amount, 'place'),
      sources: {
        user: 'You',
        assistant: 'Agent',
        thinking: 'Thinking',
        tool: 'Tool',
        output: 'Saved output',
        summary: 'Summary',
        notice: 'Notice',
      },
    },
    find: {
      place: (place: number, total: number, hasMore: boolean) =>
        `${number(place)} of ${number(total)}${hasMore ? '+' : ''}`,
      none: 'No matches',
      previous: 'Previous match',
      next: 'Next match',
      close: 'Close find',
    },
  },
};
