import { AUTO, openPage } from './page.svelte';
import { describe, expect, test } from 'vitest';
import { workActions } from '../../renderer/board/actions';
import { Wizard } from '../../renderer/local-models/wizard.svelte';
import { worktreeOf } from '../../renderer/worktrees/worktrees.svelte';
import { standIn } from '../support/ollama';
import { calls, says } from '../support/world';

/** The set-up waits until the test writes `../go`. */
const GATED_SETUP = 'until [ -e "$HOME/go" ]; do sleep 0.05; done';
const files = { 'a.txt': 'one\n' };
const bash = (command) => calls('bash', { command });
const listed = ({ app }) => app.navigator.allListed;

describe('the navigator', () => {
  test('keeps first messages across a restart, typed or waiting for a set-up', async () => {
    const page = await openPage({ files, settings: { worktree: { setup: GATED_SETUP } } });
    page.draft.text = 'Half a thought';
    await page.startAgent('A long task');
    page.app.showBoard();
    await expect.poll(() => page.columns).toEqual({ 'A long task': 'working' });
    await page.load();
    await expect.poll(() => page.columns).toEqual({ 'A long task': 'working' });
    await page.restartEngine();

    await expect.poll(() => page.columns).toEqual({ 'A long task': 'needs_you' });
    const drafts = () => listed(page).flatMap(({ id }) => page.app.draftOf(id).text || []);
    await expect.poll(drafts).toEqual(['Half a thought']);
  });

  test('stays with an unsent first message across a restart and a reload', async () => {
    const page = await openPage();
    const lost = page.session.id;
    page.draft.text = 'Half a thought';
    await page.restartEngine();
    await expect.poll(() => page.session?.id ?? lost).not.toBe(lost);
    await page.load();
    await page.shown();
    expect(page.draft.text).toBe('Half a thought');
  });

  test('never gives a new agent the mode of an unused one', async () => {
    const page = await openPage();
    await page.send('/permission auto');
    await expect.poll(() => page.session.state.mode).toBe('auto');
    await page.send('/clear');
    await expect.poll(() => page.session?.state?.mode).toBe('edits');
  });

  test('goes on listing a session that holds only a revert, so that it can be redone', async () => {
    const page = await openPage({ files, script: [says('Hello.')] });
    const { world, session } = page;
    world.write('a.txt', 'mine\n');
    const changes = page.changes();
    await expect.poll(() => changes.files).toHaveLength(1);
    await changes.revert(changes.files[0]);
    expect(world.read('a.txt')).toBe('one\n');
    await page.startAgent('Other', { place: 'folder' });
    await expect.poll(() => page.columns).toEqual({ Other: 'ready' });
    await page.restartEngine();
    await page.load();
    await expect.poll(() => listed(page).map(({ title }) => title)).toEqual(['Other', '']);

    page.app.open(session.id);
    await page.shown();
    await page.send('/redo');
    const { version } = await page.call('restore/preview', page.app.dialog.subject);
    await page.call('restore/apply', { ...page.app.dialog.subject, version });
    expect(world.read('a.txt')).toBe('mine\n');
  });

  test('turns to another session when the one on screen is deleted', async () => {
    const page = await openPage({ script: () => says('Done.') });
    const first = page.session.id;
    await page.run('First', 'Done.');
    await page.send('/clear');
    await page.shown();
    await page.run('Second', 'Done.');
    await page.call('history/delete');
    await expect.poll(() => page.session?.id).toBe(first);
    expect(listed(page).map(({ title }) => title)).toEqual(['First']);
  });
});

test('a new agent can start from uncommitted changes', async () => {
  const page = await openPage({
    files,
    settings: AUTO,
    script: [bash('cat a.txt; git branch --show-current'), says('Seen.')],
    prepare: (world) => world.write('a.txt', 'mine\n'),
  });
  await page.startAgent('Look', { origin: 'changes' });
  await expect.poll(() => page.texts).toContain('Seen.');
  expect(page.world.results).toEqual(['mine\ncoppice/look']);
});

