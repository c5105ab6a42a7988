import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent } from '../../support/agent';
import { bytesIn } from '../../support/checkouts';
import { calls } from '../../support/world';
import { startProject } from '../../support/worktrees';
import { LAYOUTS, sh } from './layouts';

const text = (path) => readFileSync(path, 'utf8');

function changeRecord(world, ending, change) {
  const folder = join(
    world.home,
    'projects',
    readdirSync(join(world.home, 'projects'))[0],
    'worktrees',
  );
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(ending)),
  );
  writeFileSync(file, JSON.stringify(change(JSON.parse(text(file)))));
  return folder;
}

test('the command line lists, restores and empties what was removed', async () => {
  const { world, make } = await startProject();
  const made = await make('fix/one');
  made.write('notes', 'hours');
  const run = (...args) => world.run(['worktree', ...args]);
  expect((await run('remove', 'fix/one', '--discard')).stderr).toMatch(
    /Until [\d-]{10}, .*restore/,
  );
  expect((await run('removed')).stdout).toMatch(/^fix\+one@\d+\tuntil [\d-]{10}\t1 MB\n$/);
  const japanese = { environment: { COPPICE_LANG: 'ja' } };
  expect((await world.run(['worktree', 'removed'], japanese)).stdout).toContain('まで\t');
  expect((await run('files', 'fix/one')).stdout).toBe('untracked\tnotes\n');
  expect((await run('restore', 'fix/one')).stdout.trim()).toBe(made.path);
  expect([text(made.at('notes')), made.git('branch', '--show-current')]).toEqual([
    'hours',
    'coppice/fix/one',
  ]);
  await run('remove', 'fix/one', '--discard');
  expect(await run('empty', 'other')).toMatchObject({ status: 1 });
  expect((await run('empty')).stderr).toContain('for good');
  expect((await run('restore', 'fix/one')).stderr).toContain('There is no worktree');
});

test('a removed one is deleted after 14 days', async () => {
  const { world, call, make } = await startProject();
  const made = await make('one');
  await call('worktree/remove', { name: 'one' });
  const age = (days) =>
    changeRecord(world, '.removed', (record) => ({
      ...record,
      removedAt: Date.now() - days * 86_400_000,
    }));
  age(13.9);
  expect(await call('worktree/removed')).toHaveLength(1);
  age(14.1);
  expect(await call('worktree/removed')).toEqual([]);
  expect([
    readdirSync(join(dirname(made.path), '.kept')),
    world.git('for-each-ref', 'refs/coppice'),
  ]).toEqual([[], '']);
});

test('a warning that no longer holds removes nothing', async () => {
  const { call, make } = await startProject({ files: { '.gitignore': 'data/\n' } });
  const made = await make('one');
  for (const path of ['notes', 'data/rows']) made.write(path, 'first');
  const warn = () => call('worktree/holdings', { name: 'one' });
  const discard = (seen) => call('worktree/remove', { name: 'one', discard: true, seen });
  for (const path of ['notes', 'data/rows', 'more']) {
    const seen = await warn();
    made.write(path, 'the second');
    await expect(discard(seen)).rejects.toThrow('has changed');
  }
  await discard(await warn());
  expect(existsSync(made.path)).toBe(false);
});

test('a conversation stays with its own worktree when the name is used again', async () => {
  const { world, engine, call, make } = await startProject({
    script: (_request, index) =>
      index % 2 ? undefined : calls('write', { path: `turn-${index}`, content: 'x' }),
  });
  const first = await make('one');
  const old = await first.agent();
  await old.run('Go');
  await call('worktree/remove', { name: 'one', discard: true });
  const second = await make('one');
  second.write('turn-0', 'x');
  const fork = await Agent.open(world, engine, {
    resume: (await old.call('session/fork')).sessionId,
  });
  const gone = /has been removed. "coppice worktree restore one@\d+"/;
  for (const agent of [old, fork]) await expect(agent.send('More')).rejects.toThrow(gone);
  await expect(old.call('terminal/open', { columns: 80, rows: 24 })).rejects.toThrow(gone);
  for (const args of [
    ['undo', '-r', old.id],
    ['-p', 'More', '-r', old.id],
  ])
    expect((await world.run(args, { cwd: second.path })).stderr).toMatch(gone);
  expect((await world.run(['-p', 'More', '-c', '--worktree', 'one'])).stderr).toContain(
    'no session',
  );
  expect(Object.keys(bytesIn(second.path))).toEqual(['a.txt', 'turn-0']);

  const { sessionId } = await old.call('session/restoreWorktree');
  const moved = await Agent.open(world, engine, { resume: sessionId, choices: { mode: 'auto' } });
  await moved.run('More');
  expect(moved.state.cwd).toBe(`${first.path}-2`);
  expect(Object.keys(bytesIn(moved.state.cwd))).toEqual(['a.txt', 'turn-0', 'turn-2']);
  await expect(old.send('More')).rejects.toThrow('is now one-2');
  const listed = await call('worktree/list');
  expect(new Set(listed.map(({ port }) => port)).size).toBe(2);
  expect(world.git('-C', moved.state.cwd, 'branch', '--show-current')).toBe('coppice/one-2\n');
});

