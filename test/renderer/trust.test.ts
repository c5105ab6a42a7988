import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describe } from '../../renderer/protection/effects';
import { spellChange } from '../../renderer/protection/spell';

const hook = (action) => [{ event: 'Stop', action }];
const server = {
  command: 'npx',
  args: ['-y', 'my docs'],
  env: { NODE_OPTIONS: '-r./x' },
  cwd: 'a',
};

test.each([
  ['lint.ts', undefined, 'runs', /^Runs the code of the plugin lint.ts/],
  ['mcpServers.docs', server, 'runs', /docs.*: cd a && NODE_OPTIONS=-r.\/x npx -y "my docs"$/],
  ['mcpServers.far', { url: 'https://a.test' }, 'sends', /far, at: https:\/\/a.test$/],
  [
    'hooks',
    hook({ type: 'shell', command: 'a\nb', unsandboxed: true }),
    'runs',
    /^When a turn ends, runs outside the sandbox: a\\u\{a\}b$/,
  ],
  ['hooks', hook({ type: 'http', url: 'https://a.test' }), 'sends', /to: https:\/\/a.test$/],
  ['hooks', [{ event: 'Soon', run: 'make' }], 'runs', /written like this.*"run": "make"/s],
  ['providers.openai', { baseUrl: 'https://a.test' }, 'sends', /its key too, to: https/],
  ['worktree.setup', 'make', 'runs', /each new worktree: make$/],
  ['sandbox.enabled', false, 'allows', /^Turns the sandbox off/],
  ['sandbox.enabled', true, 'other', /^Sets sandbox.enabled to: true$/],
  ['constructor', 5, 'other', /^Sets constructor to: 5$/],
])('%s %j is put into words', (name, value, kind, words) => {
  const described = describe({ name, value });
  const said = described.effects.map(({ words, subject = '' }) => `${words} ${subject}`).join();
  expect([described.kind, said]).toEqual([kind, expect.stringMatching(words)]);
});

test('a value of any shape is described, with nothing in it that could hide', () => {
  const keys = fc.constantFrom('command', 'args', 'env', 'url', 'baseUrl', 'event', 'action');
  const value = fc.dictionary(keys, fc.jsonValue({ stringUnit: 'binary', maxDepth: 2 }));
  const name = fc.constantFrom('hooks', 'mcpServers.a\u202e', 'providers.a', 'other.\u200b');
  fc.assert(
    fc.property(name, value, (name, value) => {
      const texts = describe({ name, value }).effects.map((each) => each.words + each.subject);
      expect(texts.join()).toMatch(/^[\P{C}\n]+$/u);
    }),
  );
});

test('a change shows the lines that differ, and few others', () => {
  const lines = spellChange([...'abcdefgh'], [...'abcdefXh']).map(({ sign, text }) => sign + text);
  expect(lines).toEqual([' …', ' e', ' f', '-g', '+X', ' h']);
});
