import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masker } from '../../../main/platform/secrets/masking';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { APIS, calls, says } from '../../support/world';

const KEY = 'sk-test-4f9a1c7e2b8d4e6f9a0b';
const MARKER = '[hidden key: TEST_KEY]';

async function withKey({ mode = 'auto', prepare, ...options }) {
  const world = await createWorld(options);
  world.environment.TEST_KEY = KEY;
  prepare?.(world);
  return Agent.open(world, await startEngine(world), { choices: { mode } });
}

/** All that was kept, told or sent, apart from the requests' headers. */
function everything({ world, events, requests }) {
  const folder = join(world.home, 'projects');
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const streamed = events.map((event) => event.block?.text ?? event.text ?? '').join('');
  return [
    ...files.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8')),
    JSON.stringify([events, requests.map(({ body }) => body)]),
    streamed,
  ].join('\n');
}

test('however a text is cut into pieces, it is masked as the whole is, and holds no key', () => {
  const key = fc.stringMatching(/^[ab.]{8,24}$/);
  const cases = fc.array(key, { minLength: 1, maxLength: 3 }).chain((keys) => {
    const part = fc.oneof(fc.constantFrom(...keys), fc.stringMatching(/^[ab. ]{0,9}$/));
    return fc.tuple(
      fc.constant(keys),
      fc.array(part),
      fc.infiniteStream(fc.integer({ min: 1, max: 30 })),
    );
  });
  fc.assert(
    fc.property(cases, ([keys, parts, sizes]) => {
      const masker = new Masker();
      keys.forEach((each, index) => masker.learn(`K${index}`, each));
      const [text, stream] = [parts.join(''), masker.stream()];
      let streamed = '';
      for (let at = 0; at < text.length;)
        streamed += stream.write(text.slice(at, (at += sizes.next().value)));
      streamed += stream.end();
      expect(streamed).toBe(masker.mask(text));
      for (const each of keys) expect(streamed).not.toContain(each);
    }),
  );
});

test('the stand-ins that local servers take are not masked', () => {
  const masker = new Masker();
  const text = 'ollama EMPTY lm-studio not-needed sk-no-key-required';
  for (const word of text.split(' ')) masker.learn('LOCAL', word);
  expect(masker.mask(text)).toBe(text);
});

test('a key is masked in output that comes in pieces, and in what is saved of it', async () => {
  const halves = `printf ${KEY.slice(0, 9)}; sleep 0.2; printf '${KEY.slice(9)}\\n'`;
  const agent = await withKey({
    files: { 'print.sh': `${halves}; seq 20000; ${halves}` },
    script: [calls('bash', { command: 'sh print.sh' })],
  });
  await agent.run('Go');
  const saved = /in (\S+\.txt)/.exec(agent.world.results[0])[1];
  expect(readFileSync(saved, 'utf8').split(MARKER)).toHaveLength(3);
  expect(everything(agent)).not.toContain(KEY);
});

test('a key is masked where an excerpt of a long line begins inside it', async () => {
  const agent = await withKey({
    files: { 'bundle.js': `${'a;'.repeat(300)}"${KEY}"${';'.repeat(74)}needle${';b'.repeat(300)}` },
    script: [calls('grep', { pattern: 'needle' })],
  });
  await agent.run('Go');
  expect(agent.world.results[0]).toContain(`…${MARKER}";`);
  expect(everything(agent)).not.toContain(KEY.slice(-20));
});

test.each(APIS)(
  'a key in a message, a file or a reply is masked, and %s takes the history',
  async (api) => {
    const agent = await withKey({
      api,
      prepare: (world) =>
        world.configure({ providers: { test: { ...world.provider(api), apiKeyEnv: 'TEST_KEY' } } }),
      files: { 'leak.txt': `token ${KEY}\n` },
      script: [
        {
          thinking: `It is ${KEY}.`,
          text: `Is it ${KEY}? Yes`,
          ...calls('read', { path: 'leak.txt' }),
        },
        says('Done'),
      ],
    });
    expect(await agent.run(`${'x'.repeat(55)}=${KEY} is in @leak.txt`)).toEqual({ cause: 'done' });
    expect(agent.world.results[0]).toContain(`token ${MARKER}`);
    // The title is cut inside the key.
    expect(everything(agent)).not.toContain(KEY.slice(0, 20));
    expect(agent.events.map(({ block }) => block?.text ?? '').join('')).toContain(
      `Is it ${MARKER}? Yes`,
    );
  },
);

