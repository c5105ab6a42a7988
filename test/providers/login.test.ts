import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { browserCommand } from '../../main/hosts/cli/login';
import { Masker } from '../../main/platform/secrets/masking';
import { Agent, createWorld, startEngine } from '../support/agent';
import { calls, says } from '../support/world';
import { startChatGpt, tokenFor } from './chatgpt';

async function setUp({ lifeSeconds = 3600, signIn = true, ...options } = {}) {
  const world = await createWorld({ api: null, ...options });
  const chatGpt = await startChatGpt(world);
  onTestFinished(chatGpt.close);
  const engine = await startEngine(world);
  const client = engine.connect();
  chatGpt.state.lifeSeconds = lifeSeconds;
  if (signIn) {
    const { url } = await client.call('login/start', {});
    await client.call('login/paste', { address: ` ${await chatGpt.agree(url)}\n` });
  }
  chatGpt.state.lifeSeconds = 3600;
  const choices = { mode: 'auto', model: 'openai-codex/gpt-plan' };
  const open = (own = engine) => Agent.open(world, own, { choices });
  return { world, chatGpt, engine, client, open };
}

test('the browser comes back, and the plan becomes the default provider', async () => {
  const { world, chatGpt, engine, client } = await setUp({ signIn: false });
  const { url } = await client.call('login/start', {});
  const back = (await chatGpt.agree(url)).replace('localhost', '127.0.0.1');
  expect((await fetch(back.replace('state=', 'state=x'))).status).toBe(400);
  expect(await (await fetch(back)).text()).toContain('signed in');
  await client.call('login/wait', {});
  expect(await client.call('login/status', {})).toMatchObject({
    email: 'ada@example.com',
    plan: 'plus',
    quota: [
      { usedPercent: 12, minutes: 300 },
      { usedPercent: 40, minutes: 10_080 },
    ],
  });
  const agent = await Agent.open(world, engine);
  expect(await agent.run('Hello')).toEqual({ cause: 'done' });
  expect(agent.state).toMatchObject({ model: 'openai-codex/gpt-plan', contextWindow: 272_000 });
  expect(agent.requests[0].body.reasoning.effort).toBe('low');
  expect((await client.call('model/list', {})).models).toHaveLength(1);
  expect((await client.call('usage/report', { days: 1 })).total.cost).toBe(0);
});

test('with its port taken it goes on by pasting, and a wrong paste leaves it open', async () => {
  const { world, chatGpt } = await setUp({ signIn: false });
  const environment = { COPPICE_CHATGPT_PORT: new URL(chatGpt.url).port };
  expect((await world.run(['login'], { environment })).stderr).toContain('was cancelled');
  const login = world.start(['login'], { environment });
  login.child.stdin.end(`hello\n${await chatGpt.agree(await login.nextLine())}\n`);
  const { status, stdout, stderr } = await login.ended;
  expect(stderr).toMatch(/port is taken[^]*holds no code/);
  expect(stdout).toMatch(/Signed in as ada@example.com \(plus\)\.\n5-hour quota: 12% used/);
  expect(status).toBe(0);
});

test('a refusal ends the sign-in with its reason', async () => {
  const { chatGpt, client } = await setUp({ signIn: false });
  const back = await chatGpt.agree((await client.call('login/start', {})).url);
  const address = back.replace('code=the-code', 'error=access_denied');
  await expect(client.call('login/paste', { address })).rejects.toThrow('access_denied');
  await expect(client.call('login/wait', {})).rejects.toThrow('access_denied');
});

test('engines that share a home renew an expired token once between them', async () => {
  const { world, chatGpt, open } = await setUp({ lifeSeconds: -10 });
  const engines = await Promise.all([1, 2, 3].map(() => startEngine(world)));
  const agents = await Promise.all(engines.map(open));
  const ends = await Promise.all(agents.map((agent) => agent.run('Hello')));
  expect(ends).toEqual(Array(3).fill({ cause: 'done' }));
  expect(chatGpt.requests.filter(({ body }) => body.includes('refresh_token'))).toHaveLength(1);
});

test('a refused token is renewed, and a refused renewal says to sign in', async () => {
  const { chatGpt, open } = await setUp();
  const agent = await open();
  chatGpt.state.access = 'withdrawn';
  expect(await agent.run('Hello')).toEqual({ cause: 'done' });
  Object.assign(chatGpt.state, { access: 'withdrawn', refresh: 'withdrawn' });
  const end = await agent.run('Again');
  expect(end).toMatchObject({ failure: 'key', error: expect.stringContaining('coppice login') });
});

test('a quota that is used up is reported at once', async () => {
  const { chatGpt, open } = await setUp();
  const error = { type: 'usage_limit_reached', resets_at: 1_900_000_000 };
  chatGpt.routes['POST /codex/responses'] = { status: 429, body: { error } };
  expect((await (await open()).run('Hello')).error).toMatch(/used up until .*2030/);
  expect(chatGpt.count('POST /codex/responses')).toBe(1);
});

test('the tokens reach no model, log or command, and signing out removes them', async () => {
  const script = [calls('bash', { command: 'cat "$COPPICE_HOME/.env"; env' }), says('Seen.')];
  const { world, chatGpt, client, open } = await setUp({ script, lifeSeconds: -10 });
  await (await open()).run('Look');
  expect(world.results[0]).toContain('[hidden key: COPPICE_CHATGPT_REFRESH_TOKEN]');
  const holders = () =>
    readdirSync(world.home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .filter(({ parentPath, name }) => {
        const text = readFileSync(join(parentPath, name), 'latin1');
        return text.includes(chatGpt.state.access) || text.includes(chatGpt.state.refresh);
      })
      .map(({ name }) => name);
  expect(holders()).toEqual(['.env']);
  await client.call('login/logout', {});
  expect(holders()).toEqual([]);
  await expect((await open()).send('Hello')).rejects.toThrow('coppice login');
});

test("another web token is not taken for the user's because it starts alike", () => {
  const [masker, own, other] = [new Masker(), tokenFor(1), tokenFor(1)];
  masker.learn('TOKEN', own);
  expect(masker.mask(`${other} ${own}`)).toBe(`${other} [hidden key: TOKEN]`);
});

test('a browser is opened without a shell, and only where there is a desktop', () => {
  expect(browserCommand('u', 'win32', {})).toEqual([
    'rundll32',
    'url.dll,FileProtocolHandler',
    'u',
  ]);
  expect(browserCommand('u', 'linux', { DISPLAY: ':0' })).toEqual(['xdg-open', 'u']);
  expect(browserCommand('u', 'linux', {})).toBeUndefined();
  expect(browserCommand('u', 'darwin', { SSH_CONNECTION: 'x' })).toBeUndefined();
});
