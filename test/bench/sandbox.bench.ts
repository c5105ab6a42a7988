// What the sandbox adds to a command. With COPPICE_TEST_BEFORE naming another checkout of Coppice,
// that one is measured by turns with this one.
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';

const ROUNDS = 41;
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** A function that runs `true` as a tool would, in a workspace of that checkout's engine. */
async function runnerIn(checkout, inWorktree) {
  const { createWorld, startEngine, Agent } = await import(join(checkout, 'test/support/agent'));
  const { calls, says } = await import(join(checkout, 'test/support/world'));
  const plugin = `export default (api) => api.registerTool({
    name: 'measure', description: 'Measures', parameters: { type: 'object' }, kind: 'read',
    async execute(_, { processes }) {
      await globalThis.withProcesses(processes);
      return { content: [] };
    },
  });`;
  const world = await createWorld({
    files: {
      'a.txt': 'a',
      '../.npmrc': '//registry.npmjs.org/:_authToken=DUMMY',
      '../.ssh/id': '',
    },
    settings: { sandbox: {} },
    script: (_, index) => (index === 0 ? calls('measure', {}) : says('Done')),
  });
  world.write('../.coppice/plugins/measure.js', plugin);
  if (inWorktree) await world.run(['worktree', 'create', 'w']);
  const listed = inWorktree && JSON.parse((await world.run(['worktree', 'list', '--json'])).stdout);
  const agent = await Agent.open(
    world,
    await startEngine(world),
    listed ? { folder: listed[0].path } : {},
  );
  const processes = await new Promise((given) => {
    globalThis.withProcesses = (each) => new Promise(() => given(each));
    void agent.send('Go');
  });
  return async (unsandboxed) => {
    const start = performance.now();
    const { exitCode } = await processes.shell('true', { unsandboxed, onOutput: () => undefined });
    expect(exitCode).toBe(0);
    return performance.now() - start;
  };
}

test.each([
  ['the main checkout', false],
  ['a worktree', true],
])('a sandboxed `true` in %s', { timeout: 300_000 }, async (place, inWorktree) => {
  const { COPPICE_TEST_BEFORE: other } = process.env;
  const now = await runnerIn(resolve('.'), inWorktree);
  const before = other && (await runnerIn(resolve(other), inWorktree));
  const runs = {
    unsandboxed: () => now(true),
    sandboxed: () => now(false),
    ...(before && { before: () => before(false) }),
  };
  const times = Object.fromEntries(Object.keys(runs).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, run] of Object.entries(runs)) times[name].push(await run());
  }
  const medians = Object.fromEntries(
    Object.entries(times).map(([name, each]) => [name, Number(median(each).toFixed(1))]),
  );
  console.log(
    `Milliseconds in ${place}:`,
    medians,
    'first:',
    Math.round(times.unsandboxed[0] + times.sandboxed[0]),
  );
  if (before) expect(medians.sandboxed).toBeLessThan(medians.before / 3);
});
