import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startAgent } from '../../support/agent';
import { calls } from '../../support/world';

const CALLS = {
  read: calls('read', { path: 'a.txt' }),
  edit: calls('write', { path: 'new.txt', content: '' }),
  command: calls('bash', { command: 'touch made' }),
  'read outside': calls('read', { path: '../.gitconfig' }),
  'write outside': calls('write', { path: 'link/new.txt', content: '' }),
  'write in .git': calls('write', { path: '.git/hooks/pre-commit', content: '' }),
};

test.each([
  ['ask', ['read', 'edit', 'command', 'read outside', 'write outside', 'write in .git']],
  ['review', ['edit', 'command', 'read outside', 'write outside', 'write in .git']],
  ['edits', ['command', 'read outside', 'write outside', 'write in .git']],
  ['auto', ['write outside']],
])('without a sandbox, the %s mode asks about %j', async (mode, expected) => {
  const settings = { sandbox: { enabled: false } };
  const agent = await startAgent({
    mode,
    settings,
    files: { 'a.txt': 'a' },
    script: Object.values(CALLS),
  });
  symlinkSync(agent.world.root, agent.world.path('link'));
  await agent.send('Go');
  const asked = [];
  for (let left = expected.length; left > 0; left--) {
    await agent.approval();
    asked.push(Object.keys(CALLS)[agent.requests.length - 1]);
    await agent.answer('deny');
  }
  expect(await agent.ended()).toEqual({ cause: 'done' });
  expect(asked).toEqual(expected);
  expect(agent.world.has('../new.txt')).toBe(false);
});

test('"always" covers that command and no other', async () => {
  const script = ['touch a', 'touch a', 'touch a b'].map((command) => calls('bash', { command }));
  const agent = await startAgent({ mode: 'review', script });
  await agent.send('Go');
  await agent.answer('always');
  expect((await agent.approval()).args.command).toBe('touch a b');
});

test('the first answer wins', async () => {
  const agent = await startAgent({ mode: 'review', script: [CALLS.edit] });
  await agent.send('Go');
  const { id } = await agent.approval();
  await agent.answer('deny', { feedback: 'Not yet' });
  await expect(
    agent.call('approval/answer', { approvalId: id, decision: 'allow' }),
  ).rejects.toThrow('no longer');
  await agent.ended();
  expect([agent.world.has('new.txt'), agent.world.results[0]]).toEqual([
    false,
    expect.stringContaining('Not yet'),
  ]);
});
