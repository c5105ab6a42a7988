import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { noteOnUnknownArguments } from '../../../main/core/arguments';
import { Agent, createWorld, runCalls, startAgent, startEngine } from '../../support/agent';
import { sandboxWorks } from '../../support/sandbox';
import { APIS, calls, says } from '../../support/world';

const notesIn = ({ userTexts }) =>
  userTexts.join('\n').match(/<note>Your situation[^]*?<\/note>/g) ?? [];

async function inWorktree(options, params = {}) {
  const world = await createWorld(options);
  const engine = await startEngine(world);
  const { folder } = await engine
    .connect()
    .call('worktree/create', { folder: world.project, name: 'fix-the-failing-test' });
  return Agent.open(world, engine, { folder, ...params });
}

function undescribed(schema, path) {
  const inner = [schema.items ?? [], schema.anyOf ?? []]
    .flat()
    .flatMap((each) => undescribed(each, path));
  return Object.entries(schema.properties ?? {})
    .flatMap(([name, each]) => [
      ...(each.description ? [] : [`${path}.${name}`]),
      ...undescribed(each, `${path}.${name}`),
    ])
    .concat(inner);
}

test('every parameter of every bundled tool has a description', async () => {
  let tools = [];
  const world = await createWorld({
    script: [calls('team_create', { name: 'crew' })],
    settings: { plugins: { settings: { web: { searxng: 'http://search.example' } } } },
  });
  const seen = (api) =>
    api.on(
      'before_request',
      (_event, { session }) => void tools.push(...api.experimental.listTools(session)),
    );
  const agent = await Agent.open(world, await startEngine(world, { seen }), {
    choices: { mode: 'auto' },
  });
  await agent.run('Start a team');
  tools = [...new Map(tools.map((tool) => [tool.name, tool])).values()];
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['team_create', 'team_land', 'web_search', 'recall', 'goal']),
  );
  expect(tools.flatMap(({ name, parameters }) => undescribed(parameters, name))).toEqual([]);
});

describe.each(APIS)('%s', (api) => {
  test.each([
    [16_384, 4800],
    [200_000, 9000],
  ])('at a window of %i the first request has at most %i bytes', async (contextWindow, bytes) => {
    const settings = {
      sandbox: {},
      worktree: { check: 'npm test' },
      modelOverrides: { 'test/scripted': { contextWindow } },
    };
    const agent = await inWorktree({ api, settings, contextWindow: 200_000 });
    // The makers' own services take more: a search tool, and a flag on each tool.
    const service = { anthropic: 'anthropic', 'openai-responses': 'openai' }[api];
    agent.world.configure({ providers: { test: { ...agent.world.provider(api), service } } });
    await agent.run('Fix the failing test');
    const [first] = agent.requests;
    expect(first.toolNames.slice(0, 6)).toEqual(['read', 'write', 'edit', 'bash', 'glob', 'grep']);
    expect(first.system).toContain(sandboxWorks ? '$TMPDIR' : 'Sandbox: none');
    expect(first.bytes).toBeLessThanOrEqual(bytes);
  });
});

test('the prompt tells the situation, and a note each change of it', async () => {
  const agent = await inWorktree({ settings: { worktree: { check: 'make check' } } });
  await agent.run('One');
  await agent.run('Two');
  const { system } = agent.requests[0];
  expect(system).toMatch(
    /Mode: edits.*\nSandbox: none\nWorktree: .*fix-the-failing-test.*user lands it on main.*COPPICE_PORT.*\nCheck: `make check`/,
  );
  expect(notesIn(agent.requests[1])).toEqual([]);

  await agent.call('session/choose', { choices: { mode: 'review' } });
  agent.world.configure({ worktree: {}, sandbox: {} });
  await agent.run('Three');
  await agent.run('Four');
  const [note, ...more] = notesIn(agent.requests[3]);
  expect(note).toMatch(/Mode: review[^]*Check: none/);
  if (sandboxWorks) expect(note).toContain('Sandbox: commands write only');
  expect([note.includes('Worktree'), more, agent.requests[3].system]).toEqual([false, [], system]);
});

