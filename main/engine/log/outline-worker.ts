// Parses a stretch of a long log. Whole entries would cost the engine as much to receive as to parse,
// so messages come back as outlines, and the few that are in use are read again.
import { linesFrom, type Line } from '../../platform/files/lines';
import { isClearable } from './compaction-records';
import { parseEntry, type Entry } from './entries';
import { reduceToOutline } from './outlines';

/** A line that holds an entry has no text. */
export type ParsedLine = Line & { entry?: Entry; isOutline?: boolean };

/** The whole lines that start after the byte `after`, up to and with the one that starts at `last`. */
export default async function outlineLines(stretch: { path: string; after: number; last: number }) {
  const parsed: ParsedLine[] = [];
  for await (const lines of linesFrom(stretch.path, Math.max(0, stretch.after))) {
    for (const line of lines) {
      if (line.start > stretch.last || !line.isWhole) return parsed;
      if (line.start === stretch.after) continue;
      const entry = parseEntry(line.text);
      // The outline of a result counts as cleared, which a short one never is.
      const isOutline =
        entry?.type === 'message' && (entry.message.role !== 'tool' || isClearable(entry.message));
      if (isOutline) reduceToOutline(entry);
      parsed.push(entry ? { ...line, text: '', entry, isOutline } : line);
    }
  }
  return parsed;
}