test("submodules' commits outlive a deletion by hand, and a return under another name", async () => {
  const { world, call, make } = await startProject();
  sh(world, LAYOUTS['nested submodules'].make);
  const made = await make('one');
  sh(world, 'echo work > code.txt; git commit -qam Hours', made.at('lib/inner'));
  rmSync(made.path, { recursive: true });
  await call('worktree/ready', { name: 'one' });
  await expect(call('worktree/remove', { name: 'one' })).rejects.toThrow(/lib\/inner: \w+ Hours/);
  await call('worktree/remove', { name: 'one', discard: true });
  await make('one');
  const [{ id }] = await call('worktree/removed');
  const { path } = await call('worktree/restore', { name: id });
  const inner = join(path, 'lib/inner');
  expect(sh(world, 'git rev-parse --show-toplevel; git show HEAD@{1}:code.txt', inner)).toBe(
    `${inner}\nwork`,
  );
});

test('a merge that is under way comes back as it was', async () => {
  const { world, call, make } = await startProject();
  const made = await make('one');
  world.write('a.txt', 'theirs\n');
  world.commit();
  sh(world, 'echo ours > a.txt; git commit -qam Ours; ! git merge -q main', made.path);
  const before = [made.git('status'), bytesIn(made.path)];
  await call('worktree/archive', { name: 'one' });
  await call('worktree/ready', { name: 'one' });
  expect([made.git('status'), bytesIn(made.path)]).toEqual(before);
});

test('an archive frees what can be made again, and set-up does not overwrite what comes back', async () => {
  const { call, make } = await startProject({
    files: { '.gitignore': 'node_modules/\n.env\n', large: 'x'.repeat(3e6) },
    worktree: {
      setup: 'rm -rf node_modules; mkdir node_modules; cp large node_modules; echo default > .env',
    },
  });
  await make('alike');
  await call('worktree/remove', { name: 'alike' });
  const made = await make('one');
  made.write('.env', 'mine');
  const roundTrip = async () => {
    const before = bytesIn(made.path);
    await call('worktree/archive', { name: 'one' });
    const { bytes } = await call('worktree/diskUse', { name: 'one' });
    const { warnings } = await call('worktree/ready', { name: 'one' });
    expect(bytesIn(made.path)).toEqual(before);
    return [Math.round(bytes / 1e6), warnings];
  };
  expect(await roundTrip()).toEqual([0, [expect.stringContaining('put back: .env')]]);
  made.write('node_modules/patch', 'by hand');
  expect((await roundTrip())[0]).toBe(3);
});

test('nothing is deleted through a link that has taken the place of a folder', async () => {
  const { world, call, make } = await startProject({ files: { 'src/a.txt': 'a' } });
  const made = await make('one');
  sh(world, `rm -r src; ln -s '${world.path('src')}' src`, made.path);
  await call('worktree/archive', { name: 'one' });
  expect(world.read('src/a.txt')).toBe('a');
});

test.for(['restored', 'removed first'])(
  'an archive of release 0.1.0 comes back whole: %s',
  async (way) => {
    const { world, call, make } = await startProject({
      files: { '.gitignore': '*.db\n', 'src/gone': '', 'src/secret': 'one\n', 'far/old': '' },
    });
    sh(
      world,
      `for way in clean smudge; do git config filter.crypt.$way 'tr a-z n-za-m'; done
    echo 'secret filter=crypt' > .gitattributes; git add --renormalize .; git add -A; git commit -qm Filter
    git sparse-checkout set src`,
    );
    const made = await make('one');
    rmSync(made.at('src/gone'));
    for (const path of ['src/secret', 'far/new', 'rows.db']) made.write(path, 'password two\n');
    const before = bytesIn(made.path);
    // As that release did it: without the repository's own filters.
    const commit = sh(
      world,
      `git -c filter.crypt.clean= update-index --add --remove src/gone src/secret far/new
    git commit-tree -p HEAD -m 'Archived work' $(git -c filter.crypt.clean= write-tree)`,
      made.path,
    );
    world.git('update-ref', 'refs/coppice/archives/one', commit);
    const folder = changeRecord(world, '.json', (record) => ({
      ...record,
      state: 'archived',
      archive: { commit, at: 1 },
    }));
    sh(world, `mkdir one.archive; cp '${made.at('rows.db')}' one.archive`, folder);
    world.git('worktree', 'remove', '--force', made.path);

    const names = (await call('worktree/holdings', { name: 'one' })).map(({ what }) => what);
    expect(names).toEqual(['far/new', 'src/gone', 'src/secret', 'rows.db']);
    if (way !== 'restored') await call('worktree/remove', { name: 'one', discard: true });
    await call('worktree/restore', { name: 'one' });
    await call('worktree/ready', { name: 'one' });
    expect([bytesIn(made.path), world.git('for-each-ref', 'refs/coppice')]).toEqual([before, '']);
  },
);

test('a checkout of release 0.1.0 that was killed is completed before anyone works in it', async () => {
  const { world, call, make } = await startProject();
  const made = await make('one');
  sh(world, `mv .git/worktrees/one/index .git/worktrees/one/index.lock; rm '${made.at('a.txt')}'`);
  changeRecord(world, '.json', (record) => ({ ...record, state: 'preparing' }));
  await call('worktree/ready', { name: 'one' });
  expect([text(made.at('a.txt')), made.git('status', '--porcelain')]).toEqual(['a\n', '']);
});
