import { statSync } from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Keychain, mayHaveKeychain } from '../../../main/platform/secrets/keychain';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { APIS } from '../../support/world';

const KEY = 'sk-entered-in-the-window';
// The machine's own keychain must stay untouched, so this one is in memory.
const vault = vi.hoisted(() => ({ passwords: new Map(), locked: false }));
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    constructor(_service, account) {
      if (vault.locked) throw new Error('it is locked');
      this.account = account;
    }
    getPassword = async () => vault.passwords.get(this.account) ?? null;
    setPassword = async (password) => void vault.passwords.set(this.account, password);
    deletePassword = async () => vault.passwords.delete(this.account);
  },
}));

beforeEach(() => void Object.assign(vault, { passwords: new Map(), locked: false }));

async function withKeychain() {
  const world = await createWorld();
  Object.assign(world.environment, {
    TEST_KEY: '',
    COPPICE_KEYCHAIN: '',
    DBUS_SESSION_BUS_ADDRESS: 'unused:',
  });
  const agent = await Agent.open(world, await startEngine(world));
  return { world, agent, save: (key) => agent.call('provider/saveKey', { provider: 'test', key }) };
}

test('a key goes to the keychain, replaces older ones, is used, and never comes back', async () => {
  const { world, agent, save } = await withKeychain();
  world.write('../.coppice/.env', '# Mine\r\nexport TEST_KEY=older-in-the-file # why\r\n');
  await save('sk-the-first-of-two');
  const answers = [await save(KEY), await agent.call('provider/list')];
  expect(answers[0]).toMatchObject({ state: 'ready', keySource: 'keychain' });
  expect([...vault.passwords.values()]).toEqual([KEY]);
  expect(world.read('../.coppice/.env')).toBe('# Mine\r\nexport TEST_KEY= # why\r\n');

  Keychain.forgetAnswers();
  await agent.run('Go');
  expect(agent.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(
    JSON.stringify([answers, agent.events, world.read('../.coppice/keychain.json')]),
  ).not.toMatch(/sk-|hidden key/);

  await agent.call('provider/removeKey', { provider: 'test' });
  expect(vault.passwords.size).toBe(0);
  await expect(agent.send('Again')).rejects.toThrow(/needs a key/);
});

test('without a keychain it goes to .env, which only the user can read', async () => {
  const { world, save } = await withKeychain();
  vault.locked = true;
  expect(await save(KEY)).toMatchObject({ keySource: 'file' });
  expect(world.read('../.coppice/.env')).toContain(`TEST_KEY=${KEY}\n`);
  if (process.platform !== 'win32')
    expect(statSync(world.path('../.coppice/.env')).mode & 0o777).toBe(0o600);
});

test('a keychain that cannot be read is reported, and tried again when the user asks', async () => {
  const { agent, save } = await withKeychain();
  await save(KEY);
  vault.locked = true;
  expect((await agent.call('provider/list', { refresh: true }))[0].state).toBe('needs_key');
  await expect
    .poll(() => agent.state.warnings)
    .toEqual([expect.stringMatching(/TEST_KEY from the keychain: it is locked/)]);
  vault.locked = false;
  expect((await agent.call('provider/list', { refresh: true }))[0].state).toBe('ready');
});

test('the keychain can be turned off, and on Linux needs a desktop session', () => {
  expect(['darwin', 'win32', 'linux'].map((platform) => mayHaveKeychain({}, platform))).toEqual([
    true,
    true,
    false,
  ]);
  expect(mayHaveKeychain({ COPPICE_KEYCHAIN: 'off' }, 'darwin')).toBe(false);
});

const SDK_ENVIRONMENT = {
  ANTHROPIC_API_KEY: 'leaked-1',
  ANTHROPIC_AUTH_TOKEN: 'leaked-2',
  ANTHROPIC_CUSTOM_HEADERS: 'X-Team: leaked-3\nAuthorization: leaked-4\nX-Api-Key: leaked-5',
  OPENAI_API_KEY: 'leaked-6',
  OPENAI_ADMIN_KEY: 'leaked-7',
  OPENAI_ORG_ID: 'leaked-8',
  OPENAI_PROJECT_ID: 'leaked-9',
  OPENAI_CUSTOM_HEADERS: 'X-Team: leaked-10\nAuthorization: leaked-11',
};

test.each([
  ...APIS.flatMap((api) => [
    ['test', api, 'TEST_KEY'],
    ['test', api, undefined],
  ]),
  ['openai', 'anthropic', 'TEST_KEY'],
  ['anthropic', 'anthropic', 'TEST_KEY'],
  ['openai', 'openai-responses', 'TEST_KEY'],
])("%s (%s, key in %s) gets no other provider's key or headers", async (name, api, apiKeyEnv) => {
  const world = await createWorld();
  world.configure({
    model: `${name}/scripted`,
    providers: { [name]: { ...world.provider(api), apiKeyEnv } },
  });
  await world.run(['-p', 'Go'], { environment: SDK_ENVIRONMENT });
  const sent = JSON.stringify(world.model.requests[0].headers);
  expect(sent).not.toContain('leaked');
  expect(sent.includes('dummy-key')).toBe(apiKeyEnv !== undefined);
});

test('a redirect is followed within the server, and not to another', async () => {
  const world = await createWorld({ api: 'anthropic' });
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    const location = request.url.startsWith('/old')
      ? request.url.slice(4)
      : world.model.url + request.url;
    response.writeHead(307, { location }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}/old`;
  world.configure({ providers: { test: { ...world.provider('anthropic'), baseUrl } } });
  const agent = await Agent.open(world, await startEngine(world));
  expect((await agent.run('Go')).error).toMatch(/redirects to .*providers\.test\.baseUrl/);
  expect(paths).toContain('/v1/messages');
  expect(world.model.requests).toEqual([]);
});
