import { expect, onTestFinished, test } from 'vitest';
import { Wizard } from '../../renderer/local-models/wizard.svelte';
import { makeWayForChoice } from '../../renderer/models/first-run.svelte';
import { serveOllama } from '../features/local-models/support';
import { standIn } from '../support/ollama';
import { openPage } from './page.svelte';

test('the panes wait until there is a model, which is found when the user comes back', async () => {
  const page = await openPage({ api: null });
  const { layout } = page.app;
  layout.show('changes');
  page.effect(() => makeWayForChoice(page.session, layout));
  await expect.poll(() => page.session.state.modelProblem).toContain('No model');
  expect([layout.shows('conversation'), layout.shows('changes')]).toEqual([true, false]);

  page.world.configure({ providers: { test: page.world.provider('openai-chat') } });
  await page.call('protection/refresh');
  await expect.poll(() => layout.shows('changes')).toBe(true);
  expect(page.session.state.modelProblem).toBeNull();
});

test('a download that fails behind a closed wizard is told, and the wizard opens there', async () => {
  let lines = [{ error: 'no space left on device' }];
  const { settings } = await serveOllama({ '/api/pull': () => lines });
  const page = await openPage({ settings, prepare: (world) => standIn(world) });
  const toasts = () => page.app.toasts.shown.map(({ text }) => text);
  await page.call('local/pull', { model: 'coder' });
  await expect.poll(toasts).toEqual([expect.stringMatching(/^coder could not.*disk is full/)]);

  await page.load();
  await expect.poll(toasts).toHaveLength(1);
  page.app.toasts.shown[0].action.run();
  expect(page.app.dialog.id).toBe('setup');
  const wizard = new Wizard(page.backend, undefined);
  onTestFinished(wizard.open());
  await expect.poll(() => wizard.step).toBe('download');

  lines = [{ status: 'success' }];
  await wizard.pull('coder');
  await expect.poll(() => wizard.step).toBe('window');
  await expect.poll(() => page.app.download.pull).toBeNull();
  expect(toasts()).toEqual([]);
});

test('-r without an id offers the sessions, and the other flags hold for the one picked', async () => {
  const page = await openPage({ script: [{ text: 'One' }] });
  await page.run('First', 'One');
  const earlier = page.session.id;
  const launch = { folder: page.world.project, focus: true, pick: true, choices: { mode: 'plan' } };
  await page.engine.connect().call('session/start', launch);
  await expect.poll(() => page.app.dialog?.id).toBe('resume');
  await page.app.history.resume(earlier, page.app.dialog.subject);
  await expect.poll(() => page.session.state).toMatchObject({ id: earlier, mode: 'plan' });
  await page.load();
  expect(page.app.dialog).toBeUndefined();
});
