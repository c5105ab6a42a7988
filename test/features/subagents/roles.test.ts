import fc from 'fast-check';
import { expect, test } from 'vitest';
import { modeOf } from '../../../main/engine/session/profile';
import { parseRole } from '../../../main/features/subagents/role-file';
import { isStricter, MODES } from '../../../main/core/permissions';
import { calls, says } from '../../support/world';
import { resultsOf, startCast, task } from './support';

const role = (fields, body = 'Be brief.') => `---\ndescription: A role\n${fields}\n---\n${body}\n`;
const bash = (command) => calls('bash', { command });
const write = calls('write', { path: 'new.txt', content: 'x' });

test('a role is read as people write it', async () => {
  const text =
    '\uFEFF---\r\nname: Code Reviewer\r\ndescription: Use when: it matters\r\n' +
    'tools: Read, Grep, Bash(git diff:*)\r\ndisallowed-tools:\r\n  - Write\r\nmodel: sonnet\r\n' +
    'maxTurns: 5 # enough\r\npermissionMode: acceptEdits\r\nbackground: yes\r\n' +
    'isolation: worktree\r\ncolor: red\r\n---\r\nReview it.\r\n';
  expect(await parseRole(text, 'file')).toEqual({
    name: 'code-reviewer',
    description: 'Use when: it matters',
    instructions: 'Review it.',
    tools: ['Read', 'Grep', 'Bash(git diff:*)'],
    disallowedTools: ['Write'],
    maxTurns: 5,
    permissionMode: 'edits',
    background: true,
    isolation: 'worktree',
  });
  expect((await parseRole(role('tools: []'), 'none')).tools).toEqual([]);
});

test.for([
  ['maxTurns: 0', 'maxTurns'],
  ['permissionMode: root', 'permissionMode'],
  ['isolation: docker', 'isolation'],
  ['background: perhaps', 'background'],
  ['tools: Bash(', 'not a list'],
])('a role with "%s" is refused', ([fields, reason]) =>
  expect(parseRole(role(fields), 'file')).rejects.toThrow(reason),
);

test("a name that cannot be one gives way to the file's", async () => {
  expect((await parseRole(role('name: UI/UX Designer'), 'designer')).name).toBe('designer');
  await expect(parseRole(role('name: ../up'), '?')).rejects.toThrow('its name');
});

test("no child's mode is looser than its parent's", () => {
  const mode = fc.constantFrom(...MODES);
  const property = fc.property(mode, fc.option(mode), fc.option(mode), (parents, own, chosen) => {
    const origin = {
      parent: { handle: { info: () => ({ mode: parents }) } },
      profile: { mode: own },
    };
    const found = modeOf(origin, chosen);
    expect(found === parents || isStricter(found, parents)).toBe(true);
  });
  fc.assert(property);
});

test("the project's role wins, a bad one warns, and an unknown one lists the rest", async () => {
  const agent = await startCast(
    { Lead: [task('Child', { agent: 'Explore' }), task('Child', { agent: 'bad' })], Child: [] },
    {
      models: ['scripted', 'small'],
      files: {
        '.coppice/agents/explore.md': role('model: test/small', 'The project speaks.'),
        '.coppice/agents/bad.md': role('maxTurns: many'),
        '../.coppice/agents/explore.md': role('', 'The user speaks.'),
        '../.coppice/agents/team/quality/file.md': role('name: mine # for reviews'),
        '../.coppice/plugins/kit/index.js': 'export default () => {};',
        '../.coppice/plugins/kit/agents/theirs.md': role(''),
      },
    },
  );
  await agent.run('Lead');
  const [request] = agent.played.Child;
  expect([request.body.model, request.system]).toEqual([
    'small',
    expect.stringContaining('project speaks'),
  ]);
  expect(agent.state.warnings).toEqual([expect.stringMatching(/bad\.md is left out.*maxTurns/)]);
  expect(resultsOf(agent.played.Lead)[1]).toContain('explore, mine, theirs, general-purpose, plan');
  expect(JSON.stringify(agent.played.Lead[0].body.tools)).toContain('mine (A role)');
});

test("an untrusted project's role cannot pick the provider, and unknown tools warn", async () => {
  const agent = await startCast(
    { Lead: [task('Child', { agent: 'away' })], Child: [] },
    { files: { '.claude/agents/away.md': role('model: other/large\ntools: Raed') } },
  );
  const { world } = agent;
  const provider = world.provider('openai-chat');
  world.configure({ providers: { test: provider, other: provider } });
  await agent.run('Lead');
  expect(agent.played.Child[0].body.model).toBe('scripted');
  expect(agent.rows.filter(({ kind }) => kind === 'notice').map(({ text }) => text)).toEqual([
    expect.stringContaining('Raed'),
    expect.stringContaining('not trusted'),
  ]);
});

