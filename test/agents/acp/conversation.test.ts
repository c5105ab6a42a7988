import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { guestOf } from '../../support/guests';
import { undo } from '../../support/undo';
import { TINY_PNG } from '../../support/world';
import { outcomes, startHosted } from './support';

const IMAGE = { type: 'image', mediaType: 'image/png', data: TINY_PNG };
const spent = (amount) => ({
  update: {
    sessionUpdate: 'usage_update',
    used: 900,
    size: 8000,
    cost: { amount, currency: 'USD' },
  },
});

test('text, thinking, diffs, plans, images and usage become our conversation, and undo tells the agent', async () => {
  const entries = [{ content: 'Mend it', status: 'in_progress', priority: 'high' }];
  const picture = { type: 'image', mimeType: 'image/png', data: TINY_PNG };
  const { agent, world, hosted } = await startHosted({
    Mend: [
      { think: 'Hmm.', say: 'On it now.' },
      { update: { sessionUpdate: 'plan', entries } },
      { update: { sessionUpdate: 'of_a_later_version' } },
      { edit: 'a.txt', text: 'new\n' },
      { run: 'echo made | tee b.txt', asks: false },
      { update: { sessionUpdate: 'agent_message_chunk', content: picture } },
      spent(0.25),
      {
        say: 'Mended.',
        end: { stopReason: 'end_turn', usage: { inputTokens: 70, outputTokens: 5 } },
      },
    ],
    Again: [spent(0.75)],
  });
  await agent.send('Mend @a.txt', [IMAGE]);
  expect(await agent.approval()).toMatchObject({
    tool: 'edit',
    summary: 'a.txt',
    preview: { type: 'diff', added: 1, removed: 1 },
  });
  await agent.answer('always');
  expect(await agent.ended()).toEqual({ cause: 'done' });
  expect(hosted.heard('answer')).toMatchObject([{ optionId: 'allow_once!' }]);
  expect(hosted.heard('session/prompt')[0].prompt.map(({ type }) => type)).toEqual([
    'text',
    'image',
    'resource_link',
  ]);
  expect(agent.rows).toMatchObject([
    { kind: 'user' },
    { kind: 'notice', text: expect.stringContaining("outside Coppice's sandbox") },
    { kind: 'thinking', text: 'Hmm.' },
    { kind: 'text', text: 'On it now.' },
    { tool: 'edit', outcome: { view: { path: 'a.txt', hunks: [{ lines: ['-old', '+new'] }] } } },
    { tool: 'bash', summary: 'echo made | tee b.txt', outcome: { text: 'made\n' } },
    { tool: 'image', outcome: { images: [{ index: 0 }] } },
    { kind: 'text', text: 'Mended.' },
  ]);
  expect(agent.rows[5].sandbox).toBe('outside');
  expect(agent.events.some(({ type }) => type === 'reply_delta')).toBe(true);
  expect(agent.state).toMatchObject({
    model: 'small/small',
    contextTokens: 900,
    contextWindow: 8000,
    usage: { input: 70, output: 5 },
    checklist: [{ content: 'Mend it', status: 'in_progress' }],
  });

  // Outside a worktree, what it has named is its doing beyond doubt.
  await undo(agent);
  expect([world.read('a.txt'), world.has('b.txt'), hosted.alive()]).toEqual(['old\n', false, []]);
  await agent.run('Again');
  expect(hosted.prompts()[1]).toMatch(/took back changes in a.txt, b.txt[^]*Again$/);
  expect(agent.rows.map(({ text }) => text)).not.toContain('Replayed');
  expect((await agent.call('session/figures')).cost).toBe(0.75);
  expect(agent.requests).toEqual([]);
});

test('rules answer its requests, a guest sees no denied file, and a no reaches it with its reason', async () => {
  const permissions = { deny: ['bash(touch *)', 'read(kept.txt)'], allow: ['bash(mkdir *)'] };
  const patch = {
    sessionUpdate: 'tool_call',
    toolCallId: 'patch',
    title: 'Patch',
    kind: 'edit',
    status: 'completed',
    locations: [{ path: 'b.txt' }, { path: 'kept.txt' }],
    rawInput: { patch: '-Hidden words' },
  };
  const { agent, world, hosted } = await startHosted(
    {
      Rules: [
        { run: 'touch x' },
        { read: 'kept.txt' },
        { run: 'mkdir y' },
        { read: 'kept.txt', asks: false },
        { update: patch },
        { say: 'Over.' },
      ],
      Edit: [{ edit: 'a.txt', text: 'new\n', givesUp: true }],
    },
    { settings: { permissions }, files: { 'a.txt': 'old\n', 'kept.txt': 'Hidden words' } },
  );
  await agent.run('Rules');
  expect([world.has('x'), world.has('y'), hosted.prompts().length]).toEqual([false, true, 1]);
  expect(outcomes(agent)).toEqual([
    expect.stringContaining('bash(touch *)'),
    expect.stringContaining('read(kept.txt)'),
    '',
    'Hidden words',
    '',
  ]);
  const guest = await guestOf(agent, 'driver', { seesOutput: true });
  const events = [];
  await guest.subscribe('session', { sessionId: agent.id }, (event) => events.push(event));
  await expect.poll(() => events[0]?.page.rows).toHaveLength(8);
  expect(JSON.stringify(events)).not.toContain('Hidden words');
  const choice = { sessionId: agent.id, option: 'mode', value: 'auto' };
  await expect(guest.call('agent/choose', choice)).rejects.toThrow();

  await guest.call('session/send', { sessionId: agent.id, text: 'Edit' });
  await agent.answer('deny', { feedback: 'Use b.txt' });
  expect(await agent.ended()).toEqual({ cause: 'done' });
  expect(hosted.prompts().at(-1)).toContain('They said: Use b.txt');
  expect(world.read('a.txt')).toBe('old\n');
});

