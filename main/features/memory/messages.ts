import { msg } from '../../core/text/phrase';
import { startOf } from './index-text';
import type { Note } from './notebook';

const LONGEST_SHOWN_BYTES = 200;
const SCOPES = { project: msg`this project`, user: msg`all projects` };

export const shown = ({ text }: Note) => startOf(text.replace(/\s+/g, ' '), LONGEST_SHOWN_BYTES);

export const savedNotice = (note: Note) =>
  msg`Saved to memory for ${SCOPES[note.scope]}: "${shown(note)}"`;
