// From what a server says to what a provider takes.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkArguments } from '../../../main/core/arguments';
import { allPages } from '../../../main/plugins/mcp/catalogue';
import { toolResultOf } from '../../../main/plugins/mcp/content';
import { fillForm } from '../../../main/plugins/mcp/elicitation';
import { serverPrefixes, toolNames } from '../../../main/plugins/mcp/names';
import { readArguments } from '../../../main/plugins/mcp/prompts';
import { toolSchema } from '../../../main/plugins/mcp/schema';
import { TINY_PNG } from '../../support/world';

const names = fc.uniqueArray(
  fc.string({
    unit: fc.constantFrom('a', '_', '.', '/', 'é', '😀', 'x'.repeat(30)),
    minLength: 1,
    maxLength: 4,
  }),
  { maxLength: 8 },
);

test('names are valid, distinct and independent of order', () => {
  const namesOf = (servers, tools) =>
    [...serverPrefixes(servers).values()].flatMap((prefix) => [
      ...toolNames(prefix, tools).values(),
    ]);
  fc.assert(
    fc.property(names, names, (servers, tools) => {
      const made = namesOf(servers, tools);
      expect(made.filter((name) => !/^[\w-]{1,64}$/.test(name))).toEqual([]);
      expect(new Set(made).size).toBe(servers.length * tools.length);
      expect(namesOf(servers.toReversed(), tools.toReversed())).toEqual(made);
    }),
  );
});

test('any schema becomes a plain object that the validator can use', () => {
  const key = fc.constantFrom('a', 'b c', 'constructor', '__proto__');
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 1 }), tie('schema'));
    const several = fc.array(inner, { maxLength: 2 });
    const keywords = {
      type: fc.constantFrom('object', 'array', 'string', 'any', ['string', 'null'], 7),
      $ref: fc.constantFrom('#', '#/properties/a', '#/items', '#/%', 'other.json'),
      properties: fc.dictionary(key, inner, { maxKeys: 2 }),
      required: fc.oneof(fc.array(key), fc.boolean()),
      enum: fc.jsonValue({ maxDepth: 1 }),
      nullable: fc.boolean(),
      items: inner,
      anyOf: several,
      allOf: several,
    };
    return { schema: fc.record(keywords, { requiredKeys: [] }) };
  });
  fc.assert(
    fc.property(schema, (given) => {
      const { parameters } = toolSchema(given);
      const { type, properties, required = [], ...rest } = parameters;
      expect([type, Object.keys(rest).filter((name) => name !== 'additionalProperties')]).toEqual([
        'object',
        [],
      ]);
      expect(Object.keys(properties)).toEqual(expect.arrayContaining(required));
      expect(Object.keys(properties).join('')).toMatch(/^[\w.-]*$/);
      expect(JSON.stringify(parameters)).not.toContain('"$ref"');
      const check = () => checkArguments({ name: 'x', parameters }, { a: [{}], wrong: 1 });
      expect(problemOf(check)).toMatch(/^(Wrong arguments|$)/);
    }),
  );
});

function problemOf(work) {
  try {
    work();
    return '';
  } catch ({ message }) {
    return message;
  }
}

test('references are written out, and a choice at the top requires what all its forms do', () => {
  const form = (kind, more) => ({
    properties: { kind: { const: kind }, [more]: { $ref: '#/definitions/id' } },
    required: ['kind', more],
  });
  const id = { type: 'integer', minimum: 1 };
  const given = { oneOf: [form('user', 'userId'), form('team', 'teamId')], definitions: { id } };
  expect(toolSchema(given).parameters).toEqual({
    type: 'object',
    properties: {
      kind: { anyOf: [{ enum: ['user'] }, { enum: ['team'] }] },
      userId: id,
      teamId: id,
    },
    required: ['kind'],
  });
});

test('references that double at each of 40 levels stay small', () => {
  const $defs = Array.from({ length: 40 }, (_, at) => {
    const next = { $ref: `#/$defs/${at + 1}` };
    return { type: 'object', properties: { left: next, right: next } };
  });
  const { parameters } = toolSchema({ $ref: '#/$defs/0', $defs });
  expect(Object.keys(parameters.properties)).toEqual(['left', 'right']);
  expect(JSON.stringify(parameters).length).toBeLessThan(16_000);
});

