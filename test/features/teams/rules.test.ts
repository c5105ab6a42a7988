import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { lineOf } from '../../../main/features/teams/journal';
import { numbered, send } from '../../../main/features/teams/mail';
import { TeamStore } from '../../../main/features/teams/store';
import { blockersOf, changeTask, leave, markLanded } from '../../../main/features/teams/tasks';
import { newName, Team } from '../../../main/features/teams/team';

const NAMES = ['ada', 'bo', 'cy'];
const JOINS = NAMES.map((name) => ({
  type: 'joined',
  member: { name, sessionId: name, worktree: { name, createdAt: 1 }, needsPlan: false },
}));

function teamOfThree(most = 1000) {
  const team = new Team('id');
  const apply = (events) => numbered(team, events, most).forEach((event) => team.apply(event, 1));
  apply(JOINS);
  return {
    team,
    apply,
    change: (actor, change, hasChanges) => apply(changeTask(team, actor, change, hasChanges)),
    post: (from, order) => apply(send(team, from, order)),
    inbox: (name) => team.mailFor(name, 0).map(({ text }) => text),
  };
}

/** Stores on one folder share nothing but the disk, as processes do. */
async function onDisk() {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-teams-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const open = async () => {
    const store = new TeamStore(folder);
    onTestFinished(() => store.close());
    await store.refresh();
    return store;
  };
  const store = await open();
  const journal = await store.create('Shop', '', 'lead-id');
  await journal.change(() => JOINS);
  return { open, store, journal };
}

test('a task waits until what it needs is completed and has landed, and its owner is told once', () => {
  const { team, apply, change, inbox } = teamOfThree();
  change('lead', { title: 'API', owner: '@Ada' });
  change('lead', { title: 'Page', owner: 'bo', blockedBy: [1] });
  change('lead', { title: 'More API', owner: 'ada', blockedBy: [1] });
  expect(() => change('bo', { id: 2, status: 'in_progress' })).toThrow('until task 1 is completed');
  change('ada', { id: 1, status: 'completed' }, true);
  expect(() => change('bo', { id: 2, status: 'completed' })).toThrow('until task 1 has landed');
  change('ada', { id: 3, status: 'in_progress' });
  apply(markLanded(team, 'ada', Date.now() - 60_000));
  expect(inbox('bo')).toEqual([]);
  apply(markLanded(team, 'ada', Date.now()));
  apply(markLanded(team, 'ada', Date.now()));
  expect(inbox('bo')).toEqual(['Task 2 is yours, and can begin: Page']);
});

test('a task without an owner is offered to the idle when it becomes ready', () => {
  const { change, inbox } = teamOfThree();
  change('lead', { title: 'First' });
  change('lead', { title: 'Second', blockedBy: [1] });
  change('lead', { title: 'Other', owner: 'cy' });
  change('lead', { id: 1, status: 'deleted' });
  expect(inbox('bo')).toEqual(['Task 2 is free to be claimed: Second']);
  expect(inbox('cy')).toEqual(['Task 3 is yours, and can begin: Other']);
});

test.each([
  ['lead', { id: 1, blockedBy: [3] }, 'wait for each other: 1 → 3 → 2 → 1'],
  ['lead', { id: 1, blockedBy: [1] }, 'wait for each other: 1 → 1'],
  ['lead', { title: 'New', blockedBy: [9] }, 'There is no task 9'],
  ['lead', { title: ' ' }, 'needs a title'],
  ['lead', { title: 'x'.repeat(201) }, 'over 200 characters'],
  ['lead', { id: 2, owner: 'zed' }, 'no member "zed". There are: ada, bo, cy'],
  ['bo', { id: 1, status: 'in_progress' }, 'belongs to ada'],
  ['ada', { id: 1, status: 'pending' }, 'Only the lead reopens'],
  ['bo', { id: 2, owner: 'cy' }, 'Only the lead hands'],
  ['bo', { id: 3, blockedBy: [] }, 'Only the lead takes a dependency away'],
  ['bo', { id: 2, status: 'deleted' }, 'Only the lead deletes'],
])('%s may not %j', (actor, wish, reason) => {
  const { change } = teamOfThree();
  change('ada', { title: 'One', status: 'completed' });
  change('lead', { title: 'Two', blockedBy: [1] });
  change('lead', { title: 'Three', blockedBy: [2] });
  expect(() => change(actor, wish)).toThrow(reason);
});

