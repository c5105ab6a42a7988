import { appendFileSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { TINY_PNG } from '../../support/world';
import {
  asLines,
  CLAUDE_FILE,
  CLAUDE_ID,
  claudeFile,
  codexFile,
  codexPath,
  inZstandard,
  item,
  reply,
  result,
  said,
  use,
  user,
} from './support';

async function start(options) {
  const world = await createWorld(options);
  const engine = await startEngine(world);
  const client = engine.connect();
  const folder = world.project;
  return {
    world,
    client,
    take: (name = 'import/run') => client.call(name, { folder, sessions: true }),
    list: () => client.call('session/list', { folder }),
    resume: (resume) => Agent.open(world, engine, { resume }),
  };
}
const states = ({ items }) => items.map(({ state, count }) => `${state} ${count}`);
const shown = ({ rows }) =>
  rows.flatMap((row) =>
    row.kind === 'tool'
      ? `${row.tool} ${row.summary}`
      : /user|assistant|text/.test(row.kind)
        ? row.text
        : [],
  );

test.each(['anthropic', 'openai-chat', 'openai-responses'])(
  "a torn, branched session of Claude Code's goes on over %s",
  async (api) => {
    const { world, take, list, resume } = await start({ api });
    const image = {
      type: 'image',
      source: { type: 'base64', media_type: 'image/png', data: TINY_PNG },
    };
    const file = claudeFile(world.project, [
      user('unseen', { isMeta: true }),
      user(
        [{ type: 'text', text: 'Fix the till<system-reminder>unseen</system-reminder>' }, image],
        { uuid: 'first' },
      ),
      reply('m0', 'unseen'),
      reply(
        'm1',
        { type: 'thinking', thinking: 'Hm', signature: 'unseen' },
        { parentUuid: 'first' },
      ),
      reply('m1', use('t1', 'ls'), { uuid: 'one' }),
      reply('m1', use('t2', 'env'), { uuid: 'two' }),
      result('t2', 'TEST_KEY=dummy-key'),
      result('t1', [{ type: 'text', text: 'x'.repeat(200_000) }], { parentUuid: 'one' }),
      user('unseen', { isSidechain: true }),
      '{"type":"assistant","uuid":"lost","mess',
      'null',
      result('nothing', 'unseen', { parentUuid: 'lost' }),
      reply('m2', use('t3', 'sleep 9')),
      user('[Request interrupted by user for tool use]'),
      user(
        '<command-message>go</command-message>\n<command-name>/go</command-name>\n<command-args>on \ud83d</command-args>',
      ),
      { type: 'from-the-future', message: 7 },
      reply('m3', use('t4', 'make')),
      '{"type":"ai-title","aiTitle":"Till repair"}',
    ]);
    world.write(CLAUDE_FILE, `\ufeff${file.replaceAll('\n', '\r\n')}{"type":"us`);
    expect(states(await take())).toEqual(['imported 1']);
    const [saved] = await list();
    expect(saved).toMatchObject({
      id: CLAUDE_ID,
      title: 'Till repair',
      updatedAt: Date.parse('2026-03-01T10:00Z'),
    });
    expect(readFileSync(saved.path, 'utf8')).not.toMatch(/dummy-key|unseen|interrupted/);
    const agent = await resume(CLAUDE_ID);
    expect(shown(agent)).toEqual([
      'Fix the till',
      'Bash ls',
      'Bash env',
      'Bash sleep 9',
      '/go on \ud83d',
      'Bash make',
    ]);
    expect(agent.rows.at(-1).text).toContain('could not be read: 3');
    expect(await agent.run('On')).toMatchObject({ cause: 'done' });
    expect(world.results).toEqual(
      [/^x+\n\[Cut/, /hidden key/, /No result/, /No result/].map((form) =>
        expect.stringMatching(form),
      ),
    );
  },
);

test('a preview writes nothing, and a second import only adds what is new to an untouched copy', async () => {
  const { world, client, take, list, resume } = await start();
  const lines = [user('One'), reply('m1', 'Heron')];
  const grow = (...more) => (
    lines.push(...more),
    world.write(CLAUDE_FILE, claudeFile(world.project, lines))
  );
  grow();
  expect([states(await take('import/preview')), await list()]).toEqual([['new 1'], []]);
  expect((await Promise.all([take(), take()])).flatMap(states).sort()).toEqual([
    'imported 1',
    'present 1',
  ]);
  expect(world.read(CLAUDE_FILE)).toBe(claudeFile(world.project, lines));
  const events = [];
  await client.subscribe('history/search', { words: 'heron', limit: 9 }, (event) =>
    events.push(event),
  );
  await expect.poll(() => JSON.stringify(events)).toContain(CLAUDE_ID);
  const agent = await resume(CLAUDE_ID);
  expect(
    Object.values(await client.call('board/standings', { folder: world.project })),
  ).toMatchObject([{ card: null }]);
  grow(
    {
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      logicalParentUuid: 'u1',
      compactMetadata: { preservedSegment: { headUuid: 'u1' } },
    },
    user('In short', { isCompactSummary: true }),
    user('Two'),
    reply('m2', 'Egret'),
  );
  expect(states(await take())).toEqual(['imported 1']);
  await agent.run('Three');
  expect(
    JSON.stringify(agent.requests[0].body.messages).match(
      /"One|Heron|In short|Egret|held in Claude/g,
    ),
  ).toEqual(['In short', 'Heron', 'Egret', 'held in Claude']);
  grow(user('Four'));
  expect([states(await take()), (await list()).length]).toEqual([['present 1'], 1]);
});

test("Codex's fork has the start of its compressed base, without what was injected or taken back", async () => {
  const { world, take, list, resume } = await start({ api: 'anthropic' });
  const [base, fork] = ['1', '2'].map((end) => `019c0000-0000-7000-8000-00000000000${end}`);
  const cwd = world.project;
  const baseLines = [
    said('developer', 'unseen'),
    said('user', `<environment_context>\n<cwd>${cwd}</cwd>\n</environment_context>`),
    said('user', '# AGENTS.md instructions for /p\nunseen'),
    said('user', '<b>Fix</b>'),
    { type: 'event_msg', payload: { type: 'user_message', message: 'unseen' } },
    item({ type: 'reasoning', summary: [], encrypted_content: 'unseen' }),
    item({ type: 'function_call', name: 'exec_command', arguments: '{"cmd":"ls"}', call_id: 'a' }),
    item({
      type: 'custom_tool_call',
      name: 'apply_patch',
      input: '*** Begin Patch\n*** Add File: b.txt',
      call_id: 'b',
    }),
    item({
      type: 'function_call_output',
      call_id: 'a',
      output: '{"output":"a.txt","metadata":{"exit_code":0}}',
    }),
    item({
      type: 'custom_tool_call_output',
      call_id: 'b',
      output: [{ type: 'input_text', text: 'Added' }],
    }),
    said('assistant', 'Fixed'),
    said('user', 'Only in the base'),
  ];
  world.write(`${codexPath(base)}.zst`, inZstandard(codexFile({ id: base, cwd }, baseLines)));
  const undone = { type: 'event_msg', payload: { type: 'thread_rolled_back', num_turns: 1 } };
  const history_base = { thread_id: base, end_ordinal_exclusive: baseLines.length };
  world.write(
    codexPath(fork),
    codexFile({ id: fork, cwd, history_base }, [
      said('user', 'unseen'),
      said('assistant', 'unseen'),
      undone,
      said('user', 'Again'),
    ]),
  );
  world.write(
    '../.codex/session_index.jsonl',
    asLines(['Old', 'The fork'].map((thread_name) => ({ id: fork, thread_name }))),
  );
  expect(states(await take())).toEqual(['imported 2']);
  const all = await list();
  expect(new Set(all.map(({ id }) => id.slice(0, 8))).size).toBe(2);
  const agent = await resume(all.find(({ title }) => title === 'The fork').id);
  expect(shown(agent)).toEqual([
    '<b>Fix</b>',
    'exec_command ls',
    'apply_patch b.txt',
    'Fixed',
    'Again',
  ]);
  expect(await agent.run('On')).toMatchObject({ cause: 'done' });
  expect([world.results, JSON.stringify(agent.requests).includes('unseen')]).toEqual([
    ['a.txt', 'Added'],
    false,
  ]);
});

test('a session far larger than the window can be continued', async () => {
  const { world, take, resume } = await start({
    settings: { modelOverrides: { 'test/scripted': { contextWindow: 16_000 } } },
  });
  const turn = (n) => [
    user(`Step ${n}`),
    reply(`m${n}`, use(`t${n}`, 'ls')),
    result(`t${n}`, 'word '.repeat(400)),
  ];
  world.write(
    CLAUDE_FILE,
    claudeFile(world.project, Array.from({ length: 1000 }, (_, n) => turn(n)).flat()),
  );
  await take();
  const agent = await resume(CLAUDE_ID);
  expect(await agent.run('On')).toMatchObject({ cause: 'done' });
  expect(JSON.stringify(agent.requests.at(-1).body).length).toBeLessThan(64_000);
});

test('odd files are passed over or named, and those of folders that are gone are kept', async () => {
  const { world, take, list } = await start();
  const put = (name, text) => world.write(`../.claude/projects/-shop/${name}.jsonl`, text);
  put('empty', '');
  put('binary', Buffer.from([0, 255, 10, 1]));
  put('cleared', claudeFile(world.project, [user('<command-name>/clear</command-name>')]));
  put('nowhere', claudeFile(undefined, [user('A')]));
  put('worktree', claudeFile(world.path('.claude/worktrees/gone'), [user('In a worktree')]));
  put('gone', claudeFile(world.path('../gone'), [user('Elsewhere')]));
  put(CLAUDE_ID, claudeFile(world.project, [user('Held inside Coppice')]));
  const hosted = '../.coppice/projects/other/sessions/a.jsonl';
  world.write(
    hosted,
    asLines([{ type: 'session', version: 1, cwd: world.project, agent: 'claude' }]),
  );
  appendFileSync(
    world.path(hosted),
    asLines([{ type: 'state', key: 'any', value: { id: CLAUDE_ID } }]),
  );
  const { items, problems } = await take();
  expect(items.map(({ name, state }) => `${name} ${state}`).sort()).toEqual([
    'gone imported',
    'shop imported',
  ]);
  expect([problems, await list()]).toMatchObject([
    [expect.stringContaining('nowhere.jsonl')],
    [{ title: 'In a worktree', cwd: world.project }],
  ]);
});
