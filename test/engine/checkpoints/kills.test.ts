import { readdirSync, readFileSync, readlinkSync, lstatSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { killTest } from '../../support/kills';
import { bash } from '../../support/undo';
import { says } from '../../support/world';

const CHANGES = [
  'sed -i.bak s/old/new/ f?; rm f?.bak .env; chmod +x f1; rm -r gone',
  'rm link swap; echo x > link; ln -s f2 f3.link; mkdir -p swap made/deep',
  'echo x > swap/a; echo x > made/deep/a',
].join('; ');

function filesOf({ project }) {
  const entries = readdirSync(project, { recursive: true, withFileTypes: true });
  const describe = (entry) => {
    const path = join(entry.parentPath, entry.name);
    const content = entry.isFile()
      ? readFileSync(path, 'utf8')
      : entry.isSymbolicLink() && readlinkSync(path);
    return [relative(project, path), [content, lstatSync(path).mode & 0o100]];
  };
  return Object.fromEntries(entries.map(describe).filter(([path]) => !/^\.git(\/|$)/.test(path)));
}

/** Two turns, with the files as they were after each. */
async function twoTurns() {
  const plain = ['f1', 'f2', 'f3', 'gone/a', 'gone/b', 'swap', '.env'];
  const world = await createWorld({
    files: {
      '.gitignore': '.env\n',
      ...Object.fromEntries(plain.map((path) => [path, `old ${path}`])),
    },
    script: [bash('echo wanted > older'), says('One'), bash(CHANGES), says('Two')],
  });
  symlinkSync('f1', world.path('link'));
  await world.run(['-p', 'First', '--permission', 'auto']);
  const first = filesOf(world);
  await world.run(['-c', '-p', 'Second', '--permission', 'auto']);
  return { world, first, second: filesOf(world) };
}

/** Whoever comes next finds all of the step or none of it, and the log says the same. */
async function expectWhole({ world, first, second }) {
  const { stderr } = await world.run(['undo', '--all', '--dry-run']);
  const isUndone = stderr.includes('Turn: First');
  expect(filesOf(world)).toEqual(isUndone ? first : second);
  expect((await world.run(isUndone ? ['redo'] : ['undo', '--all'])).status).toBe(0);
  expect(filesOf(world)).toEqual(isUndone ? second : first);
}

killTest('an undo', {
  share: 0.15,
  async prepare() {
    const turns = await twoTurns();
    return { world: turns.world, args: ['undo', '--all'], check: () => expectWhole(turns) };
  },
});

killTest('the redo of a rewind', {
  share: 0.05,
  async prepare() {
    const turns = await twoTurns();
    const { world } = turns;
    const open = async () => Agent.open(world, await startEngine(world), { latest: true });
    const agent = await open();
    const entryId = agent.rows.find(({ text }) => text === 'Second').id;
    await agent.call('restore/apply', { target: { type: 'rewind', entryId }, withDoubtful: true });
    await agent.engine.close();
    async function check() {
      const next = await open();
      const isBack = next.rows.some(({ text }) => text === 'Second');
      // A run settles what was cut short, as an undo does.
      await world.run(['-p', 'Another conversation', '--no-session']);
      expect(filesOf(world)).toEqual(isBack ? turns.second : turns.first);
      await next.engine.close();
      await expectWhole(turns);
    }
    return { world, args: ['redo'], check };
  },
});
