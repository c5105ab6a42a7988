import { expect, test } from 'vitest';
import { endpoint, startWith } from '../../plugins/mcp/support';
import { createWorld, startEngine } from '../../support/agent';
import { calls } from '../../support/world';

const HOOK = { event: 'Stop', action: { type: 'prompt', text: 'Sum up.' } };

async function follow(client, place) {
  const heard = {};
  await client.subscribe('extensions', place, (event) => (heard.latest = event));
  return heard;
}

const statesIn = ({ latest }) =>
  Object.fromEntries(latest?.servers.map(({ name, state }) => [name, state]) ?? []);

test('each server is listed with its state, as it changes', async () => {
  const { url } = await endpoint({ tools: ['find', 'fetch'] });
  const agent = await startWith(
    {
      docs: { url: `${url}?key=\${DOCS_KEY}` },
      gone: { command: 'no-such-program', args: ['--port', 1] },
      off: { url, disabled: true },
      wrong: {},
    },
    {
      environment: { DOCS_KEY: 'hush' },
      files: { '.mcp.json': JSON.stringify({ mcpServers: { theirs: { url } } }) },
    },
  );
  const place = { sessionId: agent.id };
  const heard = await follow(agent.client, place);
  await expect
    .poll(() => statesIn(heard))
    .toEqual({
      docs: 'connected',
      gone: 'retrying',
      off: 'off',
      wrong: 'left_out',
      theirs: 'untrusted',
    });
  const file = agent.world.path('../.coppice/config.json');
  expect(heard.latest.servers).toMatchObject([
    { tools: 2, file, detail: `${url}?key=\${DOCS_KEY}` },
    { detail: 'no-such-program --port 1', problem: expect.stringContaining('no-such-program') },
    {},
    { problem: expect.stringContaining('either "command" or "url"') },
    { file: agent.world.path('.mcp.json'), detail: url },
  ]);

  await agent.client.call('settings/save', { key: ['mcpServers', 'off', 'disabled'] });
  await agent.client.call('extensions/reread', place);
  await expect.poll(() => statesIn(heard).off).toBe('connected');
});

test('a working agent keeps its servers until its next run', async () => {
  const { url } = await endpoint({ tools: ['find'] });
  const agent = await startWith(
    { docs: { url } },
    { mode: 'ask', script: [calls('mcp__docs__find')] },
  );
  await agent.send('Go');
  await agent.approval();
  await agent.client.call('settings/save', { key: ['mcpServers', 'docs'] });
  await agent.call('extensions/reread');
  const heard = await follow(agent.client, { sessionId: agent.id });
  await expect.poll(() => statesIn(heard)).toEqual({ docs: 'connected' });
});

test('skills and hooks are listed with their problems, and without a session no server starts', async () => {
  const served = await endpoint({ tools: [] });
  const world = await createWorld({
    git: false,
    settings: { hooks: [HOOK, { event: 'Nope' }], mcpServers: { docs: { url: served.url } } },
    files: {
      '.coppice/skills/ship/SKILL.md': '---\ndescription: Ships it.\n---\nShip.',
      '.coppice/skills/blank/SKILL.md': '',
      '.coppice/config.json': JSON.stringify({ hooks: [HOOK] }),
    },
  });
  const client = (await startEngine(world)).connect();
  const place = { folder: world.project };
  const heard = await follow(client, place);
  await expect.poll(() => statesIn(heard)).toEqual({ docs: 'idle' });
  const { skills, hooks } = heard.latest;
  expect([skills.items[0], skills.problems]).toEqual([
    { name: 'ship', detail: 'Ships it.', file: world.path('.coppice/skills/ship/SKILL.md') },
    [expect.stringContaining('no instructions')],
  ]);
  expect(hooks).toMatchObject({
    items: [{ name: 'Stop', detail: 'prompt: Sum up.' }],
    problems: [expect.stringContaining('is ignored'), expect.stringContaining('trust the project')],
  });
  expect(served.requests).toEqual([]);

  world.configure({ plugins: { disabled: ['hooks'] } });
  await client.call('extensions/reread', place);
  await expect.poll(() => heard.latest.hooks).toBeUndefined();
});
