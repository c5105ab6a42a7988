import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linksAmong, mentionsIn } from '../../renderer/ui/file-links';

const FILES = ['src/sum.js', 'sum.js', 'app.py', 'C:\\shop\\a.ts', 'docs/設計.md', 'bin/run'];
const linked = (text) =>
  linksAmong(mentionsIn(text), (path) => FILES.includes(path)).map(({ path, line }) => [
    path,
    line,
  ]);

test.each([
  ['See src/sum.js.', 'src/sum.js', undefined],
  ['at sum (src/sum.js:12:5)', 'src/sum.js', 12],
  ['C:\\shop\\a.ts(7,1): error', 'C:\\shop\\a.ts', 7],
  ['File "app.py", line 3, in main', 'app.py', 3],
  ['sum.js#L40', 'sum.js', 40],
  ['原因はsum.jsにあります', 'sum.js', undefined],
  ['Read docs/設計.md first', 'docs/設計.md', undefined],
  ['Start bin/run', 'bin/run', undefined],
])('%s', (text, path, line) => {
  expect(linked(text)).toEqual([[path, line]]);
});

test('links lie where their paths do, in order and apart', () => {
  const piece = fc.oneof(fc.constantFrom(...FILES, ':3', ' ', 'の'), fc.string());
  const check = (pieces) => {
    const text = pieces.join('');
    let reached = 0;
    for (const { start, end, path } of linksAmong(mentionsIn(text), () => true)) {
      expect([start >= reached, text.slice(start, end).startsWith(path)]).toEqual([true, true]);
      reached = end;
    }
  };
  fc.assert(fc.property(fc.array(piece), check));
});
