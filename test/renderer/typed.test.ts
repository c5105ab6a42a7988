import { stored } from './browser';
import { openPage } from './page.svelte';
import { describe, expect, test, vi } from 'vitest';
import { Draft } from '../../renderer/composer/draft.svelte';
import { PlanDraft, shownPlans } from '../../renderer/conversation/plans.svelte';
import { Typed } from '../../renderer/ui/typed.svelte';
import { calls } from '../support/world';

describe('what is typed', () => {
  test('leaves storage oldest first, by number and by size, and stays on the page', () => {
    const field = (name) => new Typed(`bounded:${name}`, '');
    for (let name = 0; name < 300; name++) field(name).value = 'text';
    field(0).value = 'touched';
    field(300).value = 'one more';
    const isStored = (name) => stored.has(`bounded:${name}`);
    expect([0, 1, 2, 300].map(isStored)).toEqual([true, false, true, true]);

    field('large').value = 'x'.repeat(1_500_000);
    field('larger').value = 'x'.repeat(1_600_000);
    field('too large').value = 'x'.repeat(2_000_001);
    expect(['large', 'larger', 'too large'].map(isStored)).toEqual([false, true, false]);
    expect([field(1).value, field('too large').value.length]).toEqual(['text', 2_000_001]);
  });

  test('outlasts full storage, passes over a damaged value, and is removed once cleared', () => {
    const field = new Typed('field', '');
    stored.set('field', '{"half');
    expect(field.value).toBe('');
    vi.spyOn(localStorage, 'setItem').mockImplementationOnce(() => {
      throw new Error('Full');
    });
    field.value = 'kept';
    expect(new Typed('field', '').value).toBe('kept');
    field.value = 'stored';
    expect(stored.get('field')).toBe('"stored"');
    field.clear();
    expect([...stored]).toEqual([['typed', '[]']]);
  });

  test('comes back to a draft whose sending fails', async () => {
    const draft = new Draft('guest');
    draft.text = 'First';
    const line = Promise.withResolvers();
    const sending = draft.send(() => line.promise);
    draft.text = 'Second';
    line.reject(new Error('Lost'));
    await expect(sending).rejects.toThrow('Lost');
    expect([draft.text, draft.held]).toEqual(['First\n\nSecond', []]);
  });
});

test("a card's text outlasts a reload and a lost line, and goes to the composer unless it arrived", async () => {
  const write = (path) => calls('write', { path, content: 'a' });
  const page = await openPage({
    settings: { permissions: { mode: 'review' } },
    script: [write('a.txt'), write('b.txt')],
  });
  const card = async (path) => {
    await expect.poll(() => page.session?.state?.approvals[0]?.summary).toBe(path);
    return page.session.state.approvals[0].id;
  };
  const deny = (approvalId) => {
    const feedback = page.draft.replies.to(approvalId).text;
    const delivery = page.call('approval/answer', { approvalId, decision: 'deny', feedback });
    return page.draft.replies.send(approvalId, delivery);
  };
  await page.send('Write');
  const first = await card('a.txt');
  page.draft.replies.change(first, { text: 'Use b.txt' });
  await page.load();
  await card('a.txt');
  page.effect(() => void page.draft.reclaim(page.session.state));
  page.cut();
  await expect(deny(first)).rejects.toThrow('Not connected');
  page.connect();
  await deny(first);

  page.draft.replies.change(await card('b.txt'), { text: 'Half a thought' });
  expect([page.world.results[0], page.draft.text]).toEqual([
    expect.stringContaining('Use b.txt'),
    '',
  ]);
  page.app.stop();
  await expect.poll(() => page.draft.text).toBe('Half a thought');
});

test('a comment outlasts a reload, a restart and the deletion of its thread', async () => {
  const page = await openPage({
    files: { 'a.txt': 'one\ntwo\n' },
    script: [{ text: 'Hi.' }, { hang: true }],
  });
  await page.run('Hello', 'Hi.');
  let { comments } = page.changes();
  const written = () => comments.threads.map(({ id, line }) => [line, comments.typedIn(id)]);
  await comments.begin('a.txt', { number: 2, sign: ' ', text: 'two' });
  await expect.poll(written).toEqual([[2, '']]);
  const [{ id }] = comments.threads;
  comments.type(comments.threads[0], 'Why two?');

  await page.load();
  await page.shown();
  ({ comments } = page.changes());
  await expect.poll(written).toEqual([[2, 'Why two?']]);
  page.world.write('a.txt', 'zero\none\ntwo\n');
  await expect.poll(written).toEqual([[3, 'Why two?']]);
  page.cut();
  await expect(comments.save(id)).rejects.toThrow('Not connected');
  page.world.write('a.txt', '\nzero\none\ntwo\n');
  await page.restartEngine();
  await expect.poll(written).toEqual([[4, 'Why two?']]);
  await comments.save(id);
  await expect.poll(() => comments.unsent).toBe(1);

  comments.type(comments.threads[0], 'And why here?');
  await comments.delete(id);
  await expect.poll(() => comments.unsent).toBe(0);
  await comments.save(id);
  await expect.poll(() => comments.threads[0]?.comments).toMatchObject([{ text: 'And why here?' }]);

  // Sending again takes the copy that a stop has left in the composer.
  await page.send('Work');
  await expect.poll(() => page.session.busy && page.world.model.requests).toHaveLength(2);
  await comments.send(page.app);
  page.app.stop();
  await expect.poll(() => comments.unsent && page.draft.text).toContain('And why here?');
  await comments.send(page.app);
  expect(page.draft.text).toBe('');
});

test('the edits of a plan belong to that plan, and are still offered after the next', () => {
  shownPlans.set('one', { text: 'First plan' });
  new PlanDraft('one').edited = 'My plan';
  const versions = ({ edited, superseded } = new PlanDraft('one')) => [edited, superseded];
  expect(versions()).toEqual(['My plan', undefined]);
  shownPlans.set('one', { text: 'Second plan' });
  expect(versions()).toEqual([undefined, 'My plan']);
});
