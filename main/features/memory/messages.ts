import { msg } from '../../core/text/phrase';
import { startOf } from './index-text';
import type { Note } from './notebook';

const LONGEST_SHOWN_BYTES = 200;
const SCOPES = { project: msg`this project`, user: msg`all projects` };

const shown = ({ text }: Note) => startOf(text.replace(/\s+/g, ' '), LONGEST_SHOWN_BYTES);

export const messages = {
  verbs: { list: msg`List the notes`, add: msg`Add a note`, delete: msg`Delete a note` },
  shown,
  remembered: (note: Note) => msg`Saved to memory for ${SCOPES[note.scope]}: “${shown(note)}”`,
  deleted: (note: Note) => msg`Deleted from memory: “${shown(note)}”`,
};
