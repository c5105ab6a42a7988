import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { expect, vi } from 'vitest';
import { createWorld, startEngine } from '../../support/agent';

// A landing starts git about ninety times, which takes long on a machine that is busy.
const PATIENCE_MS = 240_000;
vi.setConfig({ testTimeout: PATIENCE_MS });

export const lines = (changes = {}) =>
  `${Array.from({ length: 30 }, (_, index) => changes[index] ?? `line ${index}`).join('\n')}\n`;

/** A project with a.txt, and the engine. Programs in `../bin` come first on its path. */
export async function openProject({ worktree, files, settings, prepare, ...options } = {}) {
  const world = await createWorld({
    files: { 'a.txt': lines(), ...files },
    settings: { worktree, ...settings },
    ...options,
  });
  world.environment.PATH = join(world.root, 'bin') + delimiter + world.environment.PATH;
  const program = (path, script) => {
    world.write(path, `#!/bin/sh\n${script}\n`);
    chmodSync(world.path(path), 0o755);
  };
  await prepare?.(world, program);
  const engine = await startEngine(world);
  const client = engine.connect();
  const call = (name, params) => client.call(name, { folder: world.project, ...params });
  const git = (...args) => world.git(...args).trim();
  return {
    world,
    engine,
    client,
    call,
    git,
    program,
    /** Waits for a script to make this file in the home folder. */
    reaches: (name) =>
      expect.poll(() => world.has(`../${name}`), { timeout: PATIENCE_MS }).toBe(true),
    tip: () => git('rev-parse', 'main'),
    checkouts: () => git('worktree', 'list').split('\n').length,
    land: async (name, more) => (await call('landing/land', { names: [name], ...more }))[0],
    latest: async (name) => (await call('landing/refresh')).find((each) => each.name === name),
    async worktree(name, files = {}, origin = {}) {
      await call('worktree/create', { name, ...origin });
      const { path } = await call('worktree/ready', { name });
      const write = (file, text) => world.write(relative(world.project, join(path, file)), text);
      for (const [file, text] of Object.entries(files)) write(file, text);
      const read = (file) => readFileSync(join(path, file), 'utf8');
      return { path, write, read, git: (...args) => git('-C', path, ...args) };
    },
  };
}
