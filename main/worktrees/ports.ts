import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '../config/home';
import { CoppiceError } from '../core/errors';
import { tryLock, type Unlock } from '../files/lock';
import { Records } from './records';

// Below the ports that systems hand out by themselves.
const FIRST_PORT = 20_000;
const BLOCKS = 1000;
const SCRATCH_BLOCKS = 100;
const BLOCK_SIZE = 10;

/** A block that no worktree of any project has. The caller holds the lock on ports. */
export async function freePortBlock(home: Home): Promise<number> {
  const projects = await readdir(home.projectsFolder);
  const records = await Promise.all(projects.map((id) => Records.of(home, id).list()));
  const taken = new Set(records.flat().map(({ port }) => port));
  for (let block = 0; block < BLOCKS; block++) {
    if (!taken.has(FIRST_PORT + block * BLOCK_SIZE)) return FIRST_PORT + block * BLOCK_SIZE;
  }
  throw new CoppiceError('failed', `There are ${BLOCKS} worktrees. Remove some first.`);
}

/** A block above those of the worktrees, which is the caller's until it lets go or dies. */
export async function borrowPortBlock(home: Home): Promise<{ port: number; release: Unlock }> {
  for (let block = BLOCKS; block < BLOCKS + SCRATCH_BLOCKS; block++) {
    const port = FIRST_PORT + block * BLOCK_SIZE;
    const release = await tryLock(join(home.root, 'worktrees', `.port-${port}`));
    if (release) return { port, release };
  }
  throw new CoppiceError('failed', `${SCRATCH_BLOCKS} projects are landing. Wait for one of them.`);
}
