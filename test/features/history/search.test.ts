import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Query } from '../../../main/features/history/query';
import { knownKeys } from '../../../main/platform/secrets/known-keys';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';
import { assistant, exchange, saveSession, search, user } from './support';

async function library() {
  const world = await createWorld({ git: false });
  const engine = await startEngine(world);
  const client = engine.connect();
  const titles = async (...query) =>
    (await search(client, ...query)).found.map(({ title }) => title.text);
  return { world, engine, client, titles };
}

test.each([
  ['OSPREY', 'The osprey module'],
  ['認証', 'ログインの認証を直して'],
  ['库', '请检查数据库连接'],
  ['ガイド', 'ｶﾞｲﾄﾞを読む'],
  ['ｶﾞｲﾄﾞ', 'ガイドを読む'.normalize('NFD')],
  ['api', 'ＡＰＩの設計'],
  ['CAFÉ', 'café'.normalize('NFD')],
  ['ПРИВЕТ', 'привет'],
  ['a.*(b[', 'see a.*(b[ there'],
  ['C:\\new\\"x"', 'in C:\\new\\"x" it is'],
])('%s finds %s', (words, text) => {
  const query = new Query(words);
  expect([query.count(text), query.sieves[0].test(JSON.stringify(text))]).toEqual([1, true]);
  expect(query.count('anything else')).toBe(0);
});

