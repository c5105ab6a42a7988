import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import * as jsonc from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withValue } from '../../../main/platform/config/jsonc-edit';
import { readSettingsFile, saveSetting } from '../../../main/platform/config/settings-file';
import { createWorld } from '../../support/agent';

const WRITTEN = `// Mine
{
\t"model": "a/b", // cheap
\t"permissions": {
\t\t"allow": [
\t\t\t// builds
\t\t\t"bash(make)", /* twice */
\t\t\t"bash(npm test)" // tests
\t\t],
\t\t"deny": ["write"],
\t\t"ask": [ // none yet
\t\t],
\t},
\t"thinking": "low" // slow machine
}
`;

test.each([
  [['maxTurns'], 5, '"low" // slow machine', '"low", // slow machine\n\t"maxTurns": 5'],
  [['model'], 'c/d', '"a/b"', '"c/d"'],
  [['permissions', 'deny'], ['write', 'edit'], '["write"]', '["write", "edit"]'],
  [['permissions', 'deny'], undefined, '\t\t"deny": ["write"],\n', ''],
  [
    ['permissions', 'allow'],
    ['bash(make)', 'bash(npm test)', 'read'],
    '"bash(npm test)" // tests',
    '"bash(npm test)", // tests\n\t\t\t"read"',
  ],
])('saving %j leaves each comment beside what it is about', (path, value, before, after) => {
  expect(withValue(WRITTEN, path, value)).toBe(WRITTEN.replace(before, after));
  const windows = (text) => text.replaceAll('\n', '\r\n');
  expect(withValue(windows(WRITTEN), path, value)).toBe(windows(WRITTEN.replace(before, after)));
});

const list = (...lines) =>
  `{\n  "l": [\n${lines.map((line) => (line ? `    ${line}\n` : '\n')).join('')}  ]\n}`;
const RULES = [
  '// builds',
  '"make", // fast',
  '',
  '// tests',
  '"npm test",',
  '"pytest" // slow',
  '// "tox"',
];

test.each([
  ['changed', ['make -j', 'npm test', 'pytest'], RULES.with(1, '"make -j", // fast')],
  ['put first', ['a', 'make', 'npm test', 'pytest'], ['"a",', ...RULES]],
  ['put between', ['make', 'a', 'npm test', 'pytest'], RULES.toSpliced(2, 0, '"a",')],
  [
    'put last',
    ['make', 'npm test', 'pytest', 'a'],
    RULES.toSpliced(5, 1, '"pytest", // slow', '"a"'),
  ],
  [
    'changed below a new one',
    ['a', 'make -j', 'npm test', 'pytest'],
    ['"a",', ...RULES.with(1, '"make -j", // fast')],
  ],
  ['removed', ['make', 'pytest'], RULES.toSpliced(4, 1)],
  [
    'removed beside a comment',
    ['make', 'npm test'],
    RULES.toSpliced(4, 2, '"npm test"', '// slow'),
  ],
  [
    'moved up',
    ['pytest', 'make', 'npm test'],
    ['"pytest", // slow', ...RULES.toSpliced(4, 2, '"npm test"')],
  ],
  [
    'moved down',
    ['npm test', 'pytest', 'make'],
    ['', '// tests', '"npm test",', '"pytest", // slow', '// builds', '"make" // fast', '// "tox"'],
  ],
  [
    'cleared with all others',
    undefined,
    ['// builds', '// fast', '', '// tests', '// slow', '// "tox"'],
  ],
])('a rule that is %s leaves the rest of its list as it was', (_how, rules, lines) => {
  for (const newline of ['\n', '\r\n', '\r']) {
    const ended = (text) => text.replaceAll('\n', newline);
    expect(withValue(ended(list(...RULES)), ['l'], rules)).toBe(ended(list(...lines)));
  }
});

test.each([
  ['["a", "b", "c"]', ['a', 'b'], '["a", "b"]'],
  ['[ "a", "b", ]', ['b', 'c'], '[ "b", "c", ]'],
  ['["a" /* A */, /* B */ "b"]', ['b', 'a'], '[/* B */ "b", "a" /* A */]'],
  ['[ "a"\n, "b"\n, "c"\n]', ['a', 'b'], '[ "a"\n, "b"\n]'],
  ['[{ "on": 1 /* why */ }]', [{ on: 2 }], '[{ "on": 2 /* why */ }]'],
])('the layout of %j stays', (before, items, after) => {
  expect(withValue(`{ "l": ${before} }`, ['l'], items)).toBe(`{ "l": ${after} }`);
});

