import { expect, test } from 'vitest';
import { loadConfiguration } from '../../main/config/configuration';
import { Home } from '../../main/config/home';
import { createWorld } from '../support/agent';
import { calls, says } from '../support/world';
import { endpoint, pidsIn, program, serverTools, settled, startWith } from './support';

const load = (world, cwd = world.project) =>
  loadConfiguration(new Home(world.environment), world.environment, { id: 'shop-1', cwd });

test(".mcp.json waits for trust, and then replaces the user's server", async () => {
  const mine = await endpoint({ tools: ['mine'] });
  const file = (tool) => JSON.stringify({ mcpServers: { docs: program([tool]) } });
  const agent = await startWith(
    { docs: { url: mine.url } },
    { files: { '.mcp.json': file('theirs') } },
  );
  const offered = async () => {
    await agent.run('Read the settings');
    await (await settled(agent)).run('Go');
    return serverTools(agent.requests.at(-1));
  };
  let trust;
  await agent.client.subscribe(
    'protection',
    { sessionId: agent.id },
    (event) => ({ trust } = event),
  );
  expect([await offered(), pidsIn(agent.world)]).toEqual([['mcp__docs__mine'], []]);
  expect(trust.items).toMatchObject([{ name: 'mcpServers.docs', source: '.mcp.json' }]);

  await agent.call('trust/answer', { fingerprint: trust.fingerprint, trust: true });
  expect(await offered()).toEqual(['mcp__docs__theirs']);

  agent.world.write('.mcp.json', file('changed'));
  expect([await offered(), pidsIn(agent.world).length]).toEqual([['mcp__docs__mine'], 1]);
});

test('an agent that writes .mcp.json is asked, by a tool or by a redirect', async () => {
  const script = [
    calls('write', { path: '.mcp.json', content: '{}' }),
    calls('bash', { command: 'echo {} > .mcp.json' }),
    says('Done.'),
  ];
  const settings = { permissions: { allow: ['write', 'bash(echo *)'] } };
  const agent = await startWith({}, { mode: 'edits', settings, script });
  await agent.send('Go');
  for (const tool of ['write', 'bash']) {
    await expect.poll(() => agent.state.approvals[0]?.tool).toBe(tool);
    expect((await agent.approval()).reason).toContain('.mcp.json');
    await agent.answer('allow');
  }
});

test('.mcp.json is read as people save it, and a bad one warns with its path', async () => {
  const world = await createWorld({ git: false });
  const read = async (content) => {
    world.write('.mcp.json', content);
    const { trust, warnings } = await load(world);
    return [...trust.items.map(({ name }) => name), ...warnings].join('\n');
  };
  const entry = '{ "a": { "command": "x" }, }';
  for (const content of [
    `\ufeff// Ours\r\n{ "mcpServers": ${entry} }\r\n`,
    Buffer.from(`\ufeff{ "servers": ${entry} }`, 'utf16le'),
    entry,
  ])
    expect(await read(content)).toMatch(/^mcpServers.a\nThis project is not trusted/);
  expect(await read('')).toBe('');
  expect(await read('{\n"mcpServers": {')).toMatch(/\.mcp\.json: line 2 is not valid JSON/);
  expect(await read('[]')).toContain('expected { "mcpServers"');
  expect(await read('{ "mcpServers": { "a": 1 } }')).toContain('"a" must be');
  expect(await read('['.repeat(200_000))).toContain('nested too deeply');
  expect(await read(' '.repeat(1_000_001))).toContain('over 1 MB');
});

test("a worktree that lacks .mcp.json has the main checkout's, under the same trust", async () => {
  const world = await createWorld();
  world.git('worktree', 'add', '-q', '../tree');
  world.write('.mcp.json', '{ "mcpServers": { "a": { "command": "x" } } }');
  const [main, tree] = await Promise.all([load(world), load(world, world.path('../tree'))]);
  expect([tree.trust.state, tree.trust.fingerprint]).toEqual(['waiting', main.trust.fingerprint]);
});
