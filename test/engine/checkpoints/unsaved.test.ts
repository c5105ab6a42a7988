// A session that is not saved leaves no copy of the project.
import { readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWorld } from '../../support/agent';
import { bash } from '../../support/undo';

const RUN = ['-p', 'Go', '--permission', 'auto', '--no-session'];

const storedIn = ({ home }) =>
  readdirSync(home, { recursive: true }).filter((path) => /(checkpoints|unsaved)[\\/]./.test(path));

test('its checkpoints go when it ends', async () => {
  const world = await createWorld({ files: { a: '1' }, script: [bash('touch x')] });
  expect((await world.run(RUN)).status).toBe(0);
  expect([world.has('x'), storedIn(world)]).toEqual([true, []]);
});

test.skipIf(process.platform === 'win32')(
  'they outlast another start while it runs, and not once it has been killed',
  async () => {
    const script = [bash('touch x; while [ -e x ]; do sleep 0.1; done')];
    const world = await createWorld({ files: { a: '1' }, script });
    const running = world.start(RUN);
    await expect.poll(() => world.has('x')).toBe(true);
    await world.run(['worktree', 'list']);
    expect(storedIn(world).some((path) => path.endsWith('objects'))).toBe(true);
    running.child.kill('SIGKILL');
    rmSync(world.path('x'));
    await running.ended;
    await world.run(['worktree', 'list']);
    expect(storedIn(world)).toEqual([]);
  },
);
