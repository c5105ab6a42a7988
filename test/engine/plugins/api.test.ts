import { expect, test } from 'vitest';
import { startAgent } from '../../support/agent';
import { calls, says } from '../../support/world';
import { example, startWithPlugins } from './support';

const sent = (request) => JSON.stringify(request.body);
const tool = (more) => ({
  description: 'A tool.',
  parameters: { type: 'object' },
  execute: () => ({ content: [{ type: 'text', text: 'ran' }] }),
  ...more,
});

test('settings get their defaults, and a wrong one warns', async () => {
  const count = calls('word_count', { path: 'a.txt' });
  const agent = await startWithPlugins(
    { 'count.ts': example('word-count.ts') },
    { files: { 'a.txt': 'a bb ccc' }, script: [count, says('Ok'), count] },
  );
  agent.world.configure({ plugins: { settings: { count: { shortest: 'two' } } } });
  await agent.run('Go');
  expect(agent.state.warnings).toEqual([expect.stringContaining('count.shortest" is ignored')]);
  agent.world.configure({ plugins: { settings: { count: { shortest: 2 } } } });
  await agent.run('Go');
  expect([agent.world.results, agent.state.warnings]).toEqual([['3 words', '2 words'], []]);
});

test('a command asks the user, shows a status, and its rules and guard hold', async () => {
  const script = [
    calls('write', { path: 'a', content: 'a' }),
    calls('bash', { command: 'git push' }),
  ];
  const agent = await startWithPlugins({ 'freeze.ts': example('freeze.ts') }, { script });
  const command = agent.send('/freeze');
  await expect.poll(() => agent.state.questions).toMatchObject([{ type: 'input', title: 'Why?' }]);
  await agent.call('question/answer', {
    questionId: agent.state.questions[0].id,
    answer: 'release',
  });
  expect((await command).view.text).toBe('Frozen.');
  expect([agent.state.questions, agent.state.statusItems]).toEqual([[], ['Frozen']]);
  await agent.send('Go');
  expect((await agent.approval()).reason).toContain('the plugin freeze');
  expect(agent.world.results).toEqual(['Refused: Edits are frozen: release']);
});

test('a question is answered with no when nobody is there, and by a stop', async () => {
  const answers = [];
  const asking = (api) =>
    api.on('before_request', async (_event, { session }) => {
      answers.push(await session.ui.confirm({ title: 'Sure?' }));
    });
  const agent = await startAgent({ plugins: { asking } });
  await agent.send('Go');
  await expect.poll(() => agent.state.status).toBe('approval');
  await agent.call('session/stop');
  await agent.client.call('session/start', {
    folder: agent.world.project,
    resume: agent.id,
    unattended: true,
  });
  expect([(await agent.run('Go')).cause, answers]).toEqual(['done', [false, false]]);
});

test.for([
  ['yes', true],
  ['no', false],
  ['', false],
])('the answer "%s" to a confirm is %s', async ([answer, meaning]) => {
  const confirmed = Promise.withResolvers();
  const asking = (api) =>
    api.on('before_request', (_event, { session }) =>
      session.ui.confirm({ title: 'Sure?' }).then(confirmed.resolve),
    );
  const agent = await startAgent({ git: false, plugins: { asking } });
  await agent.send('Go');
  await expect.poll(() => agent.state.questions).toHaveLength(1);
  await agent.call('question/answer', { questionId: agent.state.questions[0].id, answer });
  expect(await confirmed.promise).toBe(meaning);
});

test('a multi-select gives the ticked values in order, and nothing when dismissed or headless', async () => {
  const options = ['a', 'b', 'c'].map((value) => ({ value }));
  const picking = (api) =>
    api.registerCommand({
      name: 'pick',
      async run(text, { session }) {
        const picked = await session.ui.multiSelect({ title: 'Which?', options, initial: [text] });
        return { view: { type: 'text', text: JSON.stringify(picked) ?? 'nothing' } };
      },
    });
  const agent = await startAgent({ git: false, plugins: { picking } });
  const answer = (answer) =>
    agent.call('question/answer', { questionId: agent.state.questions[0].id, answer });
  for (const [given, result] of [
    [['c', 'a', 'c'], '["a","c"]'],
    [[], '[]'],
    [undefined, 'nothing'],
  ]) {
    const command = agent.send('/pick b');
    await expect
      .poll(() => agent.state.questions)
      .toMatchObject([{ type: 'multiSelect', initial: ['b'] }]);
    await expect(answer(['a', 'z'])).rejects.toThrow('not an option');
    await expect(answer('a')).rejects.toThrow('with a list');
    await answer(given);
    expect((await command).view.text).toBe(result);
  }
  await expect(agent.send('/pick z')).rejects.toThrow('"initial"');
  const headless = await agent.client.call('session/start', {
    folder: agent.world.project,
    unattended: true,
  });
  expect(
    (await agent.call('session/send', { sessionId: headless.sessionId, text: '/pick b' })).view
      .text,
  ).toBe('nothing');
});

test('a provider of a plugin is listed and used', async () => {
  const echo = (api) =>
    api.registerProvider({
      name: 'echo',
      models: () => [{ id: 'back', contextWindow: 50_000 }],
      async *stream(id, { messages }) {
        yield { type: 'text', text: `${id}: ${messages.at(-1).content[0].text}` };
        yield { type: 'end', stop: 'end' };
      },
    });
  const agent = await startAgent({ plugins: { echo } });
  expect(await agent.call('provider/list')).toContainEqual(
    expect.objectContaining({ name: 'echo' }),
  );
  await agent.call('session/choose', { choices: { model: 'echo/back' } });
  await agent.run('Hello');
  expect([agent.rows.at(-1).text, agent.state.contextWindow]).toEqual(['back: Hello', 50_000]);
});

