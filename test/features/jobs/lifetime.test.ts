// Supervisors and headless runs are those of the build.
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createWorld } from '../../support/agent';
import { calls, says } from '../../support/world';
import { allOnDisk, isAlive, jobsFolder, jobWorld, notesIn, pidIn, UNTIL_GO } from './support';

const AUTO = ['--permission', 'auto'];

describe.skipIf(process.platform === 'win32')('what outlives Coppice', () => {
  test('a headless run leaves only the kept job, and the next run hears of both ends', async () => {
    const kept = `echo $PPID > kept; ${UNTIL_GO}; cat secret; exit 4`;
    const world = await createWorld({
      files: { secret: 'dummy-key' },
      script: [
        calls('job_start', { command: 'echo; echo $$ > pid; sleep 60' }),
        calls('job_start', { command: kept, keep: true }),
        says('Started'),
        says('I see'),
      ],
    });
    const { status, stderr } = await world.run(['-p', 'Go', ...AUTO]);
    expect(stderr).toMatch(/Job 1 .* ends with this run\.\n.*Job 2 .* runs on.*\/bg kill 2/);
    expect(world.results[0]).toContain('It is stopped when you finish');
    const [ordinary, supervisor] = [await pidIn(world), await pidIn(world, 'kept')];
    expect([status, isAlive(ordinary), isAlive(supervisor)]).toEqual([0, false, true]);

    world.write('go', '');
    await expect.poll(() => isAlive(supervisor)).toBe(false);
    expect(allOnDisk(world)).not.toContain('dummy-key');
    await world.run(['-p', 'And?', '-c']);
    expect(notesIn(world)).toEqual([
      expect.stringMatching(/Coppice closed[^]*exit status 4\.\n\[hidden key: TEST_KEY\]/),
    ]);
  });

  test('when Coppice is killed, a kept job is adopted and any other ends', async () => {
    const { world, agent } = await jobWorld({
      script: [
        calls('job_start', { command: 'echo; echo $$ > pid; sleep 60' }),
        calls('job_start', { command: `echo; echo $$ > kept; ${UNTIL_GO}`, keep: true }),
        { hang: true },
      ],
    });
    const running = world.start(['-p', 'Go', ...AUTO]);
    running.child.stdin.end();
    await expect.poll(() => world.model.requests).toHaveLength(3);
    const [ordinary, kept] = [await pidIn(world), await pidIn(world, 'kept')];
    await running.stop('SIGKILL');
    await expect.poll(() => isAlive(ordinary)).toBe(false);
    expect((await agent.bg()).rows.map(([, , state]) => state)).toEqual([
      expect.stringContaining('cut off by a crash'),
      'is running, outlives Coppice',
    ]);
    expect(isAlive(kept)).toBe(true);
    expect((await agent.bg('kill 2')).text).toMatch(/stopped by the user/);
    expect(isAlive(kept)).toBe(false);
  });

  test('a kept job does not outlive its supervisor, or its record', async () => {
    const { world, agent } = await jobWorld();
    await agent.bg(`start --keep echo $PPID > supervisor; echo $$ > one; ${UNTIL_GO}`);
    await agent.bg(`start --keep echo $$ > two; ${UNTIL_GO}`);
    const pids = [await pidIn(world, 'one'), await pidIn(world, 'two')];
    process.kill(await pidIn(world, 'supervisor'), 'SIGKILL');
    expect(await agent.endOf(1)).toMatchObject({ cause: 'lost' });
    await expect.poll(() => pids.map(isAlive)).toEqual([false, true]);
    rmSync(jobsFolder(world), { recursive: true });
    await expect.poll(() => pids.map(isAlive)).toEqual([false, false]);
  });
});
