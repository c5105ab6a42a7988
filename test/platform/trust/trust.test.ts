import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { relative } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadConfiguration } from '../../../main/platform/config/configuration';
import { Home } from '../../../main/platform/config/home';
import { splitByTrust } from '../../../main/platform/trust/tightening';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { guestOf } from '../../support/guests';
import { calls, says } from '../../support/world';

const FILE = '.coppice/config.json';
const AUTO = { permissions: { mode: 'auto' } };
const OLD_RECORD = {
  version: 1,
  trusted: ['594e73700b216bbc26d3a5e2d271b95d838446641394c3023a6ae64cd63350df'],
  declined: [],
  items: [
    'a7897669b82536daca96cf46e06dcaecbe99c011f7c93192445cab485acfa7d1',
    'd82110b60c16de0bcea469ba542868dd557d5e6f10ba7e8793ccca3f064247c9',
  ],
};
const user = (settings = {}) => ({ settings, hasProvider: (name) => name === 'mine' });
const waitingIn = (project, own) =>
  splitByTrust(project, user(own)).waiting.map(({ name }) => name);
const load = (world, cwd = world.project) =>
  loadConfiguration(new Home(world.environment), world.environment, { id: 'shop-1', cwd });

async function openProject(settings, options = {}) {
  const world = await createWorld({ files: { [FILE]: JSON.stringify(settings) }, ...options });
  const watch = async (engine, params) => {
    const agent = await Agent.open(world, engine, params);
    await agent.client.subscribe(
      'protection',
      { sessionId: agent.id },
      ({ trust }) => (agent.trust = trust),
    );
    agent.answerTrust = (trust) =>
      agent.call('trust/answer', { fingerprint: agent.trust.fingerprint, trust });
    return agent;
  };
  return { world, watch, agent: await watch(await startEngine(world)) };
}

test('what only tightens needs no trust', () => {
  const project = {
    permissions: { deny: ['write'], softDeny: ['bash(x)'], ask: ['read'], mode: 'review' },
    maxTurns: 10,
    maxRetries: 0,
    tools: { disabled: ['bash'] },
    thinking: 'max',
    model: 'mine/large',
  };
  expect(splitByTrust(project, user())).toEqual({ harmless: project, waiting: [] });
});

test.each([
  [
    { permissions: { allow: ['bash'], disabledPresets: ['guard'] } },
    {},
    ['permissions.allow', 'permissions.disabledPresets'],
  ],
  [AUTO, {}, ['permissions.mode']],
  [{ permissions: { mode: 'review' } }, { permissions: { mode: 'ask' } }, ['permissions.mode']],
  [{ maxTurns: 0, maxRetries: 6 }, {}, ['maxTurns', 'maxRetries']],
  [{ maxTurns: 100 }, { maxTurns: 20 }, ['maxTurns']],
  [{ maxTurns: 1000 }, { maxTurns: 0 }, []],
  [{ model: 'theirs/m', providers: { theirs: {} } }, {}, ['model', 'providers.theirs']],
  [
    { sandbox: { enabled: false }, plugins: { disabled: ['x'] } },
    {},
    ['sandbox.enabled', 'plugins.disabled'],
  ],
  [{ shell: { path: './sh' }, judgeModel: 'mine/m' }, {}, ['shell.path', 'judgeModel']],
])('%j waits', (project, own, names) => {
  expect(waitingIn(project, own)).toEqual(names);
});

test('a setting that is added later waits', () => {
  const name = fc.stringMatching(/^new[a-z]{0,8}$/);
  const value = fc.oneof(
    fc.string(),
    fc.boolean(),
    fc.array(fc.string()),
    fc.record({ a: fc.nat() }),
  );
  fc.assert(
    fc.property(name, value, fc.constantFrom('', 'permissions', 'tools'), (key, inner, section) => {
      const project = section ? { [section]: { [key]: inner } } : { [key]: inner };
      expect(splitByTrust(project, user())).toEqual({ harmless: {}, waiting: [expect.anything()] });
    }),
  );
});

