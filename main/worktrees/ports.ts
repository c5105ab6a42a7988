import { readdir } from 'node:fs/promises';
import type { Home } from '../config/home';
import { CoppiceError } from '../core/errors';
import { Records } from './records';

// Below the ports that systems hand out by themselves.
const FIRST_PORT = 20_000;
const BLOCKS = 1000;
const BLOCK_SIZE = 10;

/** A block that no worktree of any project has. The caller holds the lock on ports. */
export async function freePortBlock(home: Home): Promise<number> {
  const projects = await readdir(home.projectsFolder);
  const records = await Promise.all(projects.map((id) => Records.of(home, id).list()));
  const taken = new Set(records.flat().map(({ port }) => port));
  // The first block is for the scratch worktrees of landings.
  for (let block = 1; block < BLOCKS; block++) {
    if (!taken.has(FIRST_PORT + block * BLOCK_SIZE)) return FIRST_PORT + block * BLOCK_SIZE;
  }
  throw new CoppiceError('failed', `There are ${BLOCKS - 1} worktrees. Remove some first.`);
}

export const SCRATCH_PORT = FIRST_PORT;
