export const memory = {
  memory: {
    title: 'Memory',
    scope: 'Whose notes',
    scopes: {
      project: (count: number) => `This project (${count})`,
      user: (count: number) => `All projects (${count})`,
    },
    add: 'Add a note',
    text: 'Text of the note',
    edit: 'Edit the note',
    delete: 'Delete the note',
    deleted: 'Deleted:',
    undo: 'Undo',
    said: (words: string) => `You said: ${words}`,
    learned: 'learned from your messages',
    more: (count: number) => `Show ${count} more`,
    empty: 'No notes yet',
    emptyHint: 'Start a message with “Remember”, and new sessions will know it.',
    failed: 'The notes could not be read',
    settings: {
      enabled: 'Give the notes to new sessions, and save what I ask to have remembered',
      tidy: 'Learn from my messages every fifth turn',
    },
    folder: 'The notes are Markdown files in',
  },
};
