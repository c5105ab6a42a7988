import type { ThreadView } from '../backend/contract';
import type { ChangeItem, DiffRow, Line } from '../changes/diff-rows';

/** Puts each thread under its line, or under the file's heading where that line is not shown. */
export function withThreads(items: ChangeItem[], threads: ThreadView[]): ChangeItem[] {
  const indexes = new Map<Line, number>();
  for (const [index, { row }] of items.entries())
    for (const line of linesOf(row)) indexes.set(line, index);
  const lines = [...indexes.keys()];
  const kept = new Map(lines.filter(({ sign }) => sign !== '-').map((it) => [it.number, it]));
  // The old side differs from scope to scope, so a removed line is known by its text.
  const removedLine = ({ quote, line }: ThreadView) =>
    lines
      .filter(({ sign, text }) => sign === '-' && text.trim() === quote)
      .sort((a, b) => Math.abs(a.number - line) - Math.abs(b.number - line))[0];
  const byIndex = groupBy(threads, (thread) => {
    const line = thread.removed ? removedLine(thread) : kept.get(thread.line);
    return (line && indexes.get(line)) ?? 0;
  });
  return items.flatMap((item, index) => {
    const below = byIndex.get(index);
    return below ? [item, ...below.map((thread) => threadItem(thread, index === 0))] : item;
  });
}

export function threadItem(thread: ThreadView, isAdrift: boolean): ChangeItem {
  return { key: `\0${thread.id}`, path: thread.path, thread, isAdrift };
}

function linesOf(row: DiffRow | undefined): Line[] {
  if (row?.kind === 'line') return [row.line];
  if (row?.kind !== 'pair') return [];
  return [row.left?.sign === '-' ? row.left : undefined, row.right].filter((it) => !!it);
}

/** `Map.groupBy` is newer than the library that the code is checked against. */
export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
