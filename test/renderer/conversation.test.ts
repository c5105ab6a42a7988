import { openPage } from './page.svelte';
import { describe, expect, test } from 'vitest';
import { Completer } from '../../renderer/composer/completer.svelte';
import { Draft } from '../../renderer/composer/draft.svelte';
import { InputHistory } from '../../renderer/composer/input-history';
import { Finder } from '../../renderer/history/finder.svelte';
import { Search } from '../../renderer/history/search.svelte';
import { assistant, saveSession, user } from '../features/history/support';
import { calls, says } from '../support/world';

const numbered = (length, text) => Array.from({ length }, (_, index) => text(index));

describe('a session', () => {
  test('grows a reply, which keeps its key once it is finished', async () => {
    const text = 'A reply in many pieces.';
    const page = await openPage({ script: [{ text, chunkChars: 2, chunkDelayMs: 10 }] });
    const { session } = page;
    const keys = new Set();
    const seen = [];
    page.effect(() => {
      const item = session.items.find(({ kind }) => kind === 'text');
      if (!item) return;
      keys.add(session.keyOf(item));
      seen.push(item.text);
    });
    await page.run('Talk', text);
    expect(seen.filter((each) => !text.startsWith(each))).toEqual([]);
    expect([keys.size, seen.at(-1), session.reply]).toEqual([1, text, []]);
  });

  test('keeps an approval across a reload, and "always" covers the same command', async () => {
    const count = calls('bash', { command: 'echo x >> count.txt' });
    const page = await openPage({ script: [count, count, says('Twice.')] });
    await page.send('Count');
    await expect.poll(() => page.session.state.approvals).toHaveLength(1);
    await page.load();
    await page.shown();
    const [{ id: approvalId }] = page.session.state.approvals;
    await page.call('approval/answer', { approvalId, decision: 'always' });
    await expect.poll(() => page.texts).toContain('Twice.');
    expect(page.world.read('count.txt')).toBe('x\nx\n');
  });

  test('catches up on what happened while the connection was lost', async () => {
    const reply = Promise.withResolvers();
    const page = await openPage({ script: () => reply.promise });
    await page.send('Hello');
    page.cut();
    await expect(page.send('Lost')).rejects.toThrow(/not connected/i);
    reply.resolve(says('Meanwhile.'));
    page.connect();
    await expect.poll(() => page.texts).toEqual(['Hello', 'Meanwhile.']);
  });

  test('is paged in as far as a search and its finder need', async () => {
    const lines = numbered(500, (index) => (index % 200 ? `Line ${index}` : 'osprey, osprey'));
    const bodies = lines.map((line, index) => [user, assistant][index % 2](line));
    const page = await openPage({ prepare: (world) => saveSession(world, 'Birds', bodies) });
    const search = new Search(page.backend);
    search.run({ words: 'osprey', limit: 5 });
    await expect.poll(() => search.isRunning).toBe(false);
    expect(search.sessions).toHaveLength(1);
    await page.app.history.open(search.sessions[0].id);
    await expect.poll(() => page.texts?.at(-1)).toBe('Line 499');
    const { session } = page;
    expect(page.texts.length).toBeLessThan(500);

    const finder = new Finder(page.backend, session, {
      folds: new Map(),
      scroller() {},
      list() {},
      loadUntil: (isEnough) => session.loadEarlier(() => {}, isEnough),
    });
    page.effect(() => finder.follow('OSPREY', {}));
    await expect.poll(() => finder.total).toBe(6);
    const step = (by) => (finder.step(by), finder.position);
    expect([finder.position, step(1), step(1)]).toEqual([5, 6, 1]);
    await expect.poll(() => page.texts).toEqual(lines);
    expect([-1, -1, -1].map(step)).toEqual([6, 5, 4]);
    finder.end();
  });
});

