import { startOf } from './index-text';
import type { Note } from './notebook';

const LONGEST_SHOWN_BYTES = 200;
const SCOPES = { project: 'this project', user: 'all projects' };

const shown = ({ text }: Note) => startOf(text.replace(/\s+/g, ' '), LONGEST_SHOWN_BYTES);

export const strings = {
  memory: 'View, edit and delete what Coppice remembers',
  verbs: { list: 'List the notes', add: 'Add a note', delete: 'Delete a note' },
  usage: 'Use /memory, /memory list, /memory add TEXT or /memory delete NAME.',
  title: 'Memory',
  empty: 'There are no notes. Start a message with "Remember" to make one.',
  shown,
  remembered: (note: Note) => `Saved to memory for ${SCOPES[note.scope]}: “${shown(note)}”`,
  notRemembered: (problem: string) => `That could not be saved to memory: ${problem}`,
  deleted: (note: Note) => `Deleted from memory: “${shown(note)}”`,
  noNote: (name: string) => `There is no note "${name}". /memory list shows their names.`,
  tooLong: 'A note holds at most 50,000 characters.',
};
