import { count } from './count';

export const changes = {
  changes: {
    files: (amount: number) => count(amount, 'file'),
    layout: 'Layout of the diff',
    unified: 'Unified',
    split: 'Split',
    foldAll: 'Fold or unfold all files',
    none: 'No changes',
    scope: 'Which changes',
    since: (base: string) => `Since ${base}`,
    scopes: {
      review: 'Since last review',
      turn: 'Last turn',
      session: 'This session',
      uncommitted: 'Uncommitted',
    },
    noneText: {
      base: 'What this branch would add to its base shows here as it happens.',
      review: 'Nothing has changed since your last review.',
      turn: 'What the latest turn changes shows here as it happens.',
      session: 'What this agent changes shows here as it happens.',
      uncommitted: 'What differs from the last commit shows here as it happens.',
    },
    viewed: 'Viewed',
    revertFile: (path: string) => `Revert ${path}`,
    revertHunk: 'Revert hunk',
    deleting: {
      title: 'Delete this file?',
      added: (path: string) => `${path} is new, so reverting it deletes it.`,
      renamed: (path: string, from: string) =>
        `Reverting deletes ${path}, with its edits, and brings back ${from}.`,
      remedy: '/redo brings it back.',
      confirm: 'Delete file',
    },
    outside: (amount: number, paths: string[]) =>
      `${count(amount, 'file')} changed outside this folder: ${paths.join(', ')}` +
      (amount > paths.length ? ', …' : ''),
    undoTurn: 'Undo the last turn',
    failed: 'The changes cannot be read',
    notLive: 'The folder is not watched, so this updates only when an agent acts.',
    omitted: (amount: number) => `${count(amount, 'more file')} not shown.`,
    unchanged: (amount: number) => count(amount, 'unchanged line'),
    noNewline: 'No newline at the end of the file',
    cut: (amount: number) => `… ${count(amount, 'more character')}`,
    sameLines: 'No lines changed.',
    renamedFrom: (path: string) => `from ${path}`,
    statuses: { added: 'new', untracked: 'new', deleted: 'deleted', renamed: 'renamed' },
    opaque: {
      binary: 'A binary file.',
      huge: 'Over 2 MB, too large to show.',
      ignored: 'git ignores this file. The preview of an undo shows its lines.',
      repository: 'A repository of its own.',
      withheld: 'Withheld from guests: a read rule covers this file.',
      unreadable: 'The file cannot be read.',
      folder: 'A folder.',
      permissions: 'Only its permissions changed.',
    },
  },
};
