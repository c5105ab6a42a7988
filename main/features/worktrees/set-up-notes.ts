import { join } from 'node:path';
import type { Session } from '../../engine/session/session';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { stillLacking } from './installer';

const TOLD_KEY = 'coppice.toldSetUp';
const TOLD_CHARACTERS = 600;

/** Tells an agent, once, what it cannot see of its worktree's set-up. */
export async function tellOfSetUp({ handle }: Session, worktree: Worktree): Promise<void> {
  const environments = (worktree.installs ?? []).flatMap(({ into, lack }) => {
    if (lack || !into?.endsWith('.venv')) return [];
    const folder = join(worktree.path, into);
    return `Python's packages are installed in ${folder}. Use that environment's programs.`;
  });
  const lacks = (await stillLacking(worktree)).map(({ source, command, lack }) => {
    const output = lack?.output?.slice(-TOLD_CHARACTERS).toWellFormed();
    const outcome = output ? `failed.\n${output}` : 'was not run.';
    return `The packages of ${source} are not installed here: \`${command}\` ${outcome}`.trim();
  });
  const text = [...environments, ...lacks].join('\n');
  if (!text || handle.getState(TOLD_KEY) === text) return;
  handle.setState(TOLD_KEY, text);
  handle.inject(text);
}
