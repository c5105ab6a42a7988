import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesIn } from '../../support/checkouts';
import { calls } from '../../support/world';
import { startProject } from '../../support/worktrees';
import { isInstalled, LAYOUTS, sh } from './layouts';

const SEED = Number(process.env.COPPICE_TEST_SEED ?? 1);
const RUNS = Number(process.env.COPPICE_TEST_LAYOUT_RUNS ?? 1);
const FILES = { '.gitignore': '*.db\n', 'a.txt': 'a\n', 'src/b.txt': 'b\n', 'src/c.txt': 'c\n' };
// As Latin-1, so the first is not UTF-8. Only Linux takes such a name.
const ODD = process.platform === 'linux' ? ['caf\xe9.txt'] : [];
const ANYWHERE = ['a.txt', 'src/b.txt', 'src/c.txt', 'src/with "quotes" and\nlines', 'rows.db'];

const content = fc
  .uint8Array({ maxLength: 40 })
  .map((bytes) => `cell\r\noutput 1\n${Buffer.from(bytes).toString('latin1')}\n`);
const edit = fc.record({
  path: fc.constantFrom(...ANYWHERE),
  kind: fc.constantFrom('write', 'executable', 'link', 'delete'),
  content,
});
const plan = fc.record({
  edits: fc.array(edit, { minLength: 2, maxLength: 6 }),
  special: content,
  isStaged: fc.boolean(),
  method: fc.constantFrom('merge', 'squash'),
});

function apply(root, { path, kind, content }) {
  const file = Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
  mkdirSync(dirname(join(root, path)), { recursive: true });
  rmSync(file, { force: true });
  if (kind === 'link') symlinkSync('nowhere', file);
  else if (kind !== 'delete') writeFileSync(file, content, 'latin1');
  if (kind === 'executable') chmodSync(file, 0o755);
}

async function holdsIn(layout, { edits, special, isStaged, method }) {
  const { paths = [], submodules = [], isCheckedOut = () => true } = layout;
  const command = ['a.txt', ...paths].map((path) => `echo agent >> ${path}`).join('; ');
  const { world, call, make } = await startProject({
    files: FILES,
    script: [calls('bash', { command })],
  });
  sh(world, layout.make);
  const original = bytesIn(world.project);
  const act = (name, more) => call(`worktree/${name}`, { name: 'one', ...more });

  const made = await make('one');
  expect([bytesIn(made.path), await act('holdings')]).toEqual([original, []]);

  for (const each of edits) apply(made.path, each);
  if (isStaged) made.git('add', '--all');
  for (const path of [...ODD, ...paths])
    apply(made.path, { path, kind: 'write', content: special });
  apply(made.path, { path: 'a.txt', kind: 'write', content: 'edited\n' });
  if (submodules[0]) sh(world, 'git commit -qam Inner', made.at(submodules[0]));
  const state = () => [bytesIn(made.path), made.git('status', '-sb'), made.git('ls-files', '-st')];
  const edited = state();

  const agent = await made.agent();
  await agent.run('Go');
  expect(bytesIn(made.path)['a.txt']).toBe('edited\nagent\n');

  // The undo comes last, so that it has to work in what was put away twice.
  const worked = state();
  for (const [away, more] of [['archive'], ['remove', { discard: true }]]) {
    await act(away, more);
    expect(existsSync(made.path)).toBe(false);
    world.git('gc', '--quiet', '--prune=now');
    await act('restore');
    expect(state()).toEqual(worked);
  }
  expect(await world.run(['undo'], { cwd: made.path })).toMatchObject({ status: 0 });
  expect(state()).toEqual(edited);

  for (const path of submodules.slice(1))
    sh(world, 'git add -A; git commit -qm Outer', made.at(path));
  const [landing] = await call('landing/land', { names: ['one'], method });
  expect(landing.state, landing.problem).toBe('landed');
  await act('remove', { discard: true });
  await call('worktree/empty');
  const landed = Object.entries(edited[0]).flatMap(([path, bytes]) =>
    path.endsWith('.db') ? [] : [[path, layout.stored?.(path, bytes) ?? bytes]],
  );
  expect([bytesIn(world.project), world.git('status', '--porcelain')]).toEqual([
    Object.fromEntries(landed.filter(([path]) => isCheckedOut(path))),
    '',
  ]);
  for (const path of submodules[0] ? [] : paths)
    expect(world.git('cat-file', 'blob', `main:${path}`)).toMatch(layout.isStoredAs ?? /^cell/);
}

for (const [index, [name, layout]] of Object.entries(LAYOUTS).entries()) {
  test.skipIf(layout.needs && !isInstalled(layout.needs))(
    `${name}: every byte survives create, edit, archive, remove, restore, undo and land`,
    { timeout: RUNS * 240_000 },
    () =>
      fc.assert(
        fc.asyncProperty(plan, (each) => holdsIn(layout, each)),
        { seed: SEED + index, numRuns: RUNS, endOnFailure: true, includeErrorInReport: true },
      ),
  );
}
