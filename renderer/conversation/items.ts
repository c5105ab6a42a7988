import type { LiveBlock, Row, ToolRow } from '../backend/contract';

/** One entry of the list: a row, a run of calls that only look around, or thinking in progress. */
export type Item =
  | Row
  | { kind: 'lookups'; id: string; rows: ToolRow[] }
  | { kind: 'live_thinking'; id: string; text: string };

/** These tools only read, but are more than a look around. */
const SHOWN_APART = [
  'job_output',
  'todo_write',
  'goal',
  'load_skill',
  'task',
  'task_control',
  'ask_user',
];

/** The engine takes them out of a finished reply. */
const PLAN_TAGS = /^<\/?proposed_plan>/gm;

export function itemsOf(rows: Row[]): Item[] {
  const items: Item[] = [];
  for (const row of rows) {
    const last = items.at(-1);
    if (!isLookup(row)) items.push(row);
    else if (last?.kind === 'lookups') last.rows.push(row);
    else if (last && isLookup(last)) {
      items[items.length - 1] = { kind: 'lookups', id: `lookups:${last.id}`, rows: [last, row] };
    } else items.push(row);
  }
  return items;
}

export function liveItems(reply: LiveBlock[]): Item[] {
  return reply.flatMap(({ kind, text }, index): Item[] => {
    const id = `live:${index}`;
    if (kind === 'call' || !text.trim()) return [];
    const stillThinking = kind === 'thinking' && index === reply.length - 1;
    if (stillThinking) return [{ kind: 'live_thinking', id, text }];
    return [{ kind, id, text: text.replace(PLAN_TAGS, '') }];
  });
}

/** Rows of other kinds may follow a turn that has ended, and leave it as it stands. */
export function isOfTurn({ kind }: Row): boolean {
  return ['user', 'text', 'thinking', 'tool', 'end'].includes(kind);
}

function isLookup(item: Item): item is ToolRow & { toolKind: 'read' } {
  if (item.kind !== 'tool' || item.toolKind !== 'read') return false;
  return !SHOWN_APART.includes(item.tool) && !item.tool.startsWith('mcp__');
}
