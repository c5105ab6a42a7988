// What must happen before a server is used: trust in a project, and a sign-in.
import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfiguration } from '../../../main/platform/config/configuration';
import { Home } from '../../../main/platform/config/home';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';
import {
  answerQuestion,
  endpoint,
  pidsIn,
  program,
  reply,
  serverTools,
  settled,
  startWith,
  statesOf,
  viewOf,
} from './support';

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

/** A server that is its own authority. It checks PKCE, and takes each refresh token once. */
async function guardedEndpoint() {
  const [access, refresh, challenges, issued] = [new Set(), new Set(), new Map(), []];
  const isGranted = (form, { authorization }) =>
    ({
      authorization_code: () =>
        challenges.get(form.get('code')) ===
        createHash('sha256').update(form.get('code_verifier')).digest('base64url'),
      refresh_token: () => refresh.delete(form.get('refresh_token')),
      client_credentials: () => authorization === `Basic ${btoa('robot:dummy-secret')}`,
    })[form.get('grant_type')]();
  const routes = {
    '/.well-known/oauth-protected-resource/mcp': () => [
      200,
      { resource: web.url, authorization_servers: [web.origin] },
    ],
    '/.well-known/oauth-authorization-server': () => [
      200,
      {
        issuer: web.origin,
        authorization_endpoint: `${web.origin}/authorize`,
        token_endpoint: `${web.origin}/token`,
        registration_endpoint: `${web.origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      },
    ],
    '/register': ({ body }) => [201, { ...JSON.parse(body), client_id: 'client' }],
    '/authorize'(_request, query) {
      const code = randomUUID();
      challenges.set(code, query.get('code_challenge'));
      const location = `${query.get('redirect_uri')}?code=${code}&state=${query.get('state')}`;
      return [302, undefined, { location }];
    },
    '/token'({ body, headers }) {
      if (!isGranted(new URLSearchParams(body), headers)) return [400, { error: 'invalid_grant' }];
      const tokens = { access_token: randomUUID(), refresh_token: randomUUID() };
      access.add(`Bearer ${tokens.access_token}`);
      refresh.add(tokens.refresh_token);
      issued.push(tokens.access_token);
      return [200, { ...tokens, token_type: 'Bearer' }];
    },
    '/mcp': ({ headers }) => !access.has(headers.authorization) && [401],
  };
  const web = await endpoint({
    tools: ['whoami'],
    actions: { whoami: () => `You hold ${issued.at(-1)}` },
    intercept(request, response) {
      const { pathname, searchParams } = new URL(request.url, web.origin);
      const answer = routes[pathname] ? routes[pathname](request, searchParams) : [404];
      if (answer) reply(response, ...answer);
      return answer;
    },
  });
  return { ...web, access, refresh, issued };
}

const addressIn = ({ text }) => /http:\S+/.exec(text)[0];
/** Gives no answer: the browser's return ends the question. */
const browse = (question) => fetch(addressIn(question)).then(() => null);
const TURN = [calls('mcp__web__whoami'), says('Done.')];
const HIDDEN = 'You hold [hidden key: MCP_web]';

test('a sign-in is made in the browser, kept, renewed, asked for again and forgotten', async () => {
  const web = await guardedEndpoint();
  const first = await startWith({ web: { url: web.url } }, { script: [...TURN, ...TURN] });
  const { world } = first;
  expect(first.state.warnings).toEqual([expect.stringContaining('/mcp login web')]);
  const signingIn = viewOf(first, '/mcp login web');
  await answerQuestion(first, 'Sign in to web', browse);
  expect((await signingIn).rows[0][1]).toMatch(/^connected/);
  const folder = join(world.home, 'plugin-data', 'mcp');
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([
    0o600,
  ]);
  await first.engine.close();

  const agent = await settled(
    await Agent.open(world, await startEngine(world), { choices: { mode: 'auto' } }),
  );
  web.access.clear();
  await agent.run('Go');
  expect([world.results, web.issued.length]).toEqual([[HIDDEN], 2]);

  web.access.clear();
  web.refresh.clear();
  await agent.send('Again');
  await answerQuestion(agent, 'Sign in to web?', 'yes');
  await answerQuestion(agent, 'Sign in to web', browse);
  await agent.ended();
  expect([world.results, web.issued.length]).toEqual([[HIDDEN, HIDDEN], 3]);

  await agent.send('/mcp logout web');
  expect([await statesOf(agent), readdirSync(folder)]).toEqual([['needs a sign-in'], []]);
});

test('an address can be pasted, but only the one from this sign-in', async () => {
  const web = await guardedEndpoint();
  const agent = await startWith({ web: { url: web.url } });
  const paste = async (change) => {
    const outcome = viewOf(agent, '/mcp login').catch(({ message }) => message);
    await answerQuestion(agent, 'Sign in to web', async (question) => {
      const { headers } = await fetch(addressIn(question), { redirect: 'manual' });
      return change(headers.get('location'));
    });
    return outcome;
  };
  expect(await paste((address) => `${address}x`)).toContain('not from this sign-in');
  expect(await paste((address) => `${address}&error=access_denied`)).toContain(
    'refused: access_denied',
  );
  expect((await paste(() => undefined)).text).toContain('Not signed in');
  expect(web.issued).toEqual([]);
  expect((await paste((address) => address)).rows[0][1]).toMatch(/^connected/);
});

test('a client with a secret needs no user, and a wrong secret says so', async () => {
  const web = await guardedEndpoint();
  const as = (clientSecret) => ({
    url: web.url,
    oauth: { grant: 'client_credentials', clientId: 'robot', clientSecret },
  });
  const agent = await startWith(
    { web: as('dummy-secret'), wrong: as('dummy-other') },
    { script: TURN },
  );
  await agent.run('Go');
  expect(agent.world.results).toEqual([HIDDEN]);
  expect(agent.state.warnings).toEqual([expect.stringMatching(/"wrong".*invalid_grant/)]);
});