test('roles load from hundreds of folders, and a limit is named', async () => {
  const names = Array.from({ length: 300 }, (_, index) => `r${index}`);
  const files = Object.fromEntries(
    names.map((name) => [`.claude/agents/${name}/a/b/${name}.md`, role('permissionMode: dontAsk')]),
  );
  const agent = await startCast(
    {},
    { files: { ...files, '.claude/agents/1/2/3/4/5/6/deep.md': role('') } },
  );
  expect((await agent.send('/task roles')).view.rows).toHaveLength(303);
  await expect.poll(() => agent.state.warnings).toEqual([expect.stringContaining('5 levels deep')]);
});

test.each([
  ['small', 'small'],
  ['claude-sonnet-4-6', 'scripted'],
  ['Claude Sonnet 4 (copilot)', 'scripted'],
  ['anthropic/claude-sonnet-4-6', 'scripted'],
  ['test/gone', 'scripted'],
])('a role that asks for %s runs on %s', async (asked, used) => {
  const agent = await startCast(
    { Lead: [task('Child', { agent: 'mine' })], Child: [] },
    {
      models: ['scripted', 'small'],
      files: { '../.claude/agents/mine.md': role(`model: ${asked}`) },
    },
  );
  await agent.run('Lead');
  expect(agent.played.Child[0].body.model).toBe(used);
  expect(agent.rows.filter(({ kind }) => kind === 'notice')).toHaveLength(asked === used ? 0 : 1);
});

test('a role whose hooks do not run says so', async () => {
  const agent = await startCast(
    { Lead: [task('Child', { agent: 'mine' })], Child: [] },
    { files: { '.claude/agents/mine.md': role('hooks:\n  PreToolUse:\n    - matcher: Bash') } },
  );
  await agent.run('Lead');
  expect(agent.rows.find(({ kind }) => kind === 'notice').text).toContain('do not run');
});

test("a role named in another agent's words is not taken for a fork", async () => {
  const args = { description: 'Look', prompt: 'Child', subagent_type: 'Explore' };
  const agent = await startCast({ Lead: [calls('Agent', args)], Child: [] });
  await agent.run('Lead');
  expect(agent.state.subagents).toMatchObject([{ agent: 'explore', isBackground: false }]);
});

test('a role is held to its tools and its limit, and cannot loosen the mode', async () => {
  const fields =
    'tools: Read, Write, Bash(echo:*)\ndisallowedTools: write\nmaxTurns: 3\npermissionMode: auto';
  const agent = await startCast(
    {
      Lead: [task('Child', { agent: 'tight' })],
      Child: [write, bash('touch b'), bash('echo x > c')],
    },
    { mode: 'review', files: { '.coppice/agents/tight.md': role(fields) } },
  );
  await agent.run('Lead');
  expect(agent.played.Child[0].toolNames.filter((name) => name !== 'load_skill')).toEqual([
    'read',
    'bash',
  ]);
  expect(resultsOf(agent.played.Child)).toEqual([
    expect.stringContaining('There is no tool "write"'),
    expect.stringContaining('may use only'),
  ]);
  expect(resultsOf(agent.played.Lead)[0]).toContain('limit on requests');
  expect(['new.txt', 'b', 'c'].filter((path) => agent.world.has(path))).toEqual([]);
});

test.for(['plan', 'ask', 'auto'])(
  'explore runs unasked in %s mode, and changes nothing',
  async (mode) => {
    const agent = await startCast(
      {
        Lead: [task('Child', { agent: 'explore' })],
        Child: [write, bash('touch b'), says('Seen.')],
      },
      { mode },
    );
    await agent.run('Lead');
    expect(resultsOf(agent.played.Lead)[0]).toContain('Seen.');
    expect([agent.world.has('new.txt'), agent.world.has('b')]).toEqual([false, false]);
    expect(agent.played.Child[0].userTexts).toEqual(['Child']);
  },
);

test('a rule can refuse one role', async () => {
  const agent = await startCast(
    { Lead: [task('Child', { agent: 'Explore' }), task('Child')], Child: [] },
    { settings: { permissions: { deny: ['task(explore)'] } } },
  );
  await agent.run('Lead');
  expect(resultsOf(agent.played.Lead).map((text) => text.slice(0, 7))).toEqual([
    'Refused',
    'Task 1 ',
  ]);
});
