import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, startEngine } from '../support/agent';
import { calls, says } from '../support/world';
import { answerQuestion, endpoint, reply, settled, startWith, statesOf, viewOf } from './support';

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