test('what has no copy is asked about in any mode, and an approved edit outside the project is undone', async () => {
  const { agent, world } = await startHosted(
    { Go: [{ run: 'rm .env' }, { edit: '../outside.txt', text: 'new\n' }, { say: 'Over.' }] },
    {
      mode: 'auto',
      files: { '.env': 'x', '.gitignore': '.env' },
      settings: { permissions: { deny: ['read(.env)'] } },
    },
  );
  await agent.send('Go');
  expect((await agent.approval()).reason).toContain('Undo could not bring back .env');
  await agent.answer('deny');
  await expect.poll(() => agent.state.approvals[0]?.tool).toBe('write');
  await agent.answer('allow');
  await agent.ended();
  expect([world.has('.env'), world.read('../outside.txt')]).toEqual([true, 'new\n']);
  await undo(agent);
  expect(existsSync(world.path('../outside.txt'))).toBe(false);
});

test('its mode is set for each prompt, and its models and commands are offered in place of ours', async () => {
  const { agent, hosted } = await startHosted({
    Plan: [{ say: '<proposed_plan>\n1. Do it\n</proposed_plan>' }],
  });
  const set = () => hosted.heard('session/set_config_option').map(({ value }) => value);
  const offered = async (text) =>
    (await agent.call('session/complete', { text })).items.map(({ value }) => value);
  await expect
    .poll(() => offered('/'))
    .toEqual(expect.arrayContaining(['/undo', '/model', '/review']));

  for (const ours of ['/compact', '/fork', '/effort']) expect(await offered(ours)).toEqual([]);
  expect(await offered('/model ')).toEqual(['small', 'large']);
  await expect(agent.send('/model huge')).rejects.toThrow('not one of small, large');
  await agent.send('/model LARGE');
  await agent.run('/review the tests');
  expect([agent.state.model, set().at(-1), hosted.prompts()]).toEqual([
    'small/large',
    'default',
    ['/review the tests'],
  ]);
  await agent.run(' /review');
  expect(hosted.prompts()[1]).toMatch(/^Message:/);

  await agent.call('session/choose', { choices: { model: 'huge' } });
  await expect
    .poll(() => agent.rows.at(-1).text)
    .toContain('does not take the model "huge". It has small, large.');
  await agent.run('/plan Plan it');
  expect(set().at(-1)).toBe('plan');
  expect(await agent.call('plan/get')).toMatchObject({ text: '1. Do it', mode: 'review' });
  await agent.call('plan/accept');
  await agent.ended();
  expect([set().at(-1), hosted.heard('start').length]).toEqual(['default', 1]);
});

test('budgets and the limit on requests pause it between two rounds of calls', async () => {
  const touch = (name) => ({ run: `touch ${name}`, givesUp: true });
  const { agent, world, hosted } = await startHosted(
    {
      Spend: [spent(0.5), touch('a'), spent(1.25), touch('b'), touch('c')],
      Day: [spent(0.75), touch('d'), { say: 'Within the run.' }],
      Rounds: [touch('e'), touch('f'), touch('g')],
    },
    { mode: 'auto', settings: { budget: { perRun: 1 } } },
  );
  expect(await agent.run('Spend')).toEqual({
    cause: 'stopped',
    error: expect.stringContaining('this run has cost $1.25'),
  });
  expect([world.has('b'), world.has('c'), hosted.alive()]).toEqual([true, false, []]);

  world.configure({ budget: { perDay: 1 } });
  expect((await agent.run('Day')).error).toContain('today has cost $1.25');
  expect(hosted.prompts()).toHaveLength(1);
  await agent.call('session/continue');
  await expect.poll(() => world.has('d')).toBe(true);
  expect(await agent.ended()).toEqual({ cause: 'done' });
  expect((await agent.call('session/figures')).cost).toBe(2);

  world.configure({ budget: {}, maxTurns: 2 });
  expect(await agent.run('Rounds')).toEqual({ cause: 'max_turns' });
  expect([world.has('f'), world.has('g')]).toEqual([true, false]);
});
