import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createWorld, startEngine } from '../../support/agent';

export const lines = (changes = {}) =>
  `${Array.from({ length: 30 }, (_, index) => changes[index + 1] ?? `line ${index + 1}`).join('\n')}\n`;

/** `null` deletes a file. */
export function put(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    if (content === null) rmSync(path, { recursive: true });
    else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  }
}

/** A repository with these files on its base, and an engine. */
export async function startProject(files = { 'a.txt': lines() }, options = {}) {
  const world = await createWorld({ files, ...options });
  const engine = await startEngine(world);
  const client = engine.connect();
  const call = (name, params = {}) => client.call(name, { folder: world.project, ...params });
  return {
    world,
    engine,
    client,
    call,
    base: world.git('branch', '--show-current').trim(),
    async worktree(name, changes = {}, origin = {}) {
      await call('worktree/create', { name, ...origin });
      const { path } = await call('worktree/ready', { name });
      put(path, changes);
      return path;
    },
    advance(changes) {
      put(world.project, changes);
      world.git('add', '-A');
      world.git('commit', '-m', 'Go on');
    },
  };
}

/** Gives the way to read the latest event of a topic. */
export async function follow(agent, topic, params = {}) {
  let latest;
  await agent.client.subscribe(topic, { sessionId: agent.id, ...params }, (event) => {
    latest = event;
  });
  return () => latest;
}
