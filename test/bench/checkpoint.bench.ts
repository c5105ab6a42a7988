// What a checkpoint costs in a large repository, beside `git status` there.
import { expect, test } from 'vitest';
import { Checkpoints } from '../../main/engine/checkpoints/checkpoints';
import { Home } from '../../main/platform/config/home';
import { Git } from '../../main/platform/git/git';
import { createWorld } from '../support/agent';

const FILES = 50_000;
const ROUNDS = 21;

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

test(
  'a checkpoint after one edit costs at most twice a git status',
  { timeout: 600_000 },
  async () => {
    const pathOf = (index) => `src/${index % 50}/${index % 2500}/file-${index}.ts`;
    const files = Array.from({ length: FILES }, (_, index) => [
      pathOf(index),
      `export const n = ${index};\n`.repeat(20),
    ]);
    const world = await createWorld({ git: false, files: Object.fromEntries(files) });
    world.git('init', '-q');
    // The commit starts git's housekeeping, which would otherwise run beside the first snapshot.
    world.git('config', 'gc.autoDetach', 'false');
    world.git('config', 'maintenance.autoDetach', 'false');
    world.commit();
    const { project, environment } = world;
    const checkpoints = new Checkpoints(new Git(project, environment), 'shop', {
      home: new Home(environment),
      environment,
      readRules: async () => () => false,
    });
    const open = (paths) =>
      checkpoints.open({ callId: 'a', paths, command: '', signal: new AbortController().signal });
    const first = await timed(async () => (await open()).finish());

    const times = {
      'git status': [],
      'file tool, before and after': [],
      'command, before': [],
      'command, after': [],
    };
    for (let round = 0; round < ROUNDS; round++) {
      const [status, tool, before, after] = Object.values(times);
      const edit = (text) => world.write(pathOf(round), text);
      const finish = async (checkpoint) =>
        expect((await checkpoint.finish()).changes).toHaveLength(1);
      let checkpoint;
      before.push(await timed(async () => (checkpoint = await open())));
      edit('by a command');
      after.push(await timed(() => finish(checkpoint)));
      tool.push(
        await timed(async () => {
          checkpoint = await open([world.path(pathOf(round))]);
          edit('by a tool');
          await finish(checkpoint);
        }),
      );
      status.push(await timed(() => world.git('status', '--porcelain')));
    }
    const medians = Object.entries(times).map(([name, each]) => [name, Math.round(median(each))]);
    console.log('Milliseconds:', {
      'first snapshot': Math.round(first),
      ...Object.fromEntries(medians),
    });
    for (const [, time] of medians)
      expect(time).toBeLessThanOrEqual(2 * median(times['git status']));
  },
);
