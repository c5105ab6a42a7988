import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodePath, encodePath } from '../../../main/platform/git/paths';

test('any bytes come back from a string, also through JSON', () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.string({ unit: 'binary', maxLength: 3 }).map((text) => Buffer.from(text)),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const bytes = Buffer.concat(pieces);
      expect(encodePath(JSON.parse(JSON.stringify(decodePath(bytes))))).toEqual(bytes);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('text stays text beside a byte that is none', () => {
  const bytes = Buffer.concat([Buffer.of(0xe9), Buffer.from('設定💀/é')]);
  expect(decodePath(bytes)).toBe('\udce9設定💀/é');
});
