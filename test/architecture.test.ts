// dependency-cruiser knows whether a file is in a circle, but not how large that has grown.
import { cruise } from 'dependency-cruiser';
import { expect, test } from 'vitest';
import rules from '../.dependency-cruiser.js';

const LARGEST_CIRCLE = 8;

const { output } = await cruise(['main'], { ...rules.options, includeOnly: '^main/' });
const imports = output.modules.flatMap(({ source, dependencies }) =>
  dependencies.map(({ resolved }) => [source, resolved]),
);

/** The groups whose members all reach each other. */
function circlesIn(edges) {
  const next = Map.groupBy(edges, ([from]) => from);
  const reach = new Map(
    [...next.keys()].map((start) => {
      const seen = new Set([start]);
      for (const each of seen) for (const [, to] of next.get(each) ?? []) seen.add(to);
      return [start, seen];
    }),
  );
  const circles = [...reach].map(([one, seen]) =>
    [...seen].filter((other) => reach.get(other)?.has(one)).sort(),
  );
  return [...new Map(circles.map((each) => [each[0], each])).values()];
}

test('circles are found', () => {
  const edges = ['ab', 'bc', 'ca', 'cd', 'de'].map((pair) => [...pair]);
  expect(circlesIn(edges)).toEqual([['a', 'b', 'c'], ['d']]);
});

test(`with type imports, no circle has more than ${LARGEST_CIRCLE} files`, () => {
  expect(imports).toContainEqual(['main/engine/session/agent.ts', 'main/engine/session/run.ts']);
  expect(circlesIn(imports).filter(({ length }) => length > LARGEST_CIRCLE)).toEqual([]);
});

test('no features depend on each other', () => {
  const featureOf = (file) => /^main\/features\/([^/]+)/.exec(file)?.[1];
  const edges = imports.map((pair) => pair.map(featureOf)).filter((pair) => pair.every(Boolean));
  expect(edges).toContainEqual(['landing', 'worktrees']);
  expect(circlesIn(edges).filter(({ length }) => length > 1)).toEqual([]);
});
