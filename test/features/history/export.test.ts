import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { embedded, fenced, inline, plain } from '../../../main/features/history/markdown';
import { createWorld, startAgent, startEngine } from '../../support/agent';
import { FAILING_PROJECT, FIX } from '../../support/world';
import { assistant, exchange, exported, saveSession, user } from './support';

const PIECES = [
  '```',
  '````',
  '~~~',
  '\n',
  '\n\n',
  '## User',
  'User\n---',
  '# End',
  '<!--',
  '<script>',
  '![a](http://b)',
  '[a]: b',
  '- ',
  '> ',
  '    ',
  '1. ',
  '*',
  '`',
  '\\',
  '|',
  'word',
  '語',
];
const awkward = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 12 })
  .map((each) => each.join(''));

test('no text changes, reaches beyond its place, or passes for a speaker', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      for (const block of [fenced(text), plain(text), embedded(text, ['User'])]) {
        expect(block).toContain(text);
        const html = marked.parse(`${block}\n\n## User\n\n[a]`);
        expect(html.split('<h2>User</h2>').slice(1)).toEqual(['\n<p>[a]</p>\n']);
        expect(html).not.toMatch(/<(!--|script|img)/);
      }
      expect(marked.parse(`# ${inline(text)}`)).toMatch(/^<h1>([^<]|<\/?a\b)*<\/h1>\n$/);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('ordinary Markdown stays Markdown', () => {
  const text = '## Plan\n\n- Use `<div>`\n\n````md\n```js\nx\n```\n````';
  expect(embedded(text, ['User'])).toBe(text);
});

test('an export has the words, the thinking, the calls, their results and the diffs', async () => {
  const agent = await startAgent({ files: FAILING_PROJECT, script: FIX });
  await agent.run('Fix it');
  const markdown = await exported(agent.client, agent.id);
  expect(markdown).toMatch(
    /^# Fix it\n\n- Session: .*\n.*\n.*\n\n## User\n\nFix it\n\n## Assistant\n/,
  );
  const pieces = [
    'The test is in check.js.',
    'Let me look.',
    '"path": "sum.js"',
    '+  return a + b;',
    '```sh\nnode check.js\n```',
    '1 passed',
    'Fixed: `sum` subtracted.\n',
  ];
  const places = pieces.map((piece) => markdown.indexOf(piece));
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
});

test('a long conversation comes whole and once, without what was rewound', async () => {
  const world = await createWorld({ git: false });
  const rounds = Array.from({ length: 120 }, (_, round) => `round ${round};`);
  const { id } = saveSession(world, '../a/b: "c"', [
    user('First'),
    assistant('dodo'),
    { type: 'rewind', from: 'e1', parentId: 'e0' },
    { type: 'compaction', kept: 0, content: [], summary: 'So far' },
    ...rounds.flatMap((round) => exchange('read', {}, round + 'x'.repeat(25_000))),
  ]);
  const client = (await startEngine(world)).connect();
  const { fileName, parts } = await client.call('history/export', { sessionId: id });
  expect([fileName, parts.length]).toEqual([`a-b-c-${id.slice(0, 8)}.md`, 4]);
  const markdown = await exported(client, id);
  expect(markdown.match(/First|dodo|So far|round \d+;/g)).toEqual(['First', 'So far', ...rounds]);
});
