import { openPage } from './page.svelte';
import { expect, test } from 'vitest';
import { failurePreview } from '../../renderer/conversation/failure-preview';
import { calls, says } from '../support/world';

const AUTO = { permissions: { mode: 'auto' } };

test('a failed turn can be tried again after an undo and a redo, until another begins', async () => {
  const script = [calls('write', { path: 'a', content: 'a' }), { status: 401 }, says('Back.')];
  const page = await openPage({ script, settings: AUTO });
  await page.send('Write');
  await expect.poll(() => page.session.state.status).toBe('failed');
  for (const type of ['undo', 'redo']) {
    await page.call('restore/apply', { target: { type } });
    await expect.poll(() => page.session.rows.at(-1).action).toBe(type);
    expect(page.session.lastOfTurn).toMatchObject({ kind: 'end', cause: 'error' });
  }
  await page.call('session/continue');
  await expect.poll(() => page.session.lastOfTurn.text).toBe('Back.');
});

test('a command is marked while it runs without a sandbox, and keeps its output', async () => {
  const script = [calls('bash', { command: 'echo begun; sleep 600' })];
  const page = await openPage({ script, settings: AUTO });
  await page.send('Run');
  await expect.poll(() => [...page.session.outputs.values()]).toEqual(['begun\n']);
  expect(page.session.rows.at(-1).sandbox).toBe('none');
});

test.each([
  [
    'Building\nTypeError: no sum\n  at a.js:1\n[Exit status 1.]',
    'TypeError: no sum',
    'Exit status 1',
  ],
  ['One\n2 is not 3\n\n[Exit status 2.]\n[Advice: FAIL]', '2 is not 3', 'Exit status 2'],
  ['[Ended by SIGKILL.]', undefined, 'Ended by SIGKILL'],
  [
    'Ready\n[Stopped after 1 s. Give a longer timeout if it needs one.]',
    undefined,
    'Stopped after 1 s',
  ],
  ['Job 1 (a) ended with exit status 1.\nPort 80 is taken', 'Port 80 is taken', undefined],
])('a failed command previews its error: %j', (text, error, status) => {
  expect(failurePreview({ args: { command: 'a' }, outcome: { text } })).toEqual({ error, status });
});
