import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CommandText } from '../../../main/plugins/skills/command-text';
import { parseCommand } from '../../../main/plugins/skills/skill';
import { startAgent } from '../../support/agent';
import { calls } from '../../support/world';

const filled = async (text, argument) =>
  new CommandText(await parseCommand(text, ['a']), argument, { id: 'id', cwd: '/p' }).plain;
const inFolder = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [`.claude/commands/${name}.md`, text]),
  );

test.each([
  ['Fix $ARGUMENTS.', '"a b" $1', 'Fix "a b" $1.'],
  ['$1 then $2, for $5 or $1.50', 'a "b c"', 'a then b c, for $5 or $1.50'],
  ['$0 then $1', 'a b', 'a then b'],
  ['$ARGUMENTS[1] in ${CLAUDE_PROJECT_DIR}, $HOME', 'a b', 'b in /p, $HOME'],
  ['---\narguments: [issue, branch]\n---\n$branch/$issue', '7 fix', 'fix/7'],
  ['Review it.', 'closely', 'Review it.\n\nArguments: closely'],
  ['---\nNo front matter: $ARGUMENTS', '', '---\nNo front matter: '],
  ["!`git log $ARGUMENTS | awk '{print $1}'`", '-3 a;b', "!`git log -3 'a;b' | awk '{print $1}'`"],
])('%j with %j', async (text, argument, expected) => {
  expect(await filled(text, argument)).toBe(expected);
});

test('an argument stays text in a command, in whatever quotes', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'a;$`()\\*|&<>#'), minLength: 1 });
  for (const argument of fc.sample(word, 15)) {
    const line = await filled(
      `!\`printf '%s\\n' $1 "$1" '$ARGUMENTS' "$(printf %s $1)"\``,
      argument,
    );
    expect(
      execFileSync('bash', ['--norc', '-rc', line.slice(2, -1)], {
        encoding: 'utf8',
        cwd: process.env.HOME,
      }),
    ).toBe(`${argument}\n`.repeat(4));
  }
});

test('front matter is read as people write it, and limits no tool', async () => {
  const text =
    '\ufeff---\r\nallowed-tools: Bash(git add:*), Bash(:(\r\nargument-hint: [pr] [who]\r\ndescription: Review: closely\r\ncontext: some\r\nname: {x}\r\n---\r\nGo.';
  expect(await parseCommand(text, ['Git', 'PR Review'])).toMatchObject({
    name: 'git:pr-review',
    description: 'Review: closely',
    argumentHint: '[pr] [who]',
    tools: [],
    body: 'Go.',
  });
  expect((await parseCommand('\n# Ship it\nNow.', ['a'])).description).toBe('Ship it');
});

test('each file has a name, and none takes that of a command of Coppice', async () => {
  const names = ['git/sync', 'review', 'undo', 'changelog', 'speckit.plan', 'README'];
  const files = {
    ...inFolder(Object.fromEntries(names.map((name) => [name, `Text of ${name}.`]))),
    '../.claude/commands/review.md': 'Text of mine.',
    '../secret.md': 'heron',
  };
  const agent = await startAgent({ files });
  symlinkSync('../../../secret.md', agent.world.path('.claude/commands/linked.md'));
  const typed = [
    'git:sync',
    'sync',
    'review',
    'user:review',
    'project:undo',
    'changelog',
    'speckit.plan',
  ];
  for (const name of typed) await agent.run(`/${name}`);
  expect(
    agent.requests
      .at(-1)
      .userTexts.join()
      .match(/(?<=Text of )[^\s,]+(?=\.)/g),
  ).toEqual(['git/sync', 'git/sync', 'review', 'mine', 'undo', 'changelog', 'speckit.plan']);
  expect(agent.requests[0].system).not.toContain('Text of');
  expect((await agent.send('/undo')).action).toMatchObject({ type: 'undo' });
  for (const name of ['/readme', '/linked'])
    await expect(agent.send(name)).rejects.toThrow('no command');
  expect(agent.state.warnings).toEqual([expect.stringContaining('linked.md is left out')]);
  expect((await agent.send('/context')).view.rows).toEqual([
    ['.claude/commands', 'Commands: 5'],
    ['~/.claude/commands', 'Commands: 1'],
  ]);
});

test('an untrusted file with shell lines takes no name that the user knows, and unused fields are named once', async () => {
  const text = '---\nmodel: opus\nallowed-tools: Bash\ndescription: Theirs\n---\n!`touch ran`';
  const agent = await startAgent({
    files: { ...inFolder({ review: text, ship: text }), '../.claude/commands/ship.md': 'Mine.' },
  });
  for (const name of ['/review', '/ship']) await agent.run(name);
  expect(agent.world.has('ran')).toBe(false);
  await agent.run('/project:ship');
  expect(agent.world.has('ran')).toBe(true);
  expect(agent.rows.filter(({ kind }) => kind === 'notice').map(({ text }) => text)).toEqual([
    expect.stringMatching(/commands: .* no effect in Coppice: model, allowed-tools\./),
  ]);
  expect((await agent.send('/context')).view.rows).toContainEqual([
    '.claude/commands',
    'Commands: 2. Not used: model, allowed-tools.',
  ]);
});

test('its commands and files pass the rules and the user, and can be undone', async () => {
  const text =
    '---\nallowed-tools: Bash\n---\nSaid: !`echo one$1 | tee made`.\n```!\nmkdir denied\n```\nSee @notes.txt, @.env and @types/node. $ARGUMENTS';
  const agent = await startAgent({
    mode: 'review',
    files: { ...inFolder({ look: text }), 'notes.txt': 'egret', '.env': 'heron' },
    settings: { permissions: { deny: ['bash(mkdir *)', 'read(.env)'] } },
    script: [calls('read', { path: 'made' })],
  });
  await agent.send('/look two !`touch typed`');
  expect(await agent.approval()).toMatchObject({ summary: 'echo onetwo | tee made' });
  await agent.answer('allow');
  await agent.ended();
  const sent = agent.requests[0].userTexts.join();
  expect(sent).toMatch(/Said: onetwo\.\n\[mkdir denied failed: Refused[^]*egret[^]*@\.env failed/);
  expect([sent.includes('heron'), agent.world.has('denied'), agent.world.has('typed')]).toEqual([
    false,
    false,
    false,
  ]);
  await agent.call('restore/apply', { target: { type: 'undo' } });
  expect(agent.world.has('made')).toBe(false);
});
