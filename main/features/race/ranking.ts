import type { Attempt } from './contract';

const TEST_PATH =
  /(^|\/)(tests?|specs?|__tests__|e2e)\/|[._-](test|spec)\.\w+$|(^|\/)(test_[^/]*|conftest\.py|[^/]*Tests?\.\w+)$/;

export function flagsFor(changedPaths: string[]): Attempt['flags'] {
  if (changedPaths.length === 0) return ['changed_nothing'];
  return changedPaths.some((path) => TEST_PATH.test(path)) ? ['touched_tests'] : [];
}

/** By result, then by the size of the diff, then by cost. The empty diff is the smallest, and no solution. */
export function ranked(attempts: Attempt[]): Attempt[] {
  const keyOf = ({ flags, passed, status, added, removed, cost }: Attempt) => [
    Number(flags.includes('changed_nothing')),
    passed === null ? 1 : passed ? 0 : 2,
    Number(status !== 'done'),
    added + removed,
    cost ?? Number.MAX_VALUE,
  ];
  return attempts.toSorted((a, b) => {
    const other = keyOf(b);
    const differences = keyOf(a).map((value, index) => value - (other[index] ?? 0));
    return differences.find(Boolean) ?? 0;
  });
}
