import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRefName, planRefs } from '../../../main/platform/sandbox/git/ref-rules';

const SEEDED = { seed: 20_261_230, numRuns: 2000 };
const [OWN, BASE, OTHER] = ['coppice/own', 'main', 'coppice/other'].map(
  (name) => `refs/heads/${name}`,
);
const CLOSED = ['refs/coppice/kept/a', 'refs/replace/a', 'refs/main', 'refs/heads/a b'];
const REMOTE = ['refs/remotes/origin/main', 'refs/remotes/origin/HEAD'];
const FREE = ['refs/heads/topic', 'refs/tags/v1', 'refs/tags/main', 'refs/notes/commits'];
const name = fc.constantFrom(OWN, BASE, OTHER, ...CLOSED, ...REMOTE, ...FREE);
const value = fc.constantFrom('1', '2', '3', `ref: ${BASE}`, `ref: ${REMOTE[0]}`);
const edits = fc.array(fc.tuple(name, fc.option(value, { nil: undefined })), { maxLength: 6 });

function edited(refs, changes) {
  const result = new Map(refs);
  for (const [ref, to] of changes) void (to ? result.set(ref, to) : result.delete(ref));
  return result;
}

const applied = (refs, changes) =>
  edited(
    refs,
    changes.map(({ ref, to }) => [ref, to]),
  );

const cases = fc
  .record({
    base: fc.array(fc.tuple(name, value), { maxLength: 12 }).map((pairs) => new Map(pairs)),
    ...{ ours: edits, theirs: edits, made: edits, isMain: fc.boolean() },
    taken: fc.subarray([BASE, OTHER, FREE[0]]),
  })
  .map(({ base, ours, theirs, made, isMain, taken }) => {
    const [inside, real] = [edited(base, ours), edited(base, theirs)];
    const rights = {
      isMain,
      own: isMain ? undefined : OWN,
      made: edited([], made),
      taken: new Set(taken),
    };
    return { base, inside, real, rights, plan: planRefs(base, inside, real, rights) };
  });

test('both sides end alike, and no change from outside is overwritten', () => {
  const property = fc.property(cases, ({ base, inside, real, plan }) => {
    const back = [...plan.inward, ...plan.refused, ...plan.overtaken];
    expect(applied(inside, back)).toEqual(applied(real, plan.outward));
    for (const { ref, from } of plan.outward)
      expect([from, from]).toEqual([base.get(ref), real.get(ref)]);
    // Nothing that a command did is undone in silence.
    for (const { ref } of plan.inward) expect(inside.get(ref)).toBe(base.get(ref));
  });
  fc.assert(property, SEEDED);
});

test("what is someone else's never changes", () => {
  const property = fc.property(cases, ({ real, rights, plan }) => {
    const after = applied(real, plan.outward);
    const isOthers = (ref) =>
      real.has(ref) && rights.made.get(ref) !== real.get(ref) && (!rights.isMain || ref === OTHER);
    for (const ref of [...CLOSED, ...rights.taken, ...[BASE, OTHER, ...FREE].filter(isOthers)])
      expect(after.get(ref)).toBe(real.get(ref));
    // A symbolic ref would pass a later change on to the branch that it names.
    expect(plan.outward.filter(({ to }) => to === `ref: ${BASE}`)).toEqual([]);
    if (!rights.isMain && real.has(OWN)) expect(after.has(OWN)).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test('a commit on the own branch, a new branch and a fetch are never refused', () => {
  const property = fc.property(cases, ({ base, inside, real, rights, plan }) => {
    const isPlain = (ref) =>
      [base, inside, real].every((refs) => !refs.get(ref)?.startsWith('ref'));
    const isOurs = (ref) =>
      REMOTE.includes(ref) ||
      (ref === rights.own && inside.has(ref)) ||
      (ref === FREE[0] && !base.has(ref) && !rights.taken.has(ref));
    expect(plan.refused.filter(({ ref }) => isOurs(ref) && isPlain(ref))).toEqual([]);
  });
  fc.assert(property, SEEDED);
});

test('a name is a ref exactly if git says so', () => {
  const piece = fc.constantFrom(
    ...'a a a b é / / . .. .lock @ { ~ ^ : ? * [ \\ - \t \x7f'.split(' '),
    ' ',
  );
  const names = fc.array(piece, { maxLength: 4 }).map((pieces) => `refs/${pieces.join('')}`);
  const property = fc.property(names, (ref) => {
    expect(isRefName(ref)).toBe(spawnSync('git', ['check-ref-format', ref]).status === 0);
  });
  fc.assert(property, { ...SEEDED, numRuns: 150 });
});