describe('a draft', () => {
  test('folds a long paste, outlasts a restart, and is sent whole', () => {
    const pasted = numbered(40, (index) => `line ${index} $& [Pasted text 1: 40 lines]`).join('\n');
    const draft = new Draft('one');
    expect(draft.fold('short')).toBeUndefined();
    draft.text = `See ${draft.fold(pasted)}`;
    expect(draft.text).toBe('See [Pasted text 1: 40 lines]');
    expect(new Draft('other').isEmpty).toBe(true);
    expect(new Draft('one').take()).toEqual({ text: `See ${pasted}`, images: [] });
    expect(new Draft('one').isEmpty).toBe(true);
  });

  test('quotes in a fence that the text cannot close', () => {
    const draft = new Draft('one');
    draft.quote('Output:', '```\nx');
    expect(draft.text).toBe('Output:\n````\n```\nx\n````\n');
  });

  test('takes back after a restart only what was not known to have arrived', () => {
    const draft = new Draft('one');
    draft.hold('Arrived')();
    draft.hold('On its way');
    draft.text = 'Typed since';
    expect(new Draft('one').text).toBe('On its way\n\nTyped since');
  });

  test('gets the queue back on a stop, in front of what has been typed', async () => {
    const page = await openPage({ script: [{ hang: true }] });
    await page.send('Start');
    await expect.poll(() => page.session.busy && page.world.model.requests).toHaveLength(1);
    await page.send('Queued');
    page.draft.text = 'Typed';
    page.app.stop();
    await expect.poll(() => page.draft.text).toBe('Queued\n\nTyped');
  });

  test('gets queued messages from a rewind, and keeps them when that is taken back', async () => {
    const failure = Promise.withResolvers();
    const page = await openPage({
      script: (_request, index) => (index === 0 ? says('One.') : failure.promise),
    });
    const restore = async (target) => {
      const { version } = await page.call('restore/preview', { target });
      page.app.takeRestored(page.session.id, await page.call('restore/apply', { target, version }));
    };
    await page.run('First', 'One.');
    await page.send('Second');
    await expect.poll(() => page.session.busy && page.world.model.requests).toHaveLength(2);
    await page.send('Third');
    failure.resolve({ status: 400 });
    await expect.poll(() => page.session.busy).toBe(false);
    const { id: entryId } = page.session.rows.find(({ text }) => text === 'Second');
    await restore({ type: 'rewind', entryId });
    expect(page.draft.text).toBe('Second\n\nThird');
    await restore({ type: 'redo' });
    await expect.poll(() => page.texts).toContain('Second');
    expect(page.draft.text).toBe('Third');
  });
});

test('earlier input is walked through, back to what was being typed', () => {
  const history = new InputHistory();
  for (const text of ['two', 'one', ' ', 'two']) history.add(text);
  let shown = 'typed';
  const step = (direction) => (shown = history.step(direction, shown) ?? shown);
  const steps = ['back', 'back', 'back', 'forward', 'forward', 'forward'];
  expect(steps.map(step)).toEqual(['two', 'one', 'one', 'two', 'typed', 'typed']);
});

test('the completer offers commands and files, for the latest keystroke only', async () => {
  const page = await openPage({ files: { 'src/prices.txt': '' } });
  const completer = new Completer(page.backend, page.session.id);
  const offered = () => completer.offer?.items.map(({ value }) => value.trim());
  await Promise.all([completer.update('See @price'), completer.update('/eff')]);
  expect([offered(), completer.isFor('/eff'), completer.isFor('/effo')]).toEqual([
    ['/effort'],
    true,
    false,
  ]);
  await completer.update('See @price');
  expect(offered()).toEqual(['@src/prices.txt']);
  await Promise.all([completer.update('/eff'), completer.update('plain words')]);
  expect(completer.offer).toBeNull();
});

test('a dialog that closes late leaves the next one open', async () => {
  const { app } = await openPage();
  app.askForAgent();
  const first = app.dialog;
  app.askForAgent();
  expect(app.dialog).toBe(first);
  await app.perform({ action: { type: 'open', screen: 'usage' } });
  app.closeDialog(first);
  expect(app.dialog.id).toBe('usage');
  app.closeDialog(app.dialog);
  expect(app.dialog).toBeUndefined();
});

test('"New agent" waits for the projects, and does not take it that there are none', async () => {
  const page = await openPage();
  const loading = page.load();
  page.app.askForAgent();
  expect(page.app.dialog).toBeUndefined();
  await loading;
  expect(page.app.dialog.id).toBe('agent');
});
