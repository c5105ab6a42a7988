import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { projectIdOf } from '../../../main/platform/config/home';
import { placesOf } from '../../../main/features/import/places';
import { withoutSecrets } from '../../../main/features/import/server-secrets';
import { loadConfiguration } from '../../../main/platform/config/configuration';
import { Home } from '../../../main/platform/config/home';
import { createWorld, startEngine } from '../../support/agent';

const json = JSON.stringify;
const states = ({ items }) => items.map(({ name, state }) => `${name} ${state}`);

test.each([
  [
    { env: { API_KEY: 'heron-egret', MODE: 'production', TOKEN: '${MINE}' } },
    { env: { API_KEY: '${M_API_KEY}', MODE: 'production', TOKEN: '${MINE}' } },
  ],
  [
    { headers: { Authorization: 'Bearer heron-egret' } },
    { headers: { Authorization: 'Bearer ${M_AUTHORIZATION_SECRET}' } },
  ],
  [
    { args: ['-y', '@a/b', '--token', 'heron-egret'] },
    { args: ['-y', '@a/b', '--token', '${M_TOKEN}'] },
  ],
  [
    { args: ['-e', 'GH_PAT=heron-egret', '--key=/a/b.pem'] },
    { args: ['-e', 'GH_PAT=${M_GH_PAT_SECRET}', '--key=/a/b.pem'] },
  ],
  [
    { args: ['postgres://me:heron-egret@db/shop'] },
    { args: ['postgres://me:${M_PASSWORD}@db/shop'] },
  ],
  [
    { url: 'https://a.test/mcp?v=2&apiKey=heron-egret' },
    { url: 'https://a.test/mcp?v=2&apiKey=${M_APIKEY_SECRET}' },
  ],
])('%j loses its secret', (given, expected) => {
  const { entry, secrets } = withoutSecrets(given, 'M');
  expect([entry, [...secrets.values()]]).toEqual([expected, ['heron-egret']]);
});

test("Claude Desktop's file is found on each system", () => {
  const at = (platform) =>
    placesOf(new Home({ HOME: '/u' }), {}, platform).claudeDesktop.replace(/\/Claude\/.*/, '');
  expect(['linux', 'darwin', 'win32'].map(at)).toEqual([
    '/u/.config',
    '/u/Library/Application Support',
    '/u/AppData/Roaming',
  ]);
});

test('servers come once, beside those that are there, with their secrets kept as keys', async () => {
  const world = await createWorld({ settings: { mcpServers: { mine: { command: 'mine' } } } });
  const docs = { type: 'stdio', command: 'docs', args: [], env: { API_KEY: 'heron-egret' } };
  const projects = {
    [world.project]: { mcpServers: { db: { command: 'db' } } },
    '/gone': { mcpServers: { old: { command: 'old' } } },
  };
  const files = {
    '../.claude.json': json({
      mcpServers: { docs, mine: { command: 'theirs' }, odd: 7 },
      projects,
    }),
    '../.codex/config.toml':
      '\ufeffmodel = "x"\r\n[mcp_servers.web]\r\nurl = "http://127.0.0.1:1/mcp"\r\nbearer_token_env_var = "WEB_TOKEN"\r\ntool_timeout_sec = 9\r\nenabled_tools = ["a"]\r\n',
    '../.config/Claude/claude_desktop_config.json': json({
      mcpServers: { docs, twin: { command: 'mine' } },
    }),
    '../.cursor/mcp.json': '{ "mcpServers": {',
  };
  for (const [path, text] of Object.entries(files)) world.write(path, text);
  const client = (await startEngine(world)).connect();
  const isDue = () =>
    new Promise((resolve) => client.subscribe('import/offer', {}, (event) => resolve(event.isDue)));
  const before = world.read('../.coppice/config.json');
  const preview = await client.call('import/preview', { sessions: false });
  const all = [
    'docs new',
    'mine left_out',
    'odd left_out',
    'web new',
    'docs present',
    'twin present',
    'db new',
    'old left_out',
  ];
  expect([
    states(preview),
    preview.problems,
    world.read('../.coppice/config.json'),
    await isDue(),
  ]).toEqual([all, [expect.stringContaining('mcp.json is left out')], before, true]);
  await client.call('import/run', { sessions: false, only: [preview.items[0].id] });
  expect(await isDue()).toBe(false);
  expect(
    states(await client.call('import/run', { sessions: false })).filter((each) =>
      /imported/.test(each),
    ),
  ).toEqual(['web imported', 'db imported']);
  expect(states(await client.call('import/run', { sessions: false }))).toEqual(
    all.map((each) => each.replace('new', 'present')),
  );
  expect(JSON.parse(world.read('../.coppice/config.json')).mcpServers).toEqual({
    mine: { command: 'mine' },
    docs: { command: 'docs', env: { API_KEY: '${MCP_DOCS_API_KEY}' } },
    web: {
      url: 'http://127.0.0.1:1/mcp',
      headers: { Authorization: 'Bearer ${WEB_TOKEN}' },
      callTimeoutSeconds: 9,
      disabled: true,
    },
  });
  expect(world.read('../.coppice/.env')).toContain('MCP_DOCS_API_KEY=heron-egret');
  expect((await client.call('settings/read', { folder: world.project })).own).toEqual({
    mcpServers: { db: { command: 'db' } },
  });
  expect(Object.keys(files).map((path) => world.read(path))).toEqual(Object.values(files));
});

test("the command takes Conductor's scripts, which keep their variables and wait for trust", async () => {
  const scripts = {
    setup: 'echo $CONDUCTOR_ROOT_PATH $CONDUCTOR_PORT $CONDUCTOR_WORKSPACE_NAME',
    run: 'serve',
    archive: 'tidy',
  };
  const world = await createWorld({
    files: { 'conductor.json': json({ scripts }) },
    settings: { worktree: { run: 'mine' } },
  });
  expect((await world.run(['import', '--dry-run'])).stdout).toContain(
    'Would import the script worktree.setup',
  );
  const imported = async () => states(JSON.parse((await world.run(['import', '--json'])).stdout));
  expect(await imported()).toEqual([
    'worktree.setup imported',
    'worktree.run left_out',
    'archive left_out',
  ]);
  const client = (await startEngine(world)).connect();
  expect(
    states(await client.call('import/run', { folder: world.project, sessions: false }))[0],
  ).toBe('worktree.setup present');
  const { own } = await client.call('settings/read', { folder: world.project });
  const env = { ...world.environment, COPPICE_PORT: '4100', COPPICE_WORKTREE: '/w/fix' };
  expect(
    execFileSync('bash', ['--norc', '-c', own.worktree.setup], { env, encoding: 'utf8' }),
  ).toBe(`${world.project} 4100 fix\n`);
  expect(world.git('status', '--porcelain')).toBe('');
  const home = new Home(world.environment);
  const source = { id: projectIdOf(world.project), cwd: world.project };
  const [waiting, trusted] = await Promise.all(
    [false, true].map((trustedForNow) =>
      loadConfiguration(home, world.environment, { ...source, trustedForNow }),
    ),
  );
  expect([waiting.settings.worktree, waiting.trust.items, trusted.settings.worktree]).toEqual([
    { run: 'mine' },
    [expect.objectContaining({ name: 'worktree.setup', value: own.worktree.setup })],
    { run: 'mine', setup: own.worktree.setup },
  ]);
});
