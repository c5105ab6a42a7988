import { describe, expect, test } from 'vitest';
import { MOST_WAKINGS } from '../../../main/features/jobs/endings';
import { createWorld } from '../../support/agent';
import { calls, says } from '../../support/world';
import { jobWorld, notesIn, UNTIL_GO } from './support';

const standingOf = async ({ client, world, id }) =>
  (await client.call('board/standings', { folder: world.project }))[id];
const ending = (status) => `echo up; ${UNTIL_GO}; echo over; exit ${status}`;

describe.skipIf(process.platform === 'win32')('the start and the end of a job', () => {
  test('job_start waits for the first output', async () => {
    const { agent } = await jobWorld();
    const command = 'sleep 0.8; echo listening; sleep 60';
    expect(await agent.use('job_start', { command })).toMatch(/is running\.\nlistening\n/);
  });

  test('an end wakes the agent that asked for it', async () => {
    const { agent, world } = await jobWorld();
    expect(await agent.use('job_start', { command: ending(3), wake: true })).toContain('wakes you');
    expect((await standingOf(agent)).state).toBe('awaiting_job');
    world.write('go', '');
    await expect.poll(() => agent.requests).toHaveLength(3);
    await agent.ended();
    expect(notesIn(world)).toEqual([expect.stringMatching(/status 3\.\nup\nover/)]);
    expect((await standingOf(agent)).state).toBe('done');
  });

  test('after Stop it wakes nobody, and its failure stands until the agent hears of it', async () => {
    const { agent, world, open } = await jobWorld();
    await agent.use('job_start', { command: ending(3), wake: true });
    await agent.call('session/stop');
    world.write('go', '');
    await expect.poll(async () => (await standingOf(agent)).label).toBe('Job 1 failed');
    await agent.engine.close();
    expect(agent.requests).toHaveLength(2);
    const { client } = await open();
    expect((await standingOf({ ...agent, client })).state).toBe('job_failed');
    const resumed = await open({ resume: agent.id });
    await resumed.call('session/continue');
    await resumed.ended();
    expect([notesIn(world).length, (await standingOf(resumed)).state]).toEqual([1, 'done']);
  });

  test('an agent that answers each end with a new job comes to rest', async () => {
    const { agent, world } = await jobWorld();
    const session = agent.engine.host.api.sessions.loaded.get(agent.id);
    const endings = session.parts.find((part) => part.news?.attend).news;
    await agent.use('job_start', { command: 'true' });
    for (let round = 0; round <= MOST_WAKINGS; round++) {
      session.handle.setState('jobs.awaited', [{ id: 1, command: 'true' }]);
      endings.attend(1, Promise.resolve(), true);
      await expect.poll(() => endings.isWaiting).toBe(false);
      await agent.ended();
    }
    expect(notesIn(world)).toHaveLength(MOST_WAKINGS);
    expect(agent.rows.at(-1).text).toContain('times in a row');
  });

  test('ends in the middle of its work do not count as wakings', async () => {
    const { agent, world } = await jobWorld();
    const session = agent.engine.host.api.sessions.loaded.get(agent.id);
    const endings = session.parts.find((part) => part.news?.attend).news;
    await agent.use('job_start', { command: 'true' });
    const working = agent.use('bash', { command: UNTIL_GO });
    await expect.poll(() => agent.requests).toHaveLength(3);
    session.handle.setState('jobs.awaited', [{ id: 1, command: 'true' }]);
    for (let round = 0; round <= MOST_WAKINGS; round++) {
      endings.attend(1, Promise.resolve(), true);
      await expect.poll(() => endings.isWaiting).toBe(false);
    }
    world.write('go', '');
    await working;
    expect(notesIn(world)).toHaveLength(1);
    expect(JSON.stringify(agent.rows)).not.toContain('times in a row');
  });

  test('a headless run stays for the end', async () => {
    const start = calls('job_start', { command: ending(0), wake: true });
    const world = await createWorld({ script: [start, says('Waiting'), says('It passed')] });
    const run = world.start(['-p', 'Go', '--permission', 'auto']);
    run.child.stdin.end();
    await expect.poll(() => world.model.requests).toHaveLength(2);
    world.write('go', '');
    expect(await run.ended).toMatchObject({ status: 0, stdout: 'It passed\n' });
  });
});