test("a key is masked in an approval's preview, also for a watcher who comes late", async () => {
  const agent = await withKey({
    mode: 'review',
    files: { 'app.ini': `key=${KEY}\nport=1\n` },
    script: [
      calls('read', { path: 'app.ini' }),
      calls('edit', { path: 'app.ini', old_string: 'port=1', new_string: 'port=2' }),
    ],
  });
  await agent.send('Go');
  await agent.approval();
  const late = await Agent.open(agent.world, agent.engine, { resume: agent.id });
  expect(JSON.stringify(late.state.approvals)).toContain(`key=${MARKER}`);
  await agent.answer('allow');
  await agent.ended();
  expect(everything(agent)).not.toContain(KEY);
  expect(agent.world.read('app.ini')).toBe(`key=${KEY}\nport=2\n`);
});

test('a marker is never written in place of the key', async () => {
  const text = `key=${KEY}\nport=1\n`;
  const agent = await withKey({
    files: { 'app.ini': text, 'notes.md': `Logs show ${MARKER}.\n` },
    script: [
      calls('read', { path: 'app.ini' }),
      calls('write', { path: 'app.ini', content: `key=${MARKER}\nport=2\n` }),
      calls('bash', { command: `echo 'key=${MARKER}' > app.ini` }),
      calls('read', { path: 'notes.md' }),
      calls('edit', { path: 'notes.md', old_string: 'Logs', new_string: 'Events' }),
    ],
  });
  await agent.run('Go');
  expect(agent.world.read('app.ini')).toBe(text);
  expect(agent.world.results.slice(1, 3)).toEqual(
    Array(2).fill(expect.stringMatching(/stands for a key/)),
  );
  expect(agent.world.read('notes.md')).toBe(`Events show ${MARKER}.\n`);
});

test('commands inherit no key, under any name, and the rest of the environment', async () => {
  const agent = await withKey({
    script: [
      calls('bash', {
        command: 'echo "<$TEST_KEY$ALIAS$OPENAI_API_KEY$ANTHROPIC_AUTH_TOKEN$SAVED_TOKEN|$OTHER>"',
      }),
    ],
    prepare(world) {
      Object.assign(world.environment, {
        ALIAS: KEY,
        OPENAI_API_KEY: 'a',
        ANTHROPIC_AUTH_TOKEN: 'b',
        OTHER: 'kept',
      });
      world.write('../.coppice/.env', 'SAVED_TOKEN=saved-in-the-file\n');
    },
  });
  await agent.run('Go');
  expect(agent.world.results).toEqual(['<|kept>']);
});

test('saved tokens and secret headers are masked, and saved addresses are not', async () => {
  const agent = await withKey({
    files: { 'all.txt': 'saved-docs-token http://127.0.0.1:9 header-secret-1 plain-header' },
    script: [calls('read', { path: 'all.txt' })],
    prepare(world) {
      world.write(
        '../.coppice/.env',
        'DOCS_TOKEN=saved-docs-token\nDOCS_HOST=http://127.0.0.1:9\n',
      );
      const headers = { 'Proxy-Authorization': 'Bearer header-secret-1', 'X-Team': 'plain-header' };
      world.configure({ providers: { ...world.settings.providers, other: { headers } } });
    },
  });
  await agent.run('Go');
  expect(agent.world.results[0]).toContain(
    '[hidden key: DOCS_TOKEN] http://127.0.0.1:9 [hidden key: Proxy-Authorization] plain-header',
  );
});