test('an answer is kept through harmless edits, and lapses when what waits changes', async () => {
  const { world, agent, watch } = await openProject(AUTO);
  expect(agent.trust).toMatchObject({
    state: 'waiting',
    items: [{ name: 'permissions.mode', value: 'auto', source: FILE }],
  });
  expect(agent.state.mode).toBe('edits');
  await agent.answerTrust(true);
  await expect.poll(() => agent.state.mode).toBe('auto');

  world.write(
    FILE,
    '// Ours\n{ "thinking": "low", "permissions": { "mode": "auto", "deny": ["write"] } }',
  );
  const later = await watch(await startEngine(world));
  expect(later.trust.state).toBe('trusted');

  world.write(FILE, JSON.stringify({ ...AUTO, shell: { path: '/bin/sh' } }));
  await later.run('Go');
  expect(later.state.mode).toBe('edits');
  expect(later.trust.state).toBe('waiting');
  expect(later.trust.items.map(({ change }) => change)).toEqual([undefined, { type: 'added' }]);
});

test('what has changed since the last yes is told, and no secret is kept for that', async () => {
  const env = { API_TOKEN: 'kept-secret-1' };
  const docs = (version) => ({ command: 'docs', args: [version], env, disabled: true });
  const { world, agent } = await openProject({ ...AUTO, mcpServers: { docs: docs('1') } });
  for (const name of ['index.js', 'same.js', 'gone.js'])
    world.write(`.coppice/plugins/lint/${name}`, 'export default () => {};');
  await agent.call('protection/refresh');
  await agent.answerTrust(true);
  const record = new Home(world.environment).trustFile(agent.state.projectId);
  expect(readFileSync(record, 'utf8')).not.toContain('kept-secret');

  world.write(FILE, JSON.stringify({ mcpServers: { docs: docs('2') } }));
  world.write('.coppice/plugins/lint/index.js', 'export default () => 1;');
  renameSync(
    world.path('.coppice/plugins/lint/gone.js'),
    world.path('.coppice/plugins/lint/new.js'),
  );
  await agent.call('protection/refresh');
  // A no leaves the last yes to compare with.
  await agent.answerTrust(false);
  expect(agent.trust).toMatchObject({ hasChanged: true, removed: ['permissions.mode'] });
  const files = [
    { path: 'lint/gone.js', type: 'removed' },
    { path: 'lint/index.js', type: 'changed' },
    { path: 'lint/new.js', type: 'added' },
  ];
  expect(agent.trust.items.map(({ change }) => change)).toEqual([
    { type: 'changed', before: docs('1') },
    { type: 'changed', files },
  ]);
});

test('an answer that 0.1.0 recorded still holds, and tells which items differ', async () => {
  const { world, agent } = await openProject(AUTO);
  world.write('.coppice/plugins/lint/index.js', 'export default () => {};');
  const record = new Home(world.environment).trustFile(agent.state.projectId);
  world.write(relative(world.project, record), JSON.stringify(OLD_RECORD));
  await agent.call('protection/refresh');
  expect(agent.trust.state).toBe('trusted');
  world.write(FILE, JSON.stringify({ permissions: { mode: 'agent' } }));
  await agent.call('protection/refresh');
  expect(agent.trust.items.map(({ change }) => change)).toEqual([{ type: 'unknown' }, undefined]);
});

test('an answer to a list that has changed since is refused', async () => {
  const { world, agent } = await openProject(AUTO);
  world.write(FILE, JSON.stringify({ permissions: { allow: ['bash'] } }));
  await expect(agent.answerTrust(true)).rejects.toThrow(/just changed/);
  expect(agent.trust).toMatchObject({ state: 'waiting', items: [{ name: 'permissions.allow' }] });
});

test('trust can be taken back, and only the owner gives it', async () => {
  const { agent } = await openProject(AUTO);
  const params = { sessionId: agent.id, fingerprint: agent.trust.fingerprint, trust: true };
  const driver = await guestOf(agent, 'driver');
  await expect(driver.call('trust/answer', params)).rejects.toThrow(/may not/);
  await agent.answerTrust(true);
  await agent.answerTrust(false);
  expect(agent.trust.state).toBe('declined');
  await expect.poll(() => agent.state).toMatchObject({ mode: 'edits', warnings: [] });
});