test('any text is found where it stands, also inside arguments, and marked in its snippet', () => {
  const text = fc.string({
    unit: fc.oneof(
      fc.string({ minLength: 1, maxLength: 1 }),
      fc.constantFrom(...'日語😀é\n\u001b'),
    ),
  });
  fc.assert(
    fc.property(text, text, text, (before, words, after) => {
      fc.pre(words.trim() !== '');
      const [query, whole] = [new Query(words), before.repeat(9) + words + after.repeat(20)];
      expect(query.count(whole)).toBeGreaterThan(0);
      const line = JSON.stringify(JSON.stringify(whole));
      expect(query.sieves.every((sieve) => sieve.test(line))).toBe(true);
      const snippet = query.snippetOf(whole);
      expect(snippet.text.isWellFormed()).toBe(true);
      expect(query.wordsIn(snippet.text.slice(...snippet.marks[0]))).not.toEqual([]);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('all words must be there, in whatever part of the conversation', async () => {
  const { world, client, titles } = await library();
  const compaction = { type: 'compaction', kept: 0, content: [], summary: 'A wren.' };
  saveSession(world, 'Heron', [
    user('An osprey'),
    ...exchange('bash', '{"command":"echo \\u9df9"}', 'kestrel\nfalcon'),
    compaction,
    assistant('The osprey module is unused.'),
  ]);
  saveSession(world, 'Other', [user('A module'), assistant('OK')], { at: 1000 });
  for (const words of ['heron', 'osprey', '鷹', 'falcon', 'wren', 'kestrel　HERON osprey'])
    expect(await titles(words), words).toEqual(['Heron']);
  expect(await titles('module')).toEqual(['Heron', 'Other']);
  // Nor is the log's own wording any part of a conversation.
  for (const words of ['osprey eagle', 'parentId', 'assistant', 'command', 'nfalcon', '.*'])
    expect(await titles(words), words).toEqual([]);

  const [{ hits, matchingRows }] = (await search(client, 'OSPREY module')).found;
  expect([matchingRows, hits[0]]).toEqual([
    2,
    {
      rowId: 'e4:0',
      source: 'assistant',
      found: 'osprey module',
      snippet: {
        text: 'The osprey module is unused.',
        marks: [
          [4, 10],
          [11, 17],
        ],
      },
    },
  ]);
});

test('a search spans projects and the archive unless it is narrowed', async () => {
  const { world, client, titles } = await library();
  const { id } = saveSession(world, 'Here', [user('osprey')], { at: 2000 });
  const project = join(world.root, 'gone');
  const far = saveSession(world, 'There', [user('osprey')], { project, at: 1000 });
  await client.call('history/archive', { sessionId: id, archived: true });
  expect(await titles('osprey')).toEqual(['Here', 'There']);
  expect(await titles('osprey', { folder: world.project })).toEqual(['Here']);
  expect(await titles('', { onlyArchived: true })).toEqual(['Here']);
  expect(await search(client, 'osprey', { limit: 1 })).toMatchObject({
    found: [{ id }],
    hasMore: true,
  });

  await client.call('history/bringUp', { sessionId: far.id });
  const overview = await new Promise((got) => client.subscribe('overview', {}, got));
  expect(overview).toMatchObject({ projects: [{ name: 'gone' }], sessions: [{ id: far.id }] });
});

test('what was rewound or torn is not found, and hides nothing', async () => {
  const { world, titles } = await library();
  const { path } = saveSession(world, 'Birds', [
    user('osprey'),
    assistant('dodo'),
    { type: 'rewind', from: 'e1', parentId: 'e0' },
    assistant('kestrel'),
  ]);
  appendFileSync(
    path,
    '{"type":"message","id":"x","parentId":"e0","at":1,"message":{"role":"user", moa',
  );
  const found = await Promise.all(['osprey kestrel', 'dodo', 'moa'].map((words) => titles(words)));
  expect(found).toEqual([['Birds'], [], []]);
});

test('the middle of a long output is found in the file that it was saved in', async () => {
  const command = 'seq 30000; echo os$(echo prey); seq 30000';
  const agent = await startAgent({ script: [calls('bash', { command }), says('Done')] });
  await agent.run('Count');
  const row = agent.rows.find(({ kind }) => kind === 'tool');
  expect(row.outcome.text).not.toContain('osprey');
  const [{ hits }] = (await search(agent.client, 'osprey')).found;
  expect(hits).toMatchObject([{ rowId: row.id, source: 'output' }]);
  expect(hits[0].snippet.text).toContain('30000 osprey 1 2');
});

test('a long log, which a thread searches, gives what a short one does, with keys masked', async () => {
  const { world, client } = await library();
  const key = 'dummy-key-beside-an-osprey';
  knownKeys.learn('LATE_KEY', key);
  const said = [user(`The heron has ${key}`), assistant('A heron')];
  saveSession(world, 'Short', said);
  saveSession(world, 'Long', [...said, assistant('Filler. '.repeat(50_000))], { at: 1000 });
  const { found, problems } = await search(client, 'heron');
  expect([found.length, problems, found[1].hits]).toEqual([2, [], found[0].hits]);
  expect(found[1].hits[0].snippet.text).toMatch(/^The heron has (?!dummy)/);
});

test('a find counts what is shown, beyond the first page and as the conversation grows', async () => {
  const { world, engine, client } = await library();
  const filler = Array.from({ length: 600 }, (_, index) => [user, assistant][index % 2]('Nothing'));
  const { id } = saveSession(world, 'Long', [
    user('an osprey, an Osprey'),
    assistant('An **osprey**, an `osprey`, and [a link](https://example.com "an osprey")'),
    ...exchange('read', { path: 'a.txt' }, 'an\n osprey'),
    ...filler,
  ]);
  const agent = await Agent.open(world, engine, { resume: id });
  let latest;
  await client.subscribe(
    'history/find',
    { sessionId: id, text: 'an osprey' },
    (event) => (latest = event),
  );
  const counted = [
    { id: 'e0', count: 2 },
    { id: 'e1:0', count: 2 },
    { id: 'e2:0', count: 1 },
  ];
  await expect.poll(() => latest?.rows).toEqual(counted);
  await agent.run('One more: an osprey');
  const sent = agent.rows.findLast(({ kind }) => kind === 'user');
  await expect.poll(() => latest.rows).toEqual([...counted, { id: sent.id, count: 1 }]);
});
