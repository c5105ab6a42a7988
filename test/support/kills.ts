import fc from 'fast-check';
import { expect, test } from 'vitest';

const KILLS = Number(process.env.COPPICE_TEST_KILLS ?? 20);
const SEED = Number(process.env.COPPICE_TEST_SEED ?? 1);
const SWITCH = new URL('./kill-switch.mjs', import.meta.url);

/**
 * Kills a command at seeded moments, counted in its writes so that they cover it on any machine.
 * `prepare` makes a fresh `{world, args, cwd?, check}` for each kill, and `check` holds the
 * invariant. It also runs once after a whole run. `share` is this test's part of all kills.
 */
export function killTest(name, { share, prepare }) {
  const kills = Math.ceil(KILLS * share);
  const kill = fc.record({ place: fc.nat(999), delayMs: fc.nat(12), alone: fc.boolean() });
  test(`${name}, killed ${kills} times`, { timeout: (kills + 1) * 120_000 }, async () => {
    async function run(plan) {
      const { world, args, cwd, check } = await prepare();
      const environment = {
        NODE_OPTIONS: `--import ${SWITCH.href}`,
        COPPICE_TEST_KILL: JSON.stringify({ ...plan, countFile: world.path('../moments') }),
      };
      const { status, stderr } = await world.run(args, { cwd, environment });
      if (status !== null) expect(status, stderr).toBe(0);
      await check().catch((error) => {
        error.message = `Seed ${SEED}, kill ${JSON.stringify(plan)}: ${error.message}`;
        throw error;
      });
      return status === null ? undefined : Number(world.read('../moments'));
    }

    const moments = await run({});
    const plans = fc.sample(kill, { numRuns: kills, seed: SEED, unbiased: true });
    let deaths = 0;
    // One from each equal stretch of the run, so that a few kills cover all of it too.
    for (const [index, { place, ...plan }] of plans.entries()) {
      const moment = Math.floor((moments * (index + place / 1000)) / kills);
      if ((await run({ ...plan, moment })) === undefined) deaths++;
    }
    expect(deaths).toBeGreaterThanOrEqual(kills / 2);
  });
}