test('a new agent takes the model in the settings, whatever the one on screen has', async () => {
  const page = await openPage({ models: ['scripted', 'other'], script: () => says('Done.') });
  await page.run('Hello', 'Done.');
  page.world.configure({ model: 'test/other' });
  expect(page.app.inheritedChoices.model).toBe('test/scripted');
  await page.startAgent('Next', { place: 'folder' });
  await expect.poll(() => page.world.model.requests.at(-1).body.model).toBe('other');
});

describe('the board', () => {
  test("gives a race one card, and an attempt's approval one of its own", async () => {
    const page = await openPage({
      files,
      script: ({ toolResults }) => (toolResults.length > 0 ? says('Done') : bash('seq 3 > a.txt')),
    });
    const { board } = page.app;
    const models = ['test/scripted', 'test/scripted'];
    await page.backend.call('race/start', { folder: page.world.project, prompt: 'Count', models });
    for (const left of [2, 1]) {
      await expect.poll(() => board.waiting).toHaveLength(left);
      const { id: sessionId, approval } = board.waiting[0].session;
      await page.call('approval/answer', { sessionId, approvalId: approval.id, decision: 'allow' });
    }
    await expect.poll(() => board.races.map(({ column }) => column)).toEqual(['ready']);
    await expect.poll(() => page.columns).toEqual({});
  });

  test('does not say that nothing waits before it knows, and counts no lines that were taken back', async () => {
    const page = await openPage({
      files,
      settings: AUTO,
      script: [bash('seq 3 > a.txt'), says('Done.')],
    });
    await page.startAgent('Count');
    await expect.poll(() => page.columns).toEqual({ Count: 'ready' });
    const seen = [];
    await page.restartEngine();
    page.effect(() => void seen.push(page.app.board.isLoading || page.columns));
    await expect.poll(() => seen).toContain(true);
    await expect.poll(() => seen.at(-1)).toEqual({ Count: 'ready' });
    expect(seen).not.toContainEqual({});

    const lines = () => page.app.board.cards[0].session.standing.lines;
    expect(lines()).toEqual({ files: 1, added: 3, removed: 1 });
    const changes = page.changes();
    await expect.poll(() => changes.files).toHaveLength(1);
    await changes.revert(changes.files[0]);
    await expect.poll(lines).toEqual({ files: 0, added: 0, removed: 0 });
  });

  test('counts no landing as unseen, and offers to land what was only pushed', async () => {
    const page = await openPage({
      files,
      settings: AUTO,
      script: [bash('seq 3 > a.txt'), says('Done.')],
      prepare(world) {
        world.git('init', '-q', '--bare', '../origin.git');
        world.git('remote', 'add', 'origin', world.path('../origin.git'));
        world.git('push', '-q', 'origin', 'main');
      },
    });
    const { app, backend, world } = page;
    const [id, folder] = [await page.startAgent('Count'), world.project];
    await expect.poll(() => page.columns).toEqual({ Count: 'ready' });
    app.attention.see(id);
    app.showBoard();
    let offered;
    page.effect(() => {
      const agent = app.navigator.overview.session(id);
      const subject = { agent, folder, worktree: worktreeOf(backend, folder, agent) };
      offered = [agent.standing.label, ...workActions(app, subject).flatMap(({ id }) => id ?? [])];
    });
    await backend.call('landing/land', { folder, names: ['count'], action: 'push' });
    await expect.poll(() => offered).toEqual(['Pushed', 'land']);
    await backend.call('landing/land', { folder, names: ['count'] });
    await expect.poll(() => offered).toEqual(['Landed on main']);
    expect(app.attention.isUnseen(id)).toBe(false);
  });

  test('drops a dismissed agent until it works again, and tells of news that is unseen', async () => {
    const page = await openPage({ git: false, script: [{ status: 401 }, says('Back.')] });
    const { app, session } = page;
    page.desk.hasFocus = false;
    await page.send('Try');
    await expect.poll(() => page.columns).toEqual({ Try: 'needs_you' });
    expect(page.notified).toMatchObject([{ title: 'Try', body: expect.stringMatching(/^Failed/) }]);
    expect(app.attention.isUnseen(session.id)).toBe(true);
    await page.call('board/dismiss');
    await expect.poll(() => page.columns).toEqual({});

    page.desk.hasFocus = true;
    await page.send('Again');
    await expect.poll(() => page.columns).toEqual({ Try: 'ready' });
    expect([page.notified.length, app.attention.isUnseen(session.id)]).toEqual([1, false]);
  });
});

