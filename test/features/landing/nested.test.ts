// Worktrees that land on another's branch, as a team's members do on their lead's.
import { expect, test } from 'vitest';
import { calls, says } from '../../support/world';
import { lines, openProject } from './project';

async function withLead(options) {
  const project = await openProject(options);
  const lead = await project.worktree('lead', { 'a.txt': lines({ 2: 'lead' }) });
  const member = (name, files) => project.worktree(name, files, { base: 'coppice/lead' });
  let landed = [];
  await project.client.subscribe('landed', { folder: project.world.project }, (event) => {
    landed = event.landed.map(({ name, state, base }) => `${name} ${state} ${base}`).sort();
  });
  return { ...project, lead, member, landed: () => expect.poll(() => landed) };
}

test('members land before their lead, and are cleared with it unless they hold more', async () => {
  const project = await withLead({
    files: { '.gitignore': '*.log' },
    worktree: { method: 'squash' },
  });
  const { world, call } = project;
  await project.member('ada', { 'a.txt': lines({ 25: 'ada' }) });
  const bo = await project.member('bo', { bo: 'bo', 'notes.log': 'notes' });
  const names = ['lead', 'ada', 'bo'];
  const landings = await call('landing/land', { names });
  expect(landings.map(({ name, state }) => `${name} ${state}`)).toEqual(
    names.map((name) => `${name} landed`),
  );
  expect([world.read('a.txt'), world.read('bo')]).toEqual([lines({ 2: 'lead', 25: 'ada' }), 'bo']);
  const all = ['ada landed main', 'bo landed main', 'lead landed main'];
  await project.landed().toEqual(all);

  expect(await call('landing/clear', { names })).toEqual({
    removed: [expect.stringMatching(/^ada@/)],
    kept: [
      { name: 'bo', problem: 'It holds what has not landed: notes.log.' },
      { name: 'lead', problem: 'bo lands on its branch.' },
    ],
  });
  bo.git('clean', '-fX');
  const { removed } = await call('landing/clear', { names });
  expect(await call('worktree/list')).toEqual([]);
  for (const name of [...removed, 'ada']) await call('worktree/restore', { name });
  await project.landed().toEqual(all);
});

test("work that is only on a lead's branch never counts as landed on main", async () => {
  const project = await withLead();
  const { call } = project;
  await project.land('lead');
  await project.member('ada', { ada: 'ada' });
  await call('worktree/archive', { name: 'lead' });
  await project.landed().toEqual(['lead landed main']);
  expect((await project.land('ada')).problem).toContain('Restore that first');
  await call('worktree/ready', { name: 'lead' });
  expect(await project.land('ada')).toMatchObject({ state: 'landed', base: 'coppice/lead' });
  await project.landed().toEqual(['ada held main']);
  expect((await call('landing/clear', { names: ['lead', 'ada'] })).removed).toEqual([]);

  await call('worktree/remove', { name: 'lead', discard: true });
  expect(await project.latest('ada')).toBeUndefined();
  await project.landed().toEqual([]);
});

test("a lead waits for its member's rounds of hand-back", async () => {
  const project = await withLead({
    settings: { permissions: { mode: 'auto' } },
    worktree: { handBackRounds: 1 },
    script: [calls('bash', { command: 'echo both > a.txt' }), says('Resolved')],
  });
  await project.member('ada', { 'a.txt': lines({ 2: 'ada' }) });
  await project.call('landing/land', { names: ['lead', 'ada'] });
  expect(project.world.read('a.txt')).toBe('both\n');
});
