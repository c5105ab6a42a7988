// Reads the conversation out of a log of any length, a stretch at a time.
import { parseEntry, type Entry } from '../../engine/log/entries';
import { EntryTree } from '../../engine/log/tree';
import { linesFrom } from '../../platform/files/lines';

/** A stretch of a log, in bytes. The file only grows, so it always holds the same lines. */
export interface Span {
  start: number;
  end: number;
}

type Place = Span & { id: string; parentId: string | null; beginsExchange: boolean };

const SPAN_BYTES = 1 << 20;
// Nearly all of a log is messages, whose place in the tree is told by how their lines begin.
const MESSAGE_START =
  /^(\{"type":"message","id":"\w+","parentId":(?:null|"\w+")),"at":\d+,"message":\{"role":"(\w+)"/;

/** Where the active branch is. No span begins between a call and its result. */
export async function spansOf(path: string, signal?: AbortSignal): Promise<Span[]> {
  const tree = new EntryTree();
  const places: Place[] = [];
  for await (const lines of linesFrom(path, 0)) {
    signal?.throwIfAborted();
    for (const { text, start, end } of lines) {
      const place = placeOf(text, { start, end });
      // The tree looks at nothing but the two ids.
      if (place && tree.add(place as unknown as Entry)) places.push(place);
    }
  }

  const branch = new Set<unknown>(tree.branch);
  const spans: Span[] = [];
  let open: Span | undefined;
  for (const place of places) {
    const isFull = open && place.beginsExchange && open.end - open.start > SPAN_BYTES;
    if (!branch.has(place)) open = undefined;
    else if (open && !isFull) open.end = place.end;
    else spans.push((open = { start: place.start, end: place.end }));
  }
  return spans;
}

export async function linesIn(path: string, { start, end }: Span): Promise<string[]> {
  const texts: string[] = [];
  for await (const lines of linesFrom(path, start)) {
    for (const line of lines) {
      if (line.start >= end) return texts;
      texts.push(line.text);
    }
  }
  return texts;
}

/** Passes over damaged lines, and those that a failed write has left twice. */
export function entriesOf(lines: readonly string[]): Entry[] {
  const entries = lines.flatMap((line) => parseEntry(line) ?? []);
  return [...new Map(entries.map((entry) => [entry.id, entry])).values()];
}

function placeOf(line: string, span: Span): Place | undefined {
  const [, head, role] = (line.endsWith('}') && MESSAGE_START.exec(line)) || [];
  // Parsed and not sliced, since a slice would keep the whole line in memory.
  const entry = head ? (JSON.parse(`${head}}`) as Entry) : parseEntry(line);
  if (!entry) return undefined;
  const beginsExchange = entry.type === 'message' && (role ?? entry.message.role) !== 'tool';
  return { id: entry.id, parentId: entry.parentId, beginsExchange, ...span };
}