describe('the changes', () => {
  const code = (changed = {}) =>
    Array.from({ length: 30 }, (_, at) => `value${at + 1} = ${changed[at + 1] ?? 0}\n`).join('');
  const added = ({ items }) =>
    items.flatMap(({ row }) => (row?.line?.sign === '+' ? row.line : []));
  const addedTexts = (changes) => added(changes).map(({ text }) => text);

  test('of a folder without git are what the session changed', async () => {
    const script = [bash('echo fresh > a.txt'), says('Done.')];
    const page = await openPage({ git: false, settings: AUTO, script });
    const changes = page.changes();
    await page.run('Go', 'Done.');
    await expect.poll(() => addedTexts(changes)).toEqual(['fresh']);
    expect(changes.scope).toBe('session');
  });

  test('keep a viewed file folded across a reload, until it changes', async () => {
    const page = await openPage({ files });
    page.world.write('a.txt', 'two\n');
    const before = page.changes();
    await expect.poll(() => addedTexts(before)).toEqual(['two']);
    before.setViewed(before.files[0], true);
    await page.load();
    await page.shown();
    const changes = page.changes();
    await expect.poll(() => changes.items).toEqual([{ key: 'a.txt', path: 'a.txt' }]);
    page.world.write('a.txt', 'three\n');
    await expect.poll(() => addedTexts(changes)).toEqual(['three']);
  });

  test('keep a comment under its line as that moves, and across a restart', async () => {
    const page = await openPage({ files: { 'a.js': code() } });
    page.world.write('a.js', code({ 5: 55 }));
    let changes = page.changes();
    const lineAboveThread = () =>
      changes.items[changes.items.findIndex(({ thread }) => thread) - 1]?.row?.line?.number;
    await expect.poll(() => added(changes)).toHaveLength(1);
    const { comments } = changes;
    await comments.begin('a.js', added(changes)[0]);
    const threadId = comments.wantsFocus;
    await expect.poll(lineAboveThread).toBe(5);
    comments.type(comments.threads[0], 'No magic numbers.');
    await comments.begin('a.js', added(changes)[0]);
    expect(comments.threads.map(({ id }) => [id, comments.typedIn(id)])).toEqual([
      [threadId, 'No magic numbers.'],
    ]);
    page.world.write('a.js', `// One\n${code({ 5: 55 })}`);
    await expect.poll(lineAboveThread).toBe(6);
    await comments.save(threadId);

    const lost = page.session.id;
    await page.restartEngine();
    await expect.poll(() => page.session?.id ?? lost).not.toBe(lost);
    changes = page.changes();
    await expect.poll(lineAboveThread).toBe(6);
    expect(changes.comments.threads).toMatchObject([{ comments: [{ text: 'No magic numbers.' }] }]);
    expect(changes.comments.unsent).toBe(1);
  });
});

test('the wizard starts from the model in use, and shows a download that fails', async () => {
  const page = await openPage({ api: 'ollama', prepare: standIn });
  const wizard = new Wizard(page.backend, page.session.id);
  page.effect(() => wizard.open());
  await expect.poll(() => wizard.survey).toBeDefined();
  wizard.chooseModel();
  expect([wizard.step, wizard.modelName]).toEqual(['model', 'scripted']);
  expect(wizard.choice.tokens).toBe(wizard.model.defaultWindow);
  wizard.chosenWindows.set('scripted', wizard.model.windows[0].tokens);
  expect(wizard.choice).toBe(wizard.model.windows[0]);

  await wizard.pull('absent');
  await expect.poll(() => wizard.activity.pull?.state).toBe('failed');
  expect([wizard.step, wizard.modelName]).toEqual(['download', 'scripted']);
});
