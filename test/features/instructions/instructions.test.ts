import { rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { textTokens } from '../../../main/providers/tokens';
import { fitted } from '../../../main/features/instructions/fitting';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';

const rulesIn = (text) => text.match(/\b\w+(?=-rule)/g) ?? [];
const rulesSent = ({ body }) => rulesIn(JSON.stringify(body).replaceAll('\\n', ' '));
const warningsOf = ({ rows }) =>
  rows.flatMap(({ level, text }) => (level === 'warning' ? text : []));
const windowOf = (contextWindow) => ({ modelOverrides: { 'test/scripted': { contextWindow } } });
const read = (path) => calls('read', { path });

/** The rules in the first prompt, in their order, and the warnings. */
async function start({ folder = '.', links = {}, ...options }) {
  const world = await createWorld(options);
  for (const [path, target] of Object.entries(links)) symlinkSync(target, world.path(path));
  const agent = await Agent.open(world, await startEngine(world), { folder: world.path(folder) });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  const { system } = agent.requests[0];
  return { agent, system, rules: rulesIn(system), warnings: warningsOf(agent) };
}

test('instructionFiles turns off every AGENTS.md, and leaves the setting', async () => {
  const { agent } = await start({
    settings: { instructionFiles: false, instructions: ['docs/style.md'] },
    script: [read('a/b.txt'), says('Read.')],
    files: {
      '../.coppice/AGENTS.md': 'home-rule',
      'CLAUDE.md': 'root-rule',
      'a/AGENTS.md': 'deeper-rule',
      'a/b.txt': 'b',
      'docs/style.md': 'file-rule',
    },
  });
  expect(agent.requests.map(rulesSent)).toEqual([['file'], ['file']]);
});

describe('at the start', () => {
  test('they come from the home, the root down, and the setting', async () => {
    const { rules, warnings } = await start({
      folder: 'a/b',
      settings: { instructions: ['text-rule', 'docs/style.md'] },
      files: {
        '../.coppice/AGENTS.md': 'home-rule',
        '../AGENTS.md': 'above-rule',
        'AGENTS.md': 'root-rule',
        'CLAUDE.md': 'hidden-rule',
        'a/CLAUDE.md': 'claude-rule',
        'a/b/AGENTS.md': 'near-rule',
        'a/b/c/AGENTS.md': 'deeper-rule',
        'docs/style.md': 'file-rule',
      },
    });
    expect([rules, warnings]).toEqual([['home', 'root', 'claude', 'near', 'file', 'text'], []]);
  });

  test('files work as people save them', async () => {
    const { rules, system, warnings } = await start({
      links: { 'AGENTS.md': 'docs/main.md', '../.coppice/AGENTS.md': '../dotfiles/agents.md' },
      files: {
        '../dotfiles/agents.md': '@include more.md',
        '../dotfiles/more.md': 'home-rule',
        'docs/main.md':
          '\ufeff@include wide.md  \r\n@include "my notes\\old.md"\r\n@include wide.md\r\n',
        'docs/wide.md': Buffer.from('\ufeffwide-rule 日本語\r\n', 'utf16le'),
        'docs/my notes/old.md': Buffer.from(
          'old-rule: café doit être écrit en français, même à côté',
          'latin1',
        ),
      },
    });
    expect([rules, warnings]).toEqual([['home', 'wide', 'old'], []]);
    expect(system).toContain('日本語\nold-rule: café');
  });

  test('an include in a fence, a comment, code or a sentence is text', async () => {
    const lines = [
      '````md\n```\n@include a.md\n```\n````',
      '~~~\n@include a.md\n~~~',
      '<!--\n@include a.md\n-->',
    ];
    const text = [...lines, '    @include a.md', 'Write @include a.md', '@include b.md'].join('\n');
    const { rules, system } = await start({
      files: { 'AGENTS.md': text, 'a.md': 'a-rule', 'b.md': 'b-rule' },
    });
    expect([rules, system.match(/@include a/g).length]).toEqual([['b'], 5]);
  });

  test('includes go five levels deep', async () => {
    const level = (n) => [n ? `${n}.md` : 'AGENTS.md', `l${n}-rule\n@include ${n + 1}.md`];
    const { rules, warnings } = await start({
      files: Object.fromEntries([0, 1, 2, 3, 4, 5, 6].map(level)),
    });
    expect(rules).toEqual(['l0', 'l1', 'l2', 'l3', 'l4', 'l5']);
    expect(warnings).toEqual([expect.stringMatching(/^6\.md .* 5 levels/)]);
  });

  test('what may not be included is left out, with the reason', async () => {
    const reasons = {
      '../private.md': 'outside the project',
      '~/private.md': 'outside the project',
      'link.md': 'outside the project',
      'up/private.md': 'outside the project',
      'secret.md': 'read rules',
      'alias.md': 'read rules',
      '.git/config': 'in .git',
      'logo.png': 'not text',
      web: 'not a file',
      'gone.md': 'does not exist',
      'AGENTS.md': 'include itself',
    };
    const { rules, warnings } = await start({
      folder: 'web',
      settings: { permissions: { deny: ['read(**/secret.md)'] } },
      links: {
        'link.md': '../private.md',
        up: '..',
        'alias.md': 'secret.md',
        'web/AGENTS.md': '../../private.md',
      },
      files: {
        'AGENTS.md': ['root-rule', ...Object.keys(reasons).map((path) => `@include ${path}`)].join(
          '\n',
        ),
        '../private.md': 'private-rule',
        'secret.md': 'secret-rule',
        'logo.png': Buffer.from([137, 80, 0, 0, 0, 13, 0]),
        'web/a.js': '',
      },
    });
    expect(rules).toEqual(['root']);
    const expected = [...Object.values(reasons).slice(1), 'outside the project'];
    expect(warnings).toEqual(expected.map((reason) => expect.stringContaining(reason)));
  });

  test("an untrusted project's setting waits", async () => {
    const { rules } = await start({
      files: { '.coppice/config.json': '{"instructions": "own-rule"}' },
    });
    expect(rules).toEqual([]);
  });

  test('in a small window the long are cut, with one warning', async () => {
    const files = {
      'AGENTS.md': `first-rule\n${'語句です。\n'.repeat(30_000)}last-rule`,
      'web/AGENTS.md': 'web-rule',
    };
    const { agent, rules } = await start({
      folder: 'web',
      files,
      settings: windowOf(8192),
      contextWindow: 8192,
    });
    await agent.run('Again');
    expect(rules).toEqual(['first', 'web']);
    expect(agent.requests[0].system).toContain('語句です。\n[Cut here');
    expect(warningsOf(agent)).toEqual([
      expect.stringContaining('only the start of ../AGENTS.md'),
      expect.stringContaining('first 256 KB'),
    ]);
  });

  test('they are cut anew when the window turns out smaller', async () => {
    const files = { 'AGENTS.md': `first-rule\n${'some words\n'.repeat(5000)}last-rule` };
    const { agent } = await start({ files, settings: windowOf(128_000), contextWindow: 8192 });
    expect(rulesSent(agent.requests.at(-1))).toEqual(['first']);
  });

  test('cutting keeps to its allowance, and leaves what fits alone', () => {
    const text = fc.array(fc.constantFrom('word ', '\n', '語', '😀'), {
      maxLength: 400,
      size: 'max',
    });
    fc.assert(
      fc.property(fc.array(text), fc.nat(600), (texts, tokens) => {
        const all = texts.map((parts, index) => ({ source: `${index}`, text: parts.join('') }));
        const size = (list) => list.reduce((total, each) => total + textTokens(each.text), 0);
        const { kept, cut } = fitted(all, tokens);
        expect(size(kept)).toBeLessThanOrEqual(tokens);
        expect(cut.length > 0).toBe(size(all) > tokens);
      }),
      { seed: 7 },
    );
  });
});

describe('later', () => {
  const files = {
    'AGENTS.md': 'root-rule\n@include shared.md',
    'shared.md': 'shared-rule',
    'web/AGENTS.md': 'web-rule\n@include ../shared.md',
    'web/ui/CLAUDE.md': 'ui-rule',
    'web/ui/a.js': 'a',
    'node_modules/x/AGENTS.md': 'foreign-rule',
    'node_modules/x/a.js': 'a',
  };
  const STANDING = ['root', 'shared'];
  const ALL = [...STANDING, 'web', 'ui'];

  test.each([
    ['read', read('web/ui/a.js')],
    ['write', calls('write', { path: 'web/ui/new/b.js', content: '' })],
    ['command', calls('bash', { command: 'cat "web/ui/a.js"' })],
  ])('a deeper one arrives once, with the first %s beneath it', async (_name, step) => {
    const script = [read('node_modules/x/a.js'), step, read('web/ui/a.js')];
    const agent = await startAgent({ files, script });
    await agent.run('Go');
    await agent.run('Again');
    expect(agent.requests.map(rulesSent)).toEqual([STANDING, STANDING, ALL, ALL, ALL]);
  });

  test('one that is written after its folder was first touched still arrives', async () => {
    const write = calls('write', { path: 'lib/AGENTS.md', content: 'lib-rule' });
    const script = [read('lib/a.js'), write, read('lib/a.js')];
    const agent = await startAgent({ files: { 'lib/a.js': 'a' }, script });
    await agent.run('Go');
    // Once in the call that wrote it, and once as instructions.
    expect(rulesSent(agent.requests.at(-1))).toEqual(['lib', 'lib']);
  });

  test('a mention brings it too', async () => {
    const agent = await startAgent({ files });
    await agent.run('Explain @web/ui/a.js');
    expect(rulesSent(agent.requests[0])).toEqual(ALL);
  });

  test('it survives a resume and a compaction', async () => {
    const long = says('Some words. '.repeat(500));
    const script = [read('web/ui/a.js'), long, read('web/ui/a.js'), long];
    const first = await startAgent({ files, script });
    await first.run('Go');
    await first.engine.close();
    const agent = await Agent.open(first.world, await startEngine(first.world), { latest: true });
    await agent.run('Again');
    expect(rulesSent(agent.requests.at(-1))).toEqual(ALL);
    await agent.run('/compact');
    await agent.run('And now');
    expect(agent.rows.some(({ kind }) => kind === 'compaction')).toBe(true);
    expect(rulesSent(agent.requests.at(-1))).toEqual(ALL);
  });

  test('after a rewind past it, it arrives again', async () => {
    const script = [says('Hi'), read('web/ui/a.js'), says('Ok'), read('web/ui/a.js')];
    const agent = await startAgent({ files, script });
    await agent.run('Hello');
    await agent.run('Go');
    const entryId = agent.rows.find(({ text }) => text === 'Go').id;
    await agent.call('restore/apply', { target: { type: 'rewind', entryId } });
    await agent.run('Go again');
    expect(agent.requests.slice(-2).map(rulesSent)).toEqual([STANDING, ALL]);
  });

  test('an edit is told with the next message, and the prompt stays as sent', async () => {
    const agent = await startAgent({ files, script: [read('web/ui/a.js')] });
    await agent.run('Go');
    agent.world.write('shared.md', 'edited-rule');
    rmSync(agent.world.path('web/ui/CLAUDE.md'));
    await agent.run('Again');
    const last = agent.requests.at(-1);
    expect(last.system).toBe(agent.requests[0].system);
    expect(rulesSent(last)).toEqual([...ALL, 'root', 'edited']);
    expect(JSON.stringify(last.body)).toContain('web/ui/ no longer hold');
  });
});

test('/init asks for a draft at the root, or for a better one', async () => {
  const { agent } = await start({ folder: 'web', files: { 'web/a.js': '' } });
  await agent.run('/init in French');
  expect(agent.requests.at(-1).userTexts.at(-1)).toMatch(/write \.\..AGENTS\.md.*in French$/s);
  agent.world.write('AGENTS.md', 'root-rule');
  await agent.run('/init');
  expect(agent.requests.at(-1).userTexts.join()).toContain('Keep every rule');
});
