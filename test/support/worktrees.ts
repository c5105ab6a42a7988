import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Agent, createWorld, startEngine } from './agent';

/** A project, an engine, and short ways to make and use its worktrees. */
export async function startProject({
  files = { 'a.txt': 'a\n' },
  worktree = {},
  settings = {},
  ...options
} = {}) {
  const world = await createWorld({ files, settings: { worktree, ...settings }, ...options });
  const engine = await startEngine(world);
  const client = engine.connect();
  const call = (name, params = {}) => client.call(name, { folder: world.project, ...params });
  async function make(name, params = {}) {
    await call('worktree/create', { name, ...params });
    const made = await call('worktree/ready', { name });
    return {
      ...made,
      at: (path) => join(made.path, path),
      git: (...args) => world.git('-C', made.path, ...args).trim(),
      agent: () => Agent.open(world, engine, { folder: made.folder, choices: { mode: 'auto' } }),
      write(path, content) {
        mkdirSync(dirname(join(made.path, path)), { recursive: true });
        writeFileSync(join(made.path, path), content);
      },
    };
  }
  return { world, engine, client, call, make };
}