test('a list whose cursor goes round in a circle ends', async () => {
  const page = async ({ cursor = 'a' }) => ({ tools: [cursor], nextCursor: 'b' });
  expect(await allPages(page, 'tools', () => undefined)).toEqual(['a', 'b']);
});

const huge = Buffer.concat([Buffer.from(TINY_PNG, 'base64'), Buffer.alloc(4e6)]).toString('base64');
const saying = (part) => ({ type: 'text', text: expect.stringContaining(part) });

test.each([
  [
    'a mislabelled image',
    { content: [{ data: `data:x;base64,${TINY_PNG}`, mimeType: 'image/jpeg' }] },
    { type: 'image', mediaType: 'image/png', data: TINY_PNG },
  ],
  ['too large an image', { content: [{ data: huge }] }, saying('Ask for one under')],
  [
    'a drawing',
    { content: [{ data: btoa('<svg/>'), mimeType: 'image/svg+xml' }] },
    saying('<svg/>'),
  ],
  [
    'a sound',
    { content: [{ data: btoa('RIFF....WAVE'), mimeType: 'audio/wav' }] },
    saying('12 bytes'),
  ],
  ['only a structure', { structuredContent: { a: 1 } }, saying('{"a":1}')],
  [
    'a structure that the text repeats',
    { content: [{ text: '{ "b": 2, "a": 1 }' }], structuredContent: { a: 1, b: 2 } },
    saying('{ "b": 2, "a": 1 }'),
  ],
  [
    'a structure that only wraps the text',
    { content: [{ text: 'plain' }], structuredContent: { result: 'plain' } },
    saying('plain'),
  ],
  ['a bare text', { content: 'plain' }, saying('plain')],
  ['nothing', { content: [null, { text: '' }] }, saying('(no output)')],
])('a result with %s', (_name, result, block) => {
  expect(toolResultOf(result).content).toEqual([block]);
});

test('structured data goes beside a text that only sums it up', () => {
  const result = { content: [{ text: '1 order' }], structuredContent: { orders: [417] } };
  expect(toolResultOf(result).content).toEqual([saying('1 order'), saying('{"orders":[417]}')]);
});

test.each([
  ['Paris  in  spring', { city: 'Paris', note: 'in  spring' }],
  ['note="a b" "San Jose"', { city: 'San Jose', note: 'a b' }],
  ["x=1 it's", { city: 'x=1', note: "it's" }],
])('the arguments of a prompt in: %s', (text, values) => {
  expect(Object.fromEntries(readArguments(text, ['city', 'note']).values)).toEqual(values);
});

test('a form is asked again until its answers fit, and has its defaults', async () => {
  const typed = ['many', '11', '3', '', ''];
  const next = async () => typed.shift();
  const ui = { confirm: async () => true, input: next, select: next };
  const properties = {
    count: { type: 'integer', maximum: 10 },
    sure: { type: 'boolean', default: true },
    note: { type: 'string' },
  };
  const request = { requestedSchema: { properties, required: ['count'] } };
  expect(await fillForm('s', request, { ui })).toEqual({
    action: 'accept',
    content: { count: 3, sure: true },
  });
});

test("a form's list is ticked within its bounds, and a key is asked for as a secret", async () => {
  const [asked, ticks] = [[], [['a', 'b, c'], ['b, c']]];
  const ui = {
    confirm: async () => true,
    multiSelect: async ({ initial, text }) => (asked.push([initial, String(text)]), ticks.shift()),
    input: async ({ secret }) => String(secret),
  };
  const properties = {
    tags: { type: 'array', items: { enum: ['a', 'b, c'] }, default: ['a', 'z'], maxItems: 1 },
    apiKey: { type: 'string' },
    name: { type: 'string' },
  };
  const { content } = await fillForm('s', { requestedSchema: { properties } }, { ui });
  expect(content).toEqual({ tags: ['b, c'], apiKey: 'true', name: 'false' });
  expect(asked).toEqual([
    [['a'], ''],
    [['a', 'b, c'], 'Choose from 0 to 1 of these.'],
  ]);
});