test.runIf(sandboxWorks && process.platform === 'linux')(
  'a sandbox is not tried before the first request, and one that then fails is told of',
  async () => {
    const world = await createWorld({
      settings: { sandbox: {} },
      script: [calls('bash', { command: 'true' })],
    });
    world.write('../bin/bwrap', '#!/bin/sh\nexit 1\n');
    chmodSync(world.path('../bin/bwrap'), 0o755);
    world.environment.PATH = `${world.path('../bin')}:${world.environment.PATH}`;
    await (
      await Agent.open(world, await startEngine(world), { choices: { mode: 'auto' } })
    ).run('Go');
    const [first, second] = world.model.requests.map(({ body }) => JSON.stringify(body.messages));
    expect(first).toContain('Sandbox: commands write only here');
    expect(second).toContain('Your situation is now:\\nSandbox: none');
  },
);

test('a conversation that leaves its worktree hears so', async () => {
  const agent = await inWorktree({});
  await agent.run('One');
  const { sessionId } = await agent.call('session/move');
  await agent.client.call('session/send', { sessionId, text: 'Two' });
  await expect.poll(() => agent.requests.length).toBe(2);
  expect(agent.requests[1].system).not.toContain('Worktree');
  expect(notesIn(agent.requests[1])).toEqual([expect.stringContaining('Worktree: none')]);
});

test('a subagent is told its own mode, and a fork its own worktree', async () => {
  const steps = [
    calls('task', { agent: 'explore', prompt: 'Look about' }),
    calls('task', { prompt: 'Build it', isolation: 'worktree' }),
  ];
  const isChild = ({ userTexts }) => /Look about|Build it/.test(userTexts.join());
  const agent = await startAgent({
    script: (request) => (isChild(request) ? says('Report') : steps.shift()),
  });
  await agent.run('Go');
  await expect.poll(() => agent.requests.filter(isChild).length).toBe(2);
  const [explorer, fork] = agent.requests.filter(isChild);
  expect(explorer.system).toContain('Mode: plan');
  expect(fork.system).toBe(agent.requests[0].system);
  expect(notesIn(fork)).toEqual([
    expect.stringMatching(/:\nFolder: .*\nWorktree: .*lands it on main/),
  ]);
});

test('a member of a team is told that the lead lands its branch', async () => {
  const steps = [
    calls('team_create', { name: 'crew' }),
    calls('team_add', { name: 'ann', prompt: 'Work' }),
  ];
  const isMember = ({ system }) => system.includes('You are ann');
  const agent = await startAgent({
    script: (request) => (isMember(request) ? says('Done') : steps.shift()),
  });
  await agent.run('Start a team');
  await expect
    .poll(() => agent.requests.find(isMember)?.system)
    .toContain('The lead lands it on main');
});

test('an unknown argument is named, whether the call works or fails', async () => {
  const world = await runCalls(
    [
      calls('read', { path: 'a.txt', colour: true }),
      calls('read', { where: 'a.txt' }),
      calls('read', { path: 'a.txt' }),
    ],
    { files: { 'a.txt': 'needle' } },
  );
  expect(world.results).toEqual([
    expect.stringMatching(/needle[^]*Unknown to read.*"colour"\. It takes: path/),
    expect.stringMatching(/Wrong arguments[^]*"where"/),
    expect.not.stringContaining('Unknown'),
  ]);
});

test.each([
  [{ properties: {} }, { a: 1 }, '"a". It takes: no arguments'],
  [{ properties: { a: {} }, additionalProperties: false }, { constructor: 1 }, '"constructor"'],
  [
    { properties: { a: { items: { properties: { b: {} } } } } },
    { a: [{ c: 1 }, { c: 2 }] },
    ': "a[].c".',
  ],
  [{ properties: { a: { type: 'object' } } }, { a: { c: 1 } }, undefined],
  [{ additionalProperties: true }, { a: 1 }, undefined],
  [{ properties: { a: {} }, additionalProperties: { type: 'string' } }, { b: 'c' }, undefined],
  [{ anyOf: [{ properties: { a: {} } }] }, { a: 1 }, undefined],
])('the schema %j and the arguments %j give the note %s', (parameters, args, part) => {
  const note = noteOnUnknownArguments({ name: 'tool', parameters }, args);
  expect(note).toEqual(part && expect.stringContaining(part));
});
