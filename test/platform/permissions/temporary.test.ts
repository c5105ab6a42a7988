import { expect, test } from 'vitest';
import { startAgent } from '../../support/agent';
import { sandboxWorks } from '../../support/sandbox';
import { calls } from '../../support/world';

test.skipIf(!sandboxWorks)("to the file tools, commands' $TMPDIR is in the workspace", async () => {
  const agent = await startAgent({
    mode: 'edits',
    settings: { sandbox: {} },
    files: { '../outside.txt': 'outside\n' },
    script: [
      calls('write', { path: '$TMPDIR/a.txt', content: 'one\n' }),
      calls('bash', { command: 'cd "$TMPDIR" && cat a.txt; ln -s ~/outside.txt link' }),
      calls('edit', { path: '${TMPDIR}/a.txt', old_string: 'one', new_string: 'two' }),
      calls('grep', { pattern: 'two', path: '$TMPDIR' }),
      calls('read', { path: '$TMPDIR/link' }),
      calls('write', { path: '$TMPDIR/../b.txt', content: '' }),
    ],
  });
  await agent.send('Go');
  expect((await agent.approval()).reason).toContain('reads outside the workspace');
  expect(agent.world.results).toEqual(
    [/^Created/, /^one/, /^Edited/, /a\.txt:1:two/].map((each) => expect.stringMatching(each)),
  );
  await agent.answer('deny');
  await expect.poll(() => agent.state.approvals[0]?.reason).toContain('writes outside');
});
