import { expect } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';

/** A project whose check is `check`, an engine on it, and ways to make worktrees and agents. */
export async function startProject({ check, settings, ...options } = {}) {
  const world = await createWorld({
    files: { 'a.txt': 'one\n' },
    settings: { worktree: { check }, ...settings },
    ...options,
  });
  return connect(world);
}

export async function connect(world) {
  const engine = await startEngine(world);
  const client = engine.connect();
  const call = (name, params) => client.call(name, { folder: world.project, ...params });
  return {
    world,
    engine,
    client,
    call,
    async worktree(name) {
      await call('worktree/create', { name });
      return call('worktree/ready', { name });
    },
    agentIn: (folder) => Agent.open(world, engine, { folder, choices: { mode: 'auto' } }),
    /** Returns a poll of the named worktree's check. */
    async watchChecks() {
      let latest = [];
      await client.subscribe(
        'checks',
        { folder: world.project },
        ({ checks }) => (latest = checks),
      );
      return (name) => expect.poll(() => latest.find((check) => check.name === name));
    },
  };
}
