import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CoppiceError } from '../../core/text/phrase';
import { Records, type Worktree } from '../../engine/workspace/worktree-records';
import type { Home } from '../../platform/config/home';
import { tryLock, type Unlock } from '../../platform/files/lock';

// Below the ports that systems hand out by themselves.
const FIRST_PORT = 20_000;
const BLOCKS = 1000;
const SCRATCH_BLOCKS = 100;
const BLOCK_SIZE = 10;

/** A block that no other worktree of any project has: the one that it had, if that is free. */
export async function freePortBlock(home: Home, own: Pick<Worktree, 'path' | 'port'>) {
  const projects = await readdir(home.projectsFolder);
  const records = await Promise.all(projects.map((id) => Records.of(home, id).list()));
  const others = records.flat().filter(({ path }) => path !== own.path);
  const taken = new Set(others.map(({ port }) => port));
  if (own.port >= FIRST_PORT && !taken.has(own.port)) return own.port;
  for (let block = 0; block < BLOCKS; block++) {
    if (!taken.has(FIRST_PORT + block * BLOCK_SIZE)) return FIRST_PORT + block * BLOCK_SIZE;
  }
  throw CoppiceError.failed`There are ${BLOCKS} worktrees. Remove some first.`;
}

/** A block above those of the worktrees, which is the caller's until it lets go or dies. */
export async function borrowPortBlock(home: Home): Promise<{ port: number; release: Unlock }> {
  for (let block = BLOCKS; block < BLOCKS + SCRATCH_BLOCKS; block++) {
    const port = FIRST_PORT + block * BLOCK_SIZE;
    const release = await tryLock(join(home.root, 'worktrees', `.port-${port}`));
    if (release) return { port, release };
  }
  throw CoppiceError.failed`${SCRATCH_BLOCKS} projects are landing. Wait for one of them.`;
}
