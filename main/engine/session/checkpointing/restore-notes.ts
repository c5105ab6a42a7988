import { pathsToName } from '../../checkpoints/folders';
import type { Restore } from '../../checkpoints/records';
import type { Rewind } from '../../log/entries';
import { listed } from './shortfalls';

/** What the model is told about something that the user took back. */
export function noteAbout(entry: Restore | Rewind): string {
  if (entry.type === 'rewind') {
    return 'The user moved the conversation to this point. Files may differ from what you last saw.';
  }
  const did =
    entry.action === 'redo' ? 'put back changes that they had undone in' : 'took back changes in';
  return `The user ${did} ${listed(pathsToName(entry.changes))}. Read before you edit.`;
}
