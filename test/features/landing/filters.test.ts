import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LAYOUTS, sh } from '../worktrees/layouts';
import { openProject } from './project';

test("what a filter strips from the user's own file is copied before a landing replaces it", async () => {
  const project = await openProject();
  const { world } = project;
  sh(
    world,
    `${LAYOUTS['a stripping clean filter'].make}; echo output 42 >> old.nb; git add old.nb`,
  );
  await project.worktree('one', { 'old.nb': 'new cell\n' });
  const { state, problem } = await project.land('one');
  const copy = readFileSync(join(/Copies are in (.*)\.$/.exec(problem)[1], 'old.nb'), 'utf8');
  expect([state, world.read('old.nb'), copy]).toEqual([
    'landed',
    'new cell\n',
    'cell\noutput 42\n',
  ]);
});

test('uncommitted changes are brought as bytes', async () => {
  const project = await openProject();
  sh(
    project.world,
    `${LAYOUTS['a stripping clean filter'].make}; echo more >> old.nb; echo output >> old.nb; rm a.txt`,
  );
  const one = await project.worktree('one', {}, { withChanges: true });
  expect([one.read('old.nb'), one.git('status', '-s')]).toEqual([
    'cell\nmore\noutput\n',
    'D a.txt\n M old.nb',
  ]);
});