test('whatever is tried, the tasks can be put in an order, and none begins while it is blocked', () => {
  const id = fc.integer({ min: 1, max: 5 });
  const wish = fc.record(
    {
      id,
      blockedBy: fc.array(id, { maxLength: 2 }),
      owner: fc.constantFrom('', ...NAMES),
      status: fc.constantFrom('pending', 'in_progress', 'completed', 'deleted'),
    },
    { requiredKeys: [] },
  );
  const steps = fc.array(fc.tuple(fc.constantFrom('lead', ...NAMES), wish), { size: 'medium' });
  const holds = (list) => {
    const { team, change } = teamOfThree();
    for (const [actor, each] of list) {
      const before = team.tasks.get(each.id);
      try {
        change(actor, { title: 'Task', ...each });
      } catch (error) {
        expect(error.code).toMatch(/usage|not_found/);
      }
      const after = team.tasks.get(each.id);
      if (before?.status === 'pending' && after && after.status !== 'pending')
        expect(blockersOf(team.tasks, after)).toEqual([]);
    }
    const ordered = new Set();
    for (let round = 0; round < team.tasks.size; round++)
      for (const task of team.tasks.values())
        if (task.blockedBy.every((each) => ordered.has(each))) ordered.add(task.id);
    expect(ordered.size).toBe(team.tasks.size);
  };
  fc.assert(fc.property(steps, holds), { seed: 9 });
});

test('mail goes to one or to all, answers need a question, and the limit pauses the team', () => {
  const { team, apply, change, post, inbox } = teamOfThree(6);
  post('ada', { to: '*', text: 'Hello' });
  post('ada', { to: '*', text: 'Hello' });
  expect(['lead', ...NAMES].map(inbox)).toEqual([['Hello'], [], ['Hello'], ['Hello']]);
  expect(() => post('ada', { to: 'ada', text: 'Me' })).toThrow('That is you');
  expect(() => post('ada', { to: 'bo', text: ' ' })).toThrow('empty');
  expect(() => post('ada', { to: 'bo', kind: 'plan_approved' })).toThrow('You may send only');
  expect(() => post('lead', { to: 'bo', kind: 'plan_approved' })).toThrow('No plan');
  expect(() => post('bo', { to: 'lead', kind: 'shutdown_approved' })).toThrow('not asked');
  change('cy', { title: 'Begun', status: 'in_progress' });
  apply(leave(team, 'cy', 'killed'));
  expect(team.tasks.get(1)).toMatchObject({ status: 'pending', owner: undefined });
  expect(() => post('ada', { to: 'cy', text: 'Hi' })).toThrow('has left');
  for (const text of ['1', '2', '3']) post('ada', { to: 'bo', text });
  expect(() => post('bo', { to: 'ada', text: '4' })).toThrow('waits for the user');
});

test.each(['', '../up', 'Lead', '*', 'x'.repeat(41)])('%j is no name', (name) => {
  expect(() => newName(name)).toThrow('is no name');
});

test('of claims that are made at once, one wins', async () => {
  const { open, journal } = await onDisk();
  await journal.change((team) => changeTask(team, 'lead', { title: 'Wanted' }));
  const stores = await Promise.all(NAMES.map(open));
  const claims = await Promise.allSettled(
    stores.map((store, index) =>
      store.all[0].change((team) =>
        changeTask(team, NAMES[index], { id: 1, status: 'in_progress' }),
      ),
    ),
  );
  const winners = NAMES.filter((_name, index) => claims[index].status === 'fulfilled');
  expect(winners).toEqual([(await open()).get('shop').team.tasks.get(1).owner]);
});

test('a change that a crash cut short never counts, and later ones do', async () => {
  const { open, journal } = await onDisk();
  appendFileSync(journal.file, 'damaged\n');
  appendFileSync(journal.file, lineOf(leave(journal.team, 'ada', 'killed')).trimEnd());
  await journal.change((team) => changeTask(team, 'lead', { title: 'Später', owner: 'ada' }));
  const { team } = (await open()).get('shop');
  expect([team.active.length, team.tasks.get(1).title]).toEqual([3, 'Später']);
});

test('a name is taken once, and a team that is gone or from a later release is left alone', async () => {
  const { store, journal } = await onDisk();
  await expect(store.create('shop', '', 'other')).rejects.toThrow('already');
  appendFileSync(journal.file, '{"version":2}\n');
  await expect(journal.change(() => JOINS)).rejects.toThrow('newer Coppice');
  await store.delete(journal);
  await expect(journal.change(() => JOINS)).rejects.toThrow('deleted');
  expect(store.all).toEqual([]);
});
