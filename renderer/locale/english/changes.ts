import { count } from './count';

export const changes = {
  changes: {
    files: (amount: number) => count(amount, 'file'),
    layout: 'Layout of the diff',
    unified: 'Unified',
    split: 'Split',
    foldAll: 'Fold or unfold all files',
    none: 'No changes',
    noneText: 'What differs from the last commit shows here as it happens.',
    noRepository: 'Not a git repository',
    noRepositoryText: 'Run "git init" in the terminal to see changes here.',
    failed: 'The changes cannot be read',
    notLive: 'The folder cannot be watched, so this updates only when an agent acts.',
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
      repository: 'A repository of its own.',
      unreadable: 'The file cannot be read.',
    },
  },
};
