import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { replacePhrases } from '../../language/encoding';
import { loadTranslator } from '../../language/translator';
import { describeIssues, orSay } from '../../main/core/text/issues';
import { distinct, joined, msg, Phrase, sentences } from '../../main/core/text/phrase';
import { Connection } from '../../main/engine/api/connection';
import { Relay } from '../../main/features/remote/relay';
import { decoded, encoded, speakerOf } from '../../main/platform/phrases';
import { Masker } from '../../main/platform/secrets/masking';
import { builtInSkills } from '../../main/plugins/skills/built-in';
import { Agent, createWorld, startAgent, startEngine } from '../support/agent';
import { calls, says } from '../support/world';

const overWire = (value) => JSON.parse(JSON.stringify(value));

/** What a page in Japanese makes of the first message that answers its own. */
async function inJapanese(engine, type, name, params) {
  const translate = await loadTranslator('ja');
  const answer = await new Promise((resolve) =>
    new Connection(engine.connectHost(), resolve).receive({ type, id: 1, name, params }),
  );
  return replacePhrases(structuredClone(answer), answer.phrases, translate);
}

test('a phrase reads as the template literal that it replaces', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'{0}1$& a') }), (value) => {
      const phrase = msg`A ${value}, ${msg`b ${value}`} and ${joined([msg`c`, value], '/')}`;
      const english = `A ${value}, b ${value} and c/${value}`;
      expect([String(phrase), overWire(phrase)]).toEqual([english, english]);
    }),
  );
  expect(String(sentences(msg`One.`, '', false, 'Two.'))).toBe('One. Two.');
  expect(distinct([msg`One.`, msg`One.`, 'Two.'])).toHaveLength(2);
});

test('phrases come back from the wire, and data that looks like one stays data', () => {
  const lookAlikes = [
    ['Stopped.'],
    { template: 'Stopped.', values: [] },
    { phrases: { a: ['b'] } },
  ];
  const data = fc.oneof(fc.jsonValue().map(overWire), fc.constantFrom(...lookAlikes));
  fc.assert(
    fc.property(data, fc.string(), (args, value) => {
      const record = { args, rows: [args, { text: msg`A ${value} ${msg`b`}` }] };
      const sent = overWire(encoded(record));
      expect({ ...sent, phrases: undefined }).toEqual(overWire(record));
      expect(overWire(encoded(decoded(sent)))).toEqual(sent);
      expect(decoded(sent).rows[1].text).toStrictEqual(record.rows[1].text);
      expect(decoded(sent).args).toEqual(args);
    }),
  );
});

test('a damaged or outdated template leaves the English', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (text) => {
      expect(String(decoded({ text: 'Edited.', phrases: { text } }).text)).toBe('Edited.');
    }),
  );
  expect(decoded({ text: 'Edited.', phrases: { text: ['Stopped.'] } })).toEqual({
    text: 'Edited.',
  });
});

test('a key is masked inside the values, and also where it is spread over two', () => {
  const masker = new Masker();
  masker.learn('KEY', 'secret-0123456789');
  const [inside, spread] = masker.maskAll([
    msg`A ${msg`b ${'secret-0123456789'}`}`,
    msg`A ${'secret-01'}${'23456789'}`,
  ]);
  expect(inside).toStrictEqual(msg`A ${msg`b ${'[hidden key: KEY]'}`}`);
  expect(spread).toBe('A [hidden key: KEY]');
});

test("a schema's objections are told in our own words, in each language", async () => {
  const form = z.object({ type: z.literal('a') });
  const cases = [
    [z.int(), 1.5, 'expected a whole number'],
    [z.string(), undefined, 'expected a text'],
    [z.enum(['a', 'b']), 'c', 'expected one of "a", "b"'],
    [z.string().min(1), '', 'must not be empty'],
    [z.array(z.int()).max(1), [1, 2], 'expected at most 1 items'],
    [z.number().positive(), 0, 'expected more than 0'],
    [z.union([z.string(), z.boolean()]), 1, 'expected a text, or expected true or false'],
    [z.union([z.string(), form]), { type: 1 }, '"type": expected "a"'],
    [z.strictObject({}), { b: 1 }, 'unknown key "b"'],
    [z.uuid(), 'x', 'expected a value of another form'],
    [z.string().regex(/\S/, orSay(msg`expected a command`)), ' ', 'expected a command'],
  ];
  const say = await speakerOf('ja');
  for (const [schema, key, expected] of cases) {
    const words = describeIssues(z.object({ key: schema }).safeParse({ key }).error);
    expect(String(words)).toBe(`"key": ${expected}`);
    expect(say(words)).not.toMatch(/expected|must|unknown/);
  }
});

test('a failure is stored in English, and is translated when the session is opened again', async () => {
  const agent = await startAgent({ script: [{ status: 401 }] });
  await agent.run('Stopped.');
  const log = readFileSync(agent.state.path, 'utf8');
  expect(log).toContain('"error":"The key was refused. Check TEST_KEY');
  await agent.engine.close();

  const engine = await startEngine(agent.world);
  const { id } = await Agent.open(agent.world, engine, { latest: true });
  const { event } = await inJapanese(engine, 'subscribe', 'session', { sessionId: id });
  expect(event.page.rows.map(({ text, error }) => text ?? error)).toEqual([
    'Stopped.',
    expect.stringMatching(/^\P{ASCII}+ TEST_KEY \P{ASCII}+/u),
  ]);
  const refusal = await inJapanese(engine, 'command', 'session/send', { sessionId: id, text: 1 });
  expect(refusal.message).toMatch(/^\P{ASCII}+"text": \P{ASCII}+$/u);
});

test('plugins get strings', async () => {
  const seen = [];
  const watcher = (api) => {
    api.on('permission', ({ verdict }) => void seen.push(verdict.reason));
    api.on('approval_request', ({ reason }) => {
      seen.push(reason, ...api.experimental.listCommands().map((each) => each.description));
    });
  };
  const script = [calls('bash', { command: 'touch a' }), says('Done.')];
  const agent = await startAgent({ script, mode: 'ask', plugins: { watcher } });
  await agent.send('Go');
  await agent.answer('deny');
  await agent.ended();
  expect(seen[0]).toContain('The ask mode asks about commands.');
  expect(new Set(seen.map((each) => typeof each))).toEqual(new Set(['string']));
});

test("another machine's phrases pass through the relay", async () => {
  const engine = await startEngine(await createWorld({ git: false }));
  const far = new Connection(engine.connectHost(), (it) => channel.onLine(JSON.stringify(it)));
  const channel = {
    establish: () => channel.onLine(JSON.stringify({ type: 'welcome', resumed: false })),
    send: (message) => message.type === 'command' && far.receive(overWire(message)),
    closed: new Promise(() => undefined),
  };
  const relay = new Relay('far');
  void relay.carry(channel, () => undefined);
  const error = await relay.call('nope', {}).catch((thrown) => thrown);
  expect(error.words).toStrictEqual(new Phrase('The engine does not know "{0}".', ['nope']));
});

test('people and models get the same description of a built-in skill', async () => {
  const skills = await builtInSkills();
  expect(skills.map(({ label }) => String(label))).toEqual(skills.map((it) => it.description));
});
