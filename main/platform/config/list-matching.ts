// Tells from two versions of a list which item has become which.
import { diffArrays } from 'diff';

/**
 * For each wanted item, the index of the present one that it was: an equal one, else the most alike
 * of those that went from the same stretch of the list. A new item has none.
 */
export function sourcesOf(present: string[], wanted: string[]): (number | undefined)[] {
  const sources = wanted.map<number | undefined>(() => undefined);
  const unused = new Set(present.keys());
  const pair = (from: number, to: number) => {
    if (sources[to] === undefined && unused.delete(from)) sources[to] = from;
  };

  const stretches = [{ gone: [] as number[], come: [] as number[] }];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(present, wanted)) {
    if (!added && !removed) stretches.push({ gone: [], come: [] });
    for (let step = 0; step < count; step++) {
      if (added) stretches.at(-1)?.come.push(to++);
      else if (removed) stretches.at(-1)?.gone.push(from++);
      else pair(from++, to++);
    }
  }
  for (const to of stretches.flatMap(({ come }) => come)) {
    const from = [...unused].find((each) => present[each] === wanted[to]);
    if (from !== undefined) pair(from, to);
  }
  for (const stretch of stretches) {
    const gone = stretch.gone.filter((from) => unused.has(from));
    const come = stretch.come.filter((to) => sources[to] === undefined);
    // Where as many came as went, each was written over the one in its place.
    const pairs = gone.flatMap((from, at) =>
      (gone.length === come.length ? come.slice(at, at + 1) : come).map((to) => ({
        from,
        to,
        score: likeness(present[from], wanted[to]),
      })),
    );
    for (const { from, to } of pairs.sort((a, b) => b.score - a.score)) pair(from, to);
  }
  return sources;
}

/** The most of these numbers that are in ascending order already. */
export function unmoved(order: number[]): Set<number> {
  const parts = diffArrays(
    order,
    order.toSorted((a, b) => a - b),
  );
  return new Set(parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)));
}

/** How many characters they share at their starts and at their ends. */
function likeness(a = '', b = ''): number {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return start + end;
}
