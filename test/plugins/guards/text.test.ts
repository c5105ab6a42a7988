import fc from 'fast-check';
import { expect, test } from 'vitest';
import { doubtAbout } from '../../../main/plugins/guards/fragments';
import { keptOnce, RepetitionDetector } from '../../../main/plugins/guards/repetition';

const lines = (count, make) => Array.from({ length: count }, (_, at) => `${make(at)}\n`).join('');

/** What is kept, or `undefined` if the text is not cut. */
function cut(text, size = 7) {
  const detector = new RepetitionDetector();
  for (let end = size; end < text.length + size; end += size) {
    if (detector.add(text.slice(end - size, end)))
      return keptOnce(text.slice(0, end), detector.period);
  }
  return undefined;
}

test.each([
  ['a sentence', 'I will look at the file now. ', 100],
  ['a sentence with brackets', 'Let me check it (again); then go on. ', 100],
  ['a word', 'the ', 500],
  ['Japanese', 'ファイルを確認します。', 200],
  ['a long passage', lines(60, (at) => `Step ${at} is to think about it again.`), 6],
  ['code without end', 'call(1);\n', 2000],
  ['one character without end', '😀', 9000],
])('%s that repeats is kept once', (_what, passage, copies) => {
  expect(cut(`Well:${passage.repeat(copies)}`)).toBe(`Well:${passage}`);
});

test.each([
  ['a table of equal rows', '| pending | none | unknown |\n'.repeat(300)],
  ['a fenced log', `\`\`\`\n${'connection refused\n'.repeat(300)}\`\`\``],
  ['unfenced code', 'console.log("hello");\n'.repeat(200)],
  ['zeros', '0, '.repeat(2000)],
  ['a numbered list', lines(2000, (at) => `${at}. The same words are on every line of this list.`)],
  ['a refrain', 'And so say all of us.\n'.repeat(12)],
])('%s is left alone', (_what, text) => {
  expect(cut(text)).toBeUndefined();
});

test('any endless repetition is cut, and what came before it is kept', () => {
  const holds = (start, passage, size) => {
    const kept = cut(start + passage.repeat(20_000 / passage.length), size);
    expect(kept.startsWith(start)).toBe(true);
    expect(kept.length).toBeLessThanOrEqual(start.length + passage.length + 1);
  };
  const passages = fc.string({ minLength: 1, maxLength: 400, size: 'max' });
  const property = fc.property(fc.string(), passages, fc.integer({ min: 1, max: 99 }), (a, b, c) =>
    holds(`${a}§`, b, c),
  );
  fc.assert(property, { seed: 1, numRuns: 50 });
});

const FILE = lines(40, (at) => `export const value${at} = ${at};`);

test.each([
  '// ... rest unchanged',
  '# rest of the file remains the same',
  '/* ... existing code ... */',
  '<!-- rest of the content -->',
  '// other methods omitted for brevity',
  '[rest unchanged]',
  'run(); // ... existing code',
  '// existing code here',
  '// ...',
  '// existing imports...',
  '// the other handlers are the same as before',
])('%s is a placeholder, unless the file had it', (line) => {
  expect(doubtAbout(FILE, `${FILE.slice(0, 900)}\n${line}\n`).kind).toBe('placeholder');
  expect(doubtAbout(`${FILE}${line}\n`, `${FILE.slice(0, 900)}\n${line}\n`)).toBeUndefined();
});

test('a fragment is doubted, but not a rewrite, an addition or a small file', () => {
  expect(doubtAbout(FILE, 'export const value3 = 4;\n').kind).toBe('fragment');
  expect(doubtAbout(FILE, '').kind).toBe('fragment');
  expect(doubtAbout(FILE, FILE.split('\n').slice(0, 18).join('\n')).kind).toBe('fragment');
  expect(
    doubtAbout(
      lines(5, (at) => `${at} ${'word '.repeat(200)}`),
      'x',
    ).kind,
  ).toBe('fragment');
  const rewritten = `${FILE.replaceAll('const', 'let')}f(\n...rest,\n...existing);\n`;
  expect(doubtAbout(FILE, rewritten)).toBeUndefined();
  expect(doubtAbout(FILE, `${FILE}// the rest is unchanged\n`)).toBeUndefined();
  expect(doubtAbout('a\nb\nc\n', 'x')).toBeUndefined();
});

test.each([
  '# Wait for the remaining workers...',
  '// Other errors are handled the same way.',
  '// Load existing sessions…',
])('%s is an ordinary comment', (line) => {
  expect(doubtAbout(FILE, `${FILE.slice(0, 900)}\n${line}\n`)).toBeUndefined();
});

test('a sample with a bare ellipsis may be added to a file that grows', () => {
  expect(doubtAbout(FILE, `${FILE.replaceAll('const', 'let')}// ...\n`)).toBeUndefined();
});
