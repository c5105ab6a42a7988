import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUNDLED_PLUGINS } from '../../../main/plugins';
import { mendCall } from '../../../main/plugins/repair/call';
import { readArguments } from '../../../main/plugins/repair/loose-json';

const tools = [
  {
    name: 'db_set_user',
    parameters: {
      type: 'object',
      properties: { id: { type: 'integer' }, tags: { type: 'array', items: { type: 'number' } } },
    },
  },
];
for (const name of ['files', 'bash', 'search']) {
  BUNDLED_PLUGINS[name]({ registerTool: (tool) => tools.push(tool) });
}

function mended(name, args) {
  const text = typeof args === 'string' ? args : JSON.stringify(args);
  const call = mendCall({ name, arguments: text }, tools);
  return call && [call.name, JSON.parse(call.arguments)];
}

test.each([
  '{"path": "a",}',
  '{path: "a"}',
  "{'path': 'a'}",
  "{'path': '''a'''}",
  '```json\n{"path": "a"}\n```',
  '`{"path": "a"}`',
  JSON.stringify('{"path": "a"}'),
  JSON.stringify(JSON.stringify('{path: "a",}')),
  String.raw`{\"path\": \"a\"}`,
  '{"path": "a"',
  '{"path": "a"}}',
  '{"file_path": "a"}',
  '{"filePath": "a"}',
  '{"pth": "a"}',
  '{"arguments": {"path": "a"}}',
  '{"name": "read", "arguments": "{\\"path\\": \\"a\\"}"}',
])('%s has one reading', (text) => {
  expect(mended('read', text)).toEqual(['read', { path: 'a' }]);
});

test.each([
  ['{"path": "a", "content": "x,}\n\tTrue",}', 'x,}\n\tTrue'],
  [String.raw`{'path': 'a', 'content': 'it\'s "None"\n'}`, 'it\'s "None"\n'],
  [String.raw`{"path": "a", "content": "\d+\.js"}`, String.raw`\d+\.js`],
  ['```\n{"path": "a", "content": "```js\\n```"}\n```', '```js\n```'],
])('the content of %j is kept as it is', (text, content) => {
  expect(mended('write', text)).toEqual(['write', { path: 'a', content }]);
});

test.each([
  ['Read', { path: 'a', limit: '20' }, 'read', { path: 'a', limit: 20 }],
  ['functions.raed', { path: '20' }, 'read', { path: '20' }],
  ['read<|channel|>commentary', { path: 'a' }, 'read', { path: 'a' }],
  ['view', { file: 'a', start_line: 3, end_line: 4 }, 'read', { path: 'a', offset: 3, limit: 2 }],
  [
    'shell',
    { cmd: ['bash', '-lc', 'ls'], timeout_ms: 500 },
    'bash',
    { command: 'ls', timeout: 0.5 },
  ],
  ['view', { path: 'a', view_range: [3, -1] }, 'read', { path: 'a', offset: 3 }],
  [
    'Bash',
    { command: 'ls', run_in_background: false, cwd: '.' },
    'bash',
    { command: 'ls', run_in_background: false, cwd: '.' },
  ],
  ['grep', { query: 'x', include: '*.ts' }, 'grep', { pattern: 'x', glob: '*.ts' }],
  [
    'str_replace_editor',
    { command: 'str_replace', path: 'a', old_str: 'x', new_str: 'y', replaceAll: 'False' },
    'edit',
    { path: 'a', old_string: 'x', new_string: 'y', replace_all: false },
  ],
  ['db_set_usr', { id: '7', tags: '["1.5"]' }, 'db_set_user', { id: 7, tags: [1.5] }],
])('%s %j is understood', (name, args, ...expected) => {
  expect(mended(name, args)).toEqual(expected);
});

test.each([
  ['nothing is wrong', 'read', { path: 'a' }],
  ['a string is cut', 'write', '{"path": "a", "content": "first ha'],
  ['a string is cut after a quote', 'write', '{"path": "a", "content": "say \\"'],
  ['a number may be cut', 'read', '{"path": "a", "limit": 2'],
  ['more was to come', 'read', '{"path": "a",'],
  ['a list is open', 'db_set_user', '{"tags": ["1"'],
  ['quotes are not escaped', 'write', '{"path": "a", "content": "say "hi" now"}'],
  ['a backslash may be an escape', 'read', String.raw`{"path": "C:\new\docs"}`],
  ['there are two objects', 'read', '{"path": "a"}{"path": "b"}'],
  ['a key comes twice', 'read', '{path: "a", path: "b"}'],
  ['two keys could be the path', 'read', { file: 'a', filename: 'b' }],
  ['it would not append', 'write_file', { path: 'a', content: 'x', append: true }],
  ['it would not go on behind', 'Bash', { command: 'serve', run_in_background: true }],
  ['it would run elsewhere', 'run_command', { command: 'rm x', cwd: 'sub' }],
  ['the name is another word', 'db_get_user', { id: 1 }],
  ['the arguments are for another tool', 'exit', {}],
  ['an id would lose digits', 'db_set_user', { id: '12345678901234567890' }],
  ['it is all backticks', 'read', `${'`'.repeat(100_000)}x`],
  ['it is nested without end', 'read', `{path: ${'['.repeat(100_000)}`],
])('a call is left alone where %s', (_why, name, args) => {
  expect(mended(name, args)).toBeUndefined();
});

const objects = fc
  .dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 })
  .map((object) => JSON.stringify(object));

test('a trailing comma changes no value', () => {
  const holds = (text) => {
    expect(readArguments(`${text.slice(0, -1)},}`).value).toEqual(JSON.parse(text));
  };
  fc.assert(fc.property(objects, holds), { seed: 1, numRuns: 300 });
});

test('wherever JSON is cut, no value that is read differs from the whole one', () => {
  const holds = (text) => {
    const whole = JSON.parse(text);
    for (let end = 0; end < text.length; end++) {
      const entries = Object.entries(readArguments(text.slice(0, end))?.value ?? {});
      for (const [key, value] of entries) expect(value).toEqual(whole[key]);
    }
  };
  fc.assert(fc.property(objects, holds), { seed: 1, numRuns: 60 });
});
