// Folders and permissions, which a git tree does not hold.
import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { after, bash, changedFiles, outcomes, redo, stateOf, undo } from '../../support/undo';
import { calls, says } from '../../support/world';

const files = { '.gitignore': 'data/\n', a: '1', 'src/b': '2', 'src/deep/c': '3' };
function prepare(world) {
  for (const folder of ['empty', 'nest/inner', 'src/hollow', 'data/uploads'])
    mkdirSync(world.path(folder), { recursive: true });
  chmodSync(world.path('empty'), 0o700);
}

describe.skipIf(process.platform === 'win32')('folders and permissions', () => {
  test('each turn is undone and redone by itself, and lists what it did', async () => {
    const turns = [
      ['rmdir empty', { 'empty/': 'recreated' }],
      ['mkdir -p x/y', { 'x/y/': 'removed' }],
      ['touch x/y/f', { 'x/y/f': 'removed' }],
      ['rm -r x', { 'x/y/f': 'recreated' }],
      ['rmdir data/uploads', { 'data/uploads/': 'recreated' }],
      ['chmod 600 a', { a: 'restored' }],
      ['chmod 666 a', { a: 'restored' }],
      ['chmod 711 src .', { './': 'restored', 'src/': 'restored' }],
      ['chmod -R a-w src/deep', { 'src/deep/': 'restored', 'src/deep/c': 'restored' }],
      ['mv nest moved', { 'moved/inner/': 'removed', 'nest/inner/': 'recreated' }],
      ['rm -r moved; echo > moved', { moved: 'removed', 'moved/inner/': 'recreated' }],
      ['rm a; echo new > a', { a: 'restored' }],
      [
        'chmod u+w src/deep; echo 4 > src/deep/d',
        { 'src/deep/': 'restored', 'src/deep/d': 'removed' },
      ],
    ];
    const script = [says('Ready'), ...turns.flatMap(([line]) => [bash(line), says('Done')])];
    const agent = await after(script, { files, prepare });
    const states = [stateOf(agent.world)];
    for (const [line, listed] of turns) {
      await agent.run(line);
      states.push(stateOf(agent.world));
      const paths = (await changedFiles(agent, 'turn')).map(({ path }) => path);
      expect([line, paths]).toEqual([line, Object.keys(listed)]);
    }
    for (const [index, [line, listed]] of [...turns.entries()].reverse()) {
      const result = await undo(agent);
      expect([result.subject, outcomes(result)]).toEqual([line, listed]);
      expect(stateOf(agent.world)).toEqual(states[index]);
    }
    for (const state of states.slice(1)) {
      await redo(agent);
      expect(stateOf(agent.world)).toEqual(state);
    }
  }, 60_000);

  test('the command line undoes a chmod that another process saw, and says so', async () => {
    const agent = await after([bash('echo 2 > a'), says('One'), bash('chmod 600 a')], { files });
    const { world } = agent;
    await world.run(['-p', 'Again', '-c', '--permission', 'auto']);
    world.write('a', 'mine');
    expect(await world.run(['undo'])).toMatchObject({
      status: 0,
      stdout: 'a: restored (600 → 644)\n',
    });
    expect(stateOf(world).a).toBe('100644 mine');
  });

  test('what the user has since put into a folder, or permitted, stays', async () => {
    const agent = await after([bash('mkdir made; chmod g+w a')], { files });
    agent.world.write('made/mine', 'x');
    chmodSync(agent.world.path('a'), 0o660);
    expect(outcomes(await undo(agent))).toEqual({ a: 'restored' });
    expect(stateOf(agent.world)).toMatchObject({ a: '100640 1', 'made/mine': '100644 x' });
  });

  test('a folder goes with the last of its files, whichever call made it', async () => {
    const write = (path) => calls('write', { path, content: 'x' });
    const agent = await after([write('new/deep/a'), write('new/b')], { files });
    await undo(agent, { path: 'new/deep/a' });
    expect(readdirSync(agent.world.path('new'))).toEqual(['b']);
    expect(outcomes(await undo(agent))).toEqual({ 'new/b': 'removed' });
    expect(agent.world.has('new')).toBe(false);
    await expect(undo(agent)).rejects.toThrow('no change');
  });

  test('a folder is in doubt like a file, and can be named or left', async () => {
    const agent = await after([bash('rmdir empty src/hollow; find nest -delete')], {
      files,
      prepare,
    });
    expect(outcomes(await undo(agent, { path: 'empty' }))).toEqual({ 'empty/': 'recreated' });
    expect((await undo(agent, { leave: ['src/hollow'] })).files).toEqual([
      { path: 'nest/inner/', outcome: 'left', doubtful: true },
      { path: 'src/hollow/', outcome: 'left', doubtful: false },
    ]);
    expect(outcomes(await undo(agent, { all: true }))).toEqual({ 'nest/inner/': 'recreated' });
  });

  test('"Last turn" reverts a folder or a mode, and leaves later edits', async () => {
    const agent = await after([bash('rmdir empty; mkdir made; chmod 600 a')], { files, prepare });
    agent.world.write('a', 'mine');
    const listed = await changedFiles(agent, 'turn');
    expect(listed).toMatchObject([
      { path: 'a', opaque: 'permissions', permissions: { from: '644', to: '600' } },
      { path: 'empty/', opaque: 'folder', status: 'deleted' },
      { path: 'made/', opaque: 'folder', status: 'untracked' },
    ]);
    for (const { path, version } of listed)
      await agent.call('changes/revert', { scope: 'turn', path, version });
    expect(await changedFiles(agent, 'turn')).toEqual([]);
    expect(stateOf(agent.world)).toMatchObject({ a: '100644 mine', empty: '40700 ' });
  });

  test('the empty folder that the sandbox reserves is no change, and no work', async () => {
    const agent = await after([bash('sh make.sh')], {
      files: { 'make.sh': 'mkdir .coppice', '.gitignore': '.coppice/\n' },
    });
    const { world } = agent;
    expect(world.has('.coppice')).toBe(true);
    await expect(undo(agent)).rejects.toThrow('no change');
    mkdirSync(`${(await world.run(['worktree', 'create', 'w'])).stdout.trim()}/.coppice`);
    expect((await world.run(['worktree', 'remove', 'w'])).status).toBe(0);
  });

  test('a chmod of over a thousand files goes back', async () => {
    const many = Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`many/${n}`, '']));
    const agent = await after([says('Ready'), bash('chmod -R g+w many')], {
      files: { ...files, ...many },
    });
    const before = stateOf(agent.world);
    await agent.run('Again');
    expect((await undo(agent)).files).toHaveLength(1002);
    expect(stateOf(agent.world)).toEqual(before);
  });

  // Nothing is closed to root.
  test.skipIf(process.getuid?.() === 0)('what a command has locked is opened again', async () => {
    const agent = await after([says('Ready'), bash('chmod 000 a src; chmod 644 nest')], {
      files,
      prepare,
    });
    const before = stateOf(agent.world);
    await agent.run('Again');
    expect(Object.keys(outcomes(await undo(agent)))).toEqual(['a', 'nest/', 'src/']);
    expect(stateOf(agent.world)).toEqual(before);
  });
});
