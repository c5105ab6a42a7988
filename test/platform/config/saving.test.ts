import fc from 'fast-check';
import * as jsonc from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withValue } from '../../../main/platform/config/jsonc-edit';
import { saveSetting } from '../../../main/platform/config/settings-file';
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
  );
});

test('settings that are saved at once are all kept', async () => {
  const world = await createWorld();
  const file = '../.coppice/projects/new/config.json';
  await Promise.all([...'abc'].map((name) => saveSetting(world.path(file), [name], 1)));
  expect(JSON.parse(world.read(file))).toEqual({ a: 1, b: 1, c: 1 });
});
