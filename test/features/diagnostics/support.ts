import { expect } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';

import { calls, says } from '../../support/world';

export const edit = (path, old_string, new_string) =>
  calls('edit', { path, old_string, new_string });
export const code = (action, args = {}) => calls('code', { action, ...args });

/** An agent whose model makes the calls that `turn` is given. That returns the last one's result. */
export async function startCoder({ prepare, worktree, ...options }) {
  const steps = [];
  const world = await createWorld({ script: () => steps.shift() ?? says('Done'), ...options });
  await prepare?.(world);
  const engine = await startEngine(world);
  const params = { folder: world.project, name: worktree };
  if (worktree) await engine.connect().call('worktree/create', params);
  const { folder } = worktree ? await engine.connect().call('worktree/ready', params) : params;
  const agent = await Agent.open(world, engine, { folder });
  return {
    world,
    engine,
    agent,
    folder,
    async turn(...given) {
      steps.push(...given);
      const ends = () => agent.events.filter(({ type }) => type === 'run_end');
      const before = ends().length;
      await agent.send('Go');
      await expect.poll(() => ends().length, { interval: 5, timeout: 300_000 }).toBe(before + 1);
      const { cause, error } = ends().at(-1).end;
      if (cause !== 'done') throw new Error(`The turn ended with ${cause}: ${error}`);
      return world.results.at(-1);
    },
    notices: () => agent.rows.filter(({ kind }) => kind === 'notice').map(({ text }) => text),
    async watch(path) {
      const seen = { state: undefined, lines: undefined };
      await agent.client.subscribe('problems', { sessionId: agent.id, path }, ({ state }) => {
        seen.state = state;
        seen.lines = state.problems.map(({ path, line, message }) => `${path}:${line} ${message}`);
      });
      return seen;
    },
  };
}