test('permissionsAs lends a tool the rules of another, and a subject makes "always" exact', async () => {
  const lent = (api) => {
    api.registerTool(tool({ name: 'make', kind: 'exec', permissionsAs: 'bash' }));
    api.registerTool(tool({ name: 'visit', subject: ({ host }) => host }));
  };
  const agent = await startAgent({
    mode: 'review',
    plugins: { lent },
    settings: { permissions: { allow: ['bash(make *)'], deny: ['make(*clean*)'] } },
    script: [
      calls('make', { command: 'make all' }),
      calls('make', { command: 'make clean' }),
      calls('visit', { host: '*.test' }),
    ],
  });
  await agent.send('Go');
  expect((await agent.approval()).rules).toEqual(['visit(\\*.test)']);
  expect(agent.world.results).toEqual(['ran', expect.stringContaining('Refused')]);
});

test('replaced history leaves the window whole, and parts no call from its result', async () => {
  const forget = (api) =>
    api.on('turn_end', ({ results }, { session }) => {
      if (results.length > 0) session.replaceHistory({ text: 'All that matters', keep: 1 });
    });
  const agent = await startAgent({
    plugins: { forget },
    files: { a: 'content' },
    script: [calls('read', { path: 'a' })],
  });
  await agent.run('The heron');
  expect(sent(agent.requests[1])).toMatch(/All that matters.*tool_calls.*content/);
  expect(sent(agent.requests[1])).not.toContain('heron');
  expect(agent.rows.map(({ kind }) => kind)).toEqual(['user', 'tool', 'compaction', 'text']);
});

test('a subagent has only its tools and its prompt, and only its report returns', async () => {
  const agent = await startWithPlugins(
    { 'look.ts': example('second-look.ts') },
    {
      files: { a: 'secret of a' },
      script: [
        calls('second_look', { question: 'What is in a?' }),
        calls('bash', { command: 'touch b' }),
        calls('read', { path: 'a' }),
        { ...says('A secret.'), usage: { output: 1000 } },
      ],
    },
  );
  await agent.run('The heron');
  expect(agent.requests[1].toolNames).toEqual(['read', 'glob', 'grep']);
  expect(sent(agent.requests[3])).not.toContain('heron');
  expect([agent.world.results, agent.world.has('b')]).toEqual([['A secret.'], false]);
  expect(agent.state.usage.output).toBeGreaterThan(1000);
  expect(await agent.client.call('session/list', { folder: agent.world.project })).toHaveLength(1);
});

test("a subagent's calls are approved, stopped and undone through its parent", async () => {
  const execute = async (_args, { session, signal }) => {
    const { text } = await session.runSubagent({
      name: 'Scribe',
      prompt: 'Write',
      history: 'full',
      signal,
    });
    return { content: [{ type: 'text', text }] };
  };
  const agent = await startAgent({
    mode: 'review',
    plugins: { hand: (api) => api.registerTool(tool({ name: 'hand', kind: 'read', execute })) },
    script: [
      calls('hand'),
      calls('write', { path: 'a', content: 'a' }),
      calls('write', { path: 'b', content: 'b' }),
    ],
  });
  await agent.send('The heron');
  expect((await agent.approval()).reason).toMatch(/^Scribe/);
  expect(sent(agent.requests[1])).toContain('heron');
  await agent.answer('allow');
  await expect.poll(() => agent.state.approvals[0]?.args.path).toBe('b');
  await agent.call('session/stop');
  expect([agent.world.has('a'), agent.state.approvals]).toEqual([true, []]);
  await agent.call('restore/apply', { target: { type: 'undo' } });
  expect(agent.world.has('a')).toBe(false);
});

test('a malformed view or question is named, and spoils neither the run nor the log', async () => {
  const circle = { type: 'table' };
  circle.rows = circle;
  const showing = (view) => () => ({ content: [], view });
  const plugin = (api) => {
    api.registerTool(tool({ name: 'circle', execute: showing(circle) }));
    api.registerCommand({ name: 'half', run: showing({ type: 'diff' }) });
    api.registerCommand({ name: 'mixed', run: showing({ type: 'table', rows: [[1, null]] }) });
    api.registerCommand({
      name: 'pick',
      run: (_text, { session }) => session.ui.select({ title: 'Which?', options: ['a'] }),
    });
  };
  const agent = await startAgent({ git: false, plugins: { plugin }, script: [calls('circle')] });
  expect((await agent.run('Go')).cause).toBe('done');
  expect(agent.rows[1].outcome.view.text).toContain('"view.rows" cannot be drawn');
  expect((await agent.send('/half')).view.text).toContain('"view.path" cannot be drawn');
  expect((await agent.send('/mixed')).view.rows).toEqual([['1', '']]);
  await expect(agent.send('/pick')).rejects.toThrow('{ value, label }');
});

test("a hook's malformed change is reported under its plugin's name, and is not made", async () => {
  const sloppy = (api) => {
    api.on('system_prompt', () => ({ prompt: 5 }));
    api.on('assistant_message', ({ message }) => ({ message: { ...message, content: 'Hi' } }));
    api.on('user_prompt', () => ({ deny: false }));
    api.on('turn_end', () => ({ stop: null }));
  };
  const agent = await startAgent({ git: false, plugins: { sloppy }, script: [says('Hello')] });
  expect((await agent.run('Go')).cause).toBe('done');
  expect(agent.rows.map(({ text }) => text)).toEqual([
    'Go',
    expect.stringMatching(/"sloppy" failed.*wrong "prompt"/),
    expect.stringMatching(/"sloppy" failed.*wrong "message.content"/),
    'Hello',
  ]);
});
