import { count } from './count';

export const undo = {
  restore: {
    verbs: { undo: 'Undo', redo: 'Redo', rewind: 'Rewind' },
    rewindHere: 'Rewind here',
    fork: 'Fork',
    rewindLast: 'Rewind to the last message sent',
    forkAll: 'Fork this conversation',
    stopFirst: 'Stop the agent first',
    part: 'What goes back',
    parts: {
      both: 'Files and conversation',
      files: 'Files only',
      conversation: 'Conversation only',
    },
    conversation: (dropped: number, regained: number) =>
      [
        dropped > 0 && `The conversation loses ${count(dropped, 'message')}.`,
        regained > 0 && `The conversation gets ${count(regained, 'message')} back.`,
      ]
        .filter(Boolean)
        .join(' ') || 'The conversation stays as it is.',
    noFiles: 'No file changes.',
    noLines: 'There are no lines to show.',
    permissions: ({ from, to }: { from: string; to: string }) => `permissions ${from} → ${to}`,
    doubtful: "may be someone else's",
    inDoubt: (files: number) =>
      `${count(files, 'file')} changed while a command ran. ` +
      'That may have been the command, or you, or another program.',
    keep: (files: number) => `Keep ${files === 1 ? 'that file' : `those ${files} files`}`,
    butKeep: (verb: string, files: number) =>
      `${verb}, but keep ${files === 1 ? 'that file' : `those ${files} files`}`,
    all: (verb: string) => `${verb} everything`,
    outcomes: {
      restored: 'restore',
      merged: 'restore, keeping later edits',
      removed: 'remove',
      recreated: 'recreate',
      left: 'leave',
      conflict: 'later edits overlap',
      replaced: 'something else is in its place',
      pruned: 'its checkpoint is gone',
    },
    reversible: 'This can itself be taken back.',
    allBut: (verb: string, files: number) => `${verb} all but ${count(files, 'file')}`,
    done: {
      undo: 'Undid the changes to',
      redo: 'Redid the changes to',
      rewind: 'Rewound',
      revert: 'Reverted changes to',
    },
    files: (named: string[], all: number) =>
      named.join(', ') + (all > named.length ? ` and ${all - named.length} more` : ''),
    takeBack: 'Take that back',
    rewound: 'The conversation was rewound to here.',
    returned: 'The rewind was taken back.',
  },
};
