import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { conditionOf } from '../../../main/features/instructions/rules';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';

const rule = (fields, body) => `---\n${fields}\n---\n${body}`;
const marks = (text) => text.match(/mark-[\w-]+/g)?.map((each) => each.slice(5)) ?? [];
const notices = (agent) =>
  agent.rows.filter(({ kind }) => kind === 'notice').map(({ text }) => text);

test.each([
  ['paths: src/**/*.{ts,tsx}, lib/', ['src/a/b.tsx', 'lib/c.js'], ['a/src/b.ts']],
  ['paths:\r\n  - **/*.py # unquoted\r\n  - "!tests/**"', ['a/b.py'], ['tests/b.py']],
  ['globs: ["*.go", \'app/(shop)/*\']\nalwaysApply: false', ['a/b.go', 'app/(shop)/c'], ['a.gox']],
])('%j', async (fields, yes, no) => {
  const { matches } = await conditionOf(rule(fields, 'Text'), 'cursor');
  expect([...yes, ...no].filter((path) => matches(path))).toEqual(yes);
});

test('the files come weakest first, a rule once a path matches it, and /context names each', async () => {
  const files = {
    '../.codex/AGENTS.md': 'mark-codex',
    '../.claude/CLAUDE.md': 'mark-home @~/notes/git.md',
    '../notes/git.md': 'mark-notes',
    '../.claude/rules/go.md': rule('paths: "**/*.ts"', 'mark-home-rule'),
    'CLAUDE.md': 'mark-top',
    '.claude/CLAUDE.md': 'mark-inner',
    '.claude/rules/a/logs.md': 'mark-rule',
    '.claude/rules/api.md': rule('paths:\n  - src/api/**', 'mark-api'),
    '.cursor/rules/always.mdc': rule('description:\nglobs:\nalwaysApply: true', 'mark-always'),
    '.cursor/rules/asked.mdc': rule('description: mark-described\nalwaysApply: false', 'mark-no'),
    '.cursor/rules/manual.mdc': rule('alwaysApply: false', 'mark-no'),
    'CLAUDE.local.md': 'mark-local',
    'src/.cursor/rules/deep.mdc': rule('globs: api/*.ts', 'mark-deep'),
    'src/CLAUDE.local.md': 'mark-src',
    'src/api/a.ts': '',
    'b.txt': '',
  };
  const read = (path) => calls('read', { path });
  const agent = await startAgent({
    files,
    script: [read('b.txt'), read('src/api/a.ts'), read('src/api/a.ts'), says('ok')],
  });
  await agent.run('Go');
  expect(marks(agent.requests[0].system)).toEqual([
    'codex',
    'home',
    'notes',
    'top',
    'inner',
    'rule',
    'always',
    'described',
    'local',
  ]);
  expect(agent.requests[0].system).not.toContain('alwaysApply');
  const told = ['home-rule', 'api', 'src', 'deep'];
  expect(agent.requests.map(({ userTexts }) => marks(userTexts.join()))).toEqual([
    [],
    [],
    told,
    told,
  ]);
  const rows = Object.fromEntries((await agent.send('/context')).view.rows);
  expect(Object.keys(rows)).toHaveLength(12);
  expect(rows).toMatchObject({
    '~/notes/git.md': 'Included by ~/.claude/CLAUDE.md',
    '.claude/rules/api.md': 'Instructions for src/api/**',
  });
  agent.world.write('.claude/rules/api.md', rule('paths: src/api/**', 'mark-edited'));
  await agent.run('On');
  expect(marks(agent.requests.at(-1).userTexts.join())).toEqual([...told, 'edited']);
});

test('@path brings a file within the read rules, and is otherwise text', async () => {
  const lines = [
    '@docs/a.md',
    'See @README, and ask @alice about @types/node or me@docs/no.md.',
    'Not `@docs/no.md`.\n```\n@docs/no.md\n```',
    '@./gone.md @docs/denied.md @~/outside.md @~/opened.md @docs',
  ];
  const files = {
    'CLAUDE.md': lines.join('\r\n'),
    'docs/a.md': 'mark-a @b\\ c.md @../CLAUDE.md',
    'docs/b c.md': 'mark-b',
    README: 'mark-readme',
    ...Object.fromEntries(
      ['docs/no.md', 'docs/denied.md', '../outside.md'].map((path) => [path, 'mark-no']),
    ),
    '../opened.md': 'mark-opened',
  };
  const permissions = { deny: ['read(denied.md)'], allow: ['read(~/opened.md)'] };
  const agent = await startAgent({ files, settings: { permissions } });
  await agent.run('Go');
  expect(marks(agent.requests[0].system)).toEqual(['a', 'b', 'readme', 'opened']);
  expect(notices(agent)).toEqual(
    [/gone\.md.*not exist/, /denied\.md.*read rules/, /outside\.md.*outside/].map((form) =>
      expect.stringMatching(form),
    ),
  );
});

test("what is not committed holds in a worktree, under the worktree's rules", async () => {
  const world = await createWorld({ settings: { permissions: { deny: ['read(./denied.md)'] } } });
  world.git('worktree', 'add', '-q', '../other');
  world.write('CLAUDE.local.md', 'mark-local @mine.md @denied.md');
  world.write('.claude/rules/a.md', 'mark-rule');
  for (const name of ['mine', 'denied']) world.write(`${name}.md`, `mark-${name}`);
  const agent = await Agent.open(world, await startEngine(world), {
    folder: realpathSync(world.path('../other')),
  });
  await agent.run('Go');
  expect(marks(agent.requests[0].system)).toEqual(['rule', 'local', 'mine']);
});
