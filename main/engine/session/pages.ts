import { callsOf } from '../../core/messages';
import type { Tool } from '../../core/tools';
import type { Entry } from '../log/entries';
import { latestEntries } from '../log/tail';
import { RowMaker } from './rows';
import type { Row } from './transcript';

const PAGE_ENTRIES = 200;
/** Room for a page to reach back to the start of its first exchange. */
const LEAD_IN_ENTRIES = 30;

/** The entries before the one with the id `before`, or the last ones, and the name of the page before. */
export function pageBefore(branch: readonly Entry[], before?: string) {
  const end = before
    ? Math.max(
        0,
        branch.findLastIndex(({ id }) => id === before),
      )
    : branch.length;
  let start = Math.max(0, end - PAGE_ENTRIES);
  // A page that began between a call and its result would lose the result.
  const answered = new Set<string>();
  for (let at = end - 1; at >= 0; at--) {
    const entry = branch[at];
    const message = entry?.type === 'message' ? entry.message : undefined;
    if (message?.role === 'tool') answered.add(message.callId);
    if (message?.role === 'assistant') for (const { id } of callsOf(message)) answered.delete(id);
    if (entry?.type === 'run_end') answered.clear();
    if (at > start) continue;
    start = at;
    if (message && answered.size === 0) break;
  }
  return {
    entries: branch.slice(start, end),
    earlier: start > 0 ? (branch[start]?.id ?? null) : null,
  };
}

/** Without reading the whole log. */
export async function lastPageIn(path: string): Promise<Entry[]> {
  return pageBefore(await latestEntries(path, PAGE_ENTRIES + LEAD_IN_ENTRIES)).entries;
}

export function rowsOf(entries: readonly Entry[], tools: ReadonlyMap<string, Tool>): Row[] {
  const maker = new RowMaker();
  const versions = entries.flatMap((entry) => maker.rowsFor(entry, tools));
  return [...new Map(versions.map((row) => [row.id, row])).values()];
}
