import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createWorld } from '../../support/agent';
import { calls, says } from '../../support/world';

const KILLS = Number(process.env.COPPICE_TEST_KILLS ?? 20);
const KILLS_PER_SESSION = 20;

/** Each turn appends its name to a file, and then says that it has. */
function play({ userTexts, body }) {
  const turn = userTexts.findLast((text) => text.startsWith('turn-'));
  const step =
    body.messages.at(-1).role === 'tool'
      ? says(`finished ${turn}.`)
      : calls('bash', { command: `echo ${turn} >> ran` });
  return { ...step, chunkChars: 4, chunkDelayMs: 2 };
}

test(
  `killed ${KILLS} times at random moments, a session keeps every finished turn`,
  { timeout: KILLS * 15_000 },
  async () => {
    // Counted in events rather than in time, so that the moments cover the turn on any machine.
    const moments = fc.sample(fc.tuple(fc.nat(9), fc.nat(30)), { numRuns: KILLS, unbiased: true });
    while (moments.length > 0) {
      const world = await createWorld({ script: play });
      const args = (turn) => ['-p', turn, '--permission', 'auto', '--output', 'jsonl'];
      const finished = ['turn-first'];
      await world.run(args('turn-first'));
      for (const [index, [events, delayMs]] of moments.splice(0, KILLS_PER_SESSION).entries()) {
        const victim = world.start([...args(`turn-killed-${index}`), '-c']);
        victim.child.stdin.end();
        for (let seen = 0; seen <= events; seen++) await victim.nextLine().catch(() => undefined);
        await sleep(delayMs);
        if ((await victim.stop('SIGKILL')).stdout.includes('"cause":"done"'))
          finished.push(`turn-killed-${index}`);

        expect((await world.run([...args(`turn-whole-${index}`), '-c'])).status).toBe(0);
        const sent = JSON.stringify(world.model.requests.at(-1).body);
        for (const turn of finished) expect(sent).toContain(`finished ${turn}.`);
        finished.push(`turn-whole-${index}`);
      }
      const ran = world.read('ran').trim().split('\n');
      expect(ran).toEqual([...new Set(ran)]);
      expect(world.model.requests.filter(({ rejected, body }) => rejected && body)).toEqual([]);
    }
  },
);