test('in any layout, a list becomes what was asked for, and each rule keeps its comments', () => {
  const rule = fc.record({
    above: fc.boolean(),
    beside: fc.constantFrom('', '//', '/*'),
    endsLine: fc.boolean(),
    commaFirst: fc.boolean(),
  });
  const file = fc.record({
    rules: fc.array(rule, { maxLength: 6 }),
    isTidy: fc.boolean(),
    trailingComma: fc.boolean(),
    newline: fc.constantFrom('\n', '\r\n'),
    wanted: fc.shuffledSubarray([...'012345xyz']),
  });
  fc.assert(
    fc.property(file, ({ rules, isTidy, trailingComma, newline, wanted }) => {
      const blocks = rules.map(({ above, beside, endsLine, commaFirst }, id) => {
        const comma = trailingComma || id < rules.length - 1 ? ',' : '';
        const lead = above ? `  // above ${id}, "]\n` : '';
        const tail = { '': '', '//': ` // beside ${id}`, '/*': ` /* beside ${id} */` }[beside];
        const end = isTidy || endsLine || beside === '//' ? '\n' : '';
        return `${lead}  "${id}"${commaFirst && !isTidy ? tail + end + comma : comma + tail + end}`;
      });
      const ended = (text) => text.replaceAll('\n', newline);
      const text = ended(`{\n"l": [${isTidy ? '\n' : ''}${blocks.join('')}], "other": 1 }`);
      const edited = withValue(text, ['l'], wanted);

      const errors = [];
      const allowTrailingComma = trailingComma && rules.length > 0;
      expect([jsonc.parse(edited, errors, { allowTrailingComma }), errors]).toEqual([
        { l: wanted, other: 1 },
        [],
      ]);
      const comments = (it) => it.match(/\/[/*] \w+ \d/g)?.sort();
      expect(comments(edited)).toEqual(comments(text));
      expect(edited.replaceAll(newline, '')).not.toMatch(/[\r\n]/);
      if (!isTidy) return;
      const withoutCommas = (it) => it.replaceAll('",', '"');
      for (const [id, block] of blocks.entries()) {
        if (wanted.includes(String(id)))
          expect(withoutCommas(edited)).toContain(withoutCommas(ended(block)));
      }
    }),
    { seed: 19, numRuns: 300 },
  );
});

test('of a key that is written twice, the one that counts is changed, and both are removed', () => {
  expect(withValue('{ "a": 1, "a": 2 }', ['a'], 3)).toBe('{ "a": 1, "a": 3 }');
  expect(withValue('{ "a": 1, "b": 0, "a": 2 }', ['a'], undefined)).toBe('{ "b": 0 }');
});

test.each([
  ['utf-8', '\ufeff'],
  ['utf-16le', '\ufeff'],
  ['shift_jis', ''],
])('a file in %s is read, and keeps its encoding', async (encoding, mark) => {
  const file = (await createWorld({ git: false })).path('settings.json');
  const text = `${mark}{\r\n  // 秘密のファイルは読ませないようにしてください\r\n  "permissions": { "deny": ["read(秘密/**)"] }\r\n}`;
  writeFileSync(file, iconv.encode(text, encoding));
  const deny = async () => (await readSettingsFile(file)).settings.permissions.deny;
  await saveSetting(file, ['permissions', 'deny'], [...(await deny()), 'write']);
  expect(readFileSync(file)).toEqual(iconv.encode(text.replace('"]', '", "write"]'), encoding));
  await saveSetting(file, ['permissions', 'deny'], ['read(🔑)']);
  expect(await deny()).toEqual(['read(🔑)']);
});

test('a file that is empty, or only a comment, gets an object', () => {
  expect(withValue('', ['a', 'b'], 1)).toBe('{\n  "a": {\n    "b": 1\n  }\n}\n');
  expect(withValue('// Later', ['a'], 1)).toBe('// Later\n{\n  "a": 1\n}\n');
});

test('any series of changes gives what was asked for, and keeps every comment', () => {
  const rules = fc.array(fc.constantFrom('bash(make)', 'bash(npm test)', 'write', 'a "b" ]'));
  const change = fc.oneof(
    fc.tuple(
      fc.constantFrom('allow', 'deny', 'ask', 'softDeny').map((name) => ['permissions', name]),
      rules,
    ),
    fc.tuple(
      fc.constantFrom(['model'], ['thinking'], ['new']),
      fc.option(
        fc.jsonValue({ maxDepth: 0 }).filter((value) => !Object.is(value, -0)),
        { nil: undefined },
      ),
    ),
  );
  const comments = (text) =>
    ['Mine', 'cheap', 'builds', 'twice', '// tests', 'none yet', 'slow machine'].filter((each) =>
      text.includes(each),
    );
  fc.assert(
    fc.property(fc.array(change), (changes) => {
      const expected = jsonc.parse(WRITTEN);
      let text = WRITTEN;
      for (const [path, value] of changes) {
        text = withValue(text, path, value);
        (path.length > 1 ? expected.permissions : expected)[path.at(-1)] = value;
      }
      const errors = [];
      expect(jsonc.parse(text, errors, { allowTrailingComma: true })).toEqual(expected);
      expect([errors, comments(text)]).toEqual([[], comments(WRITTEN)]);
    }),
    { seed: 3 },
  );
});

test('settings that are saved at once are all kept', async () => {
  const world = await createWorld();
  const file = '../.coppice/projects/new/config.json';
  await Promise.all([...'abc'].map((name) => saveSetting(world.path(file), [name], 1)));
  expect(JSON.parse(world.read(file))).toEqual({ a: 1, b: 1, c: 1 });
});