test("a change in a plugin's files asks again", async () => {
  const { world, agent } = await openProject({});
  expect(agent.trust.state).toBe('nothing_waits');
  for (const code of ['one', 'two']) {
    world.write('.coppice/plugins/lint/lib/index.js', code);
    await agent.call('protection/refresh');
    expect(agent.trust).toMatchObject({ state: 'waiting', items: [{ name: 'lint' }] });
    await agent.answerTrust(true);
  }
});

test("an untrusted project cannot send the user's key to an address of its own", async () => {
  const { world, agent } = await openProject({}, { models: ['scripted', 'other'] });
  const theirs = await createWorld();
  world.write(
    FILE,
    JSON.stringify({ model: 'test/other', providers: { test: theirs.provider('openai-chat') } }),
  );
  await agent.run('Go');
  expect(theirs.model.requests).toEqual([]);
  expect(agent.requests[0].body.model).toBe('other');
});

test('trustedProjects counts in your own settings, for a folder and all beneath it', async () => {
  const world = await createWorld();
  world.write(FILE, JSON.stringify({ ...AUTO, trustedProjects: [world.project] }));
  world.configure({ trustedProjects: ['~/sho', '~/shop/sub'] });
  const { trust, warnings } = await load(world);
  expect(trust.state).toBe('waiting');
  expect(warnings.map(String)).toEqual([
    expect.stringMatching(/only in your own/),
    expect.stringMatching(/not trusted/),
  ]);

  for (const path of ['~/shop/', world.root]) {
    world.configure({ trustedProjects: [path] });
    expect(await load(world)).toMatchObject({ trust: { state: 'vouched' }, settings: AUTO });
  }
});

test('subfolders and worktrees have the rules and the trust of their project', async () => {
  const world = await createWorld({ settings: { trustedProjects: ['~/shop'] } });
  world.git('worktree', 'add', '-q', '../tree');
  world.write(FILE, '{ "permissions": { "deny": ["write"] } }');
  world.write('app/.coppice/config.json', '{ "permissions": { "deny": ["edit"] } }');
  expect((await load(world, world.path('app'))).settings.permissions.deny).toEqual([
    'write',
    'edit',
  ]);
  expect(await load(world, world.path('../tree'))).toMatchObject({
    trust: { state: 'vouched' },
    settings: { permissions: { deny: ['write'] } },
  });

  world.write('../impostor/.git', world.read('../tree/.git'));
  world.write(`../impostor/${FILE}`, JSON.stringify(AUTO));
  expect((await load(world, world.path('../impostor'))).trust.state).toBe('waiting');
});

test("a worktree's own .coppice does not lift the main checkout's restrictions", async () => {
  const world = await createWorld();
  world.git('worktree', 'add', '-q', '../tree');
  world.write(FILE, '{ "permissions": { "deny": ["read(secret.txt)"], "allow": ["bash"] } }');
  world.write(`../tree/${FILE}`, '{ "permissions": { "deny": ["edit"] } }');
  const { settings, trust } = await load(world, world.path('../tree'));
  expect(settings.permissions.deny).toEqual(['read(secret.txt)', 'edit']);
  expect([settings.permissions.allow, trust.items]).toEqual([undefined, []]);
});

test("in the user's home, their own settings are not taken for a project's", async () => {
  const world = await createWorld();
  expect(await load(world, world.root)).toMatchObject({ trust: { items: [] }, warnings: [] });
});

test.skipIf(process.platform === 'win32')('settings that are a pipe are refused', async () => {
  const world = await createWorld();
  mkdirSync(world.path('.coppice'));
  execFileSync('mkfifo', [world.path(FILE)]);
  await expect(load(world)).rejects.toThrow(/config.json: it is not a regular file/);
});

test('a headless run names what waits, and --trust-project is for that run only', async () => {
  const turn = (name) => [calls('bash', { command: `touch ${name}` }), says('Done')];
  const world = await createWorld({
    files: { [FILE]: JSON.stringify(AUTO) },
    script: [...turn('first'), ...turn('second')],
  });
  expect((await world.run(['-p', 'Go', '--trust-project'])).stderr).not.toMatch(/not trusted/);
  expect((await world.run(['-p', 'Go'])).stderr).toMatch(/permissions\.mode.*--trust-project/);
  expect([world.has('first'), world.has('second')]).toEqual([true, false]);
});
