import fc from 'fast-check';
import { expect, test } from 'vitest';
import { areAlike, changedFields } from '../../main/core/json';

// So few values and keys that two are often the same, or nearly.
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, 1, '', false),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.record({ a: tie('value'), 0: tie('value') }, { requiredKeys: [] }),
  ),
}));

test('two values are alike when their JSON is', () => {
  fc.assert(
    fc.property(value, value, (a, b) => {
      expect(areAlike(a, structuredClone(a))).toBe(true);
      expect(areAlike(a, b)).toBe(JSON.stringify(a) === JSON.stringify(b));
    }),
  );
});

test('only the fields that differ are changes', () => {
  const before = { list: [{ a: 1 }], text: 'a' };
  expect(changedFields(before, structuredClone(before))).toBeUndefined();
  expect(changedFields(before, { ...before, list: [{ a: 1, b: 2 }] })).toEqual({
    list: [{ a: 1, b: 2 }],
  });
});
