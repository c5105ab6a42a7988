import { endedByClosing } from '../log/listing';
import type { SessionProjection } from '../log/projection';
import type { Inbox } from './inbox';

const CLOSED = 'It was not the user who stopped you: Coppice was closed. Go on with that work.';
const CUT_OFF = 'Your reply was cut off at the output limit. Go on from there, and repeat nothing.';

/** What an agent must be told to go on without a new message, beyond what waits for it already. */
export function notesToGoOn(projection: SessionProjection, inbox: Inbox): string[] {
  const notes = [
    // A request may not end with the model's own words.
    projection.lastEnd?.cutOff
      ? CUT_OFF
      : projection.messages.at(-1)?.role === 'assistant' && inbox.isEmpty && 'Go on.',
    endedByClosing(projection) && CLOSED,
  ];
  return notes.filter((note) => note !== false).filter((note) => !inbox.notes.includes(note));
}
