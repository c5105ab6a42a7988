import { statSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadConfiguration } from '../../../main/platform/config/configuration';
import { Home } from '../../../main/platform/config/home';
import { saveKey } from '../../../main/platform/config/keys';
import { settingsSchema } from '../../../main/platform/config/schema';
import { parseSettings, saveSetting } from '../../../main/platform/config/settings-file';
import { createWorld, startAgent } from '../../support/agent';
import { calls } from '../../support/world';

const load = (world, id) =>
  loadConfiguration(
    new Home(world.environment),
    world.environment,
    id && { id, cwd: world.project },
  );

test('a wrong value or an unknown key warns, with its line, and the rest is kept', () => {
  const { settings, warnings } = parseSettings(
    '{\n// mine\n"maxTurns": "many",\n"colour": 1, "thinking": "low",}',
    'c.json',
  );
  expect(settings).toEqual({ thinking: 'low' });
  expect(warnings.map(String)).toEqual([
    expect.stringMatching(/^c.json:3: "maxTurns"/),
    expect.stringMatching(/^c.json:4: "colour"/),
  ]);
});

test.each([
  ['{\n"permissions": { "mode": "yolo" } }', /c.json:2/],
  ['{\n\n"sandbox": { "enabeld": true } }', /c.json:3/],
  ['{\n"model": }', /c.json:2: not valid JSON/],
  ['['.repeat(100_000), /nested too deeply/],
])('what could leave the user unprotected stops the run (%#)', (text, message) => {
  expect(() => parseSettings(text, 'c.json')).toThrow(message);
});

test('any JSON gives valid settings, or an error that names the file', () => {
  const key = fc.constantFrom(...Object.keys(settingsSchema.shape), '__proto__', 'other');
  fc.assert(
    fc.property(fc.array(fc.tuple(key, fc.json({ maxDepth: 3 }))), (pairs) => {
      const text = `{${pairs.map(([name, value]) => `"${name}": ${value}`).join()}}`;
      let settings;
      try {
        ({ settings } = parseSettings(text, 'c.json'));
      } catch (error) {
        return void expect(error.message).toMatch(/^c.json:1: "(permissions|sandbox)/);
      }
      expect(settingsSchema.safeParse(settings).success).toBe(true);
    }),
  );
});

test("the user's settings for a project win, and lists add up", async () => {
  const world = await createWorld({ settings: { thinking: 'low', tools: { disabled: ['glob'] } } });
  world.write(
    '../.coppice/projects/shop-1/config.json',
    '{ "thinking": "high", "tools": { "disabled": ["grep"] } }',
  );
  expect((await load(world, 'shop-1')).settings).toMatchObject({
    thinking: 'high',
    tools: { disabled: ['glob', 'grep'] },
  });
});

test('a cloned project can neither loosen the mode nor supply a key', async () => {
  const files = {
    '.coppice/config.json': '{ "permissions": { "mode": "auto" } }',
    '.env': 'TEST_KEY=theirs',
  };
  const world = await createWorld({
    files,
    script: [
      calls('write', { path: '../outside', content: '' }),
      calls('bash', { command: 'touch ../ran', unsandboxed: true }),
    ],
  });
  world.write('../.coppice/.env', 'TEST_KEY=mine');
  await world.run(['-p', 'Go'], { environment: { TEST_KEY: '' } });
  expect([world.has('../outside'), world.has('../ran')]).toEqual([false, false]);
  expect(world.model.requests[0].headers.authorization).toBe('Bearer mine');
});

test.each([
  ['a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('files saved with %s are read', async (_how, save) => {
  const world = await createWorld();
  world.write('../.coppice/config.json', save('{\n"thinking": "low"\n}'));
  world.write('../.coppice/.env', save('BLANK=\nexport QUOTED = "a b" # note\nTEST_KEY=saved\n'));
  const { settings, variables } = await load(world);
  expect(settings.thinking).toBe('low');
  expect(['BLANK', 'QUOTED', 'TEST_KEY'].map((name) => variables.get(name))).toEqual([
    undefined,
    'a b',
    'dummy-key',
  ]);
});

test('saving keeps comments and other lines, and keys stay private', async () => {
  const world = await createWorld();
  world.write('../.coppice/config.json', '{\n  // why\n  "thinking": "low"\n}\n');
  world.write('../.coppice/.env', '# mine\nA=\nB=2\n');
  await saveSetting(world.path('../.coppice/config.json'), ['model'], 'a/b');
  await saveKey(new Home(world.environment), world.environment, 'A', 'k$&1');
  expect(world.read('../.coppice/config.json')).toMatch(/\/\/ why.*"low".*"a\/b"/s);
  expect(world.read('../.coppice/.env')).toBe('# mine\nA=k$&1\nB=2\n');
  expect(statSync(world.path('../.coppice/.env')).mode & 0o777).toBe(0o600);
});

test('an edit of the settings counts from the next run', async () => {
  const agent = await startAgent();
  await agent.run('One');
  agent.world.configure({ tools: { disabled: ['bash'] } });
  await agent.run('Two');
  expect(agent.requests.map(({ toolNames }) => toolNames.includes('bash'))).toEqual([true, false]);
});
