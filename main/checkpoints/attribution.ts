// No system tells who wrote a file, so what changed during a command is judged by where it ran,
// by what it names, and by who else is known to have been there.
import { lstat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { inBatches } from '../files/batches';
import { isInside } from '../files/real-path';
import type { CommandWrites } from './command-writes';
import { fileAt } from './names';
import type { FileChange } from './records';

export interface Circumstances {
  cwd: string;
  command: CommandWrites;
  /** It ran in the agent's own worktree. */
  isOwnFolder: boolean;
  /** The files that others wrote meanwhile, and the folders that they were at work in. Absolute. */
  others: string[];
  startedAt: number;
}

// File times come from a coarser clock than ours.
export const CLOCK_SLACK_MS = 20;

/**
 * A file that the command names is its doing, unless someone else is known to have written that
 * very file. In the agent's own worktree so is any other, unless someone else was at work there.
 */
export async function markDoubtful(
  changes: FileChange[],
  { cwd, command, isOwnFolder, others, startedAt }: Circumstances,
): Promise<FileChange[]> {
  const describe = (path: string) => lstat(fileAt(cwd, path)).catch(() => undefined);
  const changed = new Set(changes.map(({ path }) => path));
  const comingBack = new Set(changes.map(({ before }) => before?.blob));
  const goes = changes.some(({ before, after }) => before?.large && !after);
  const theirs = new Set(others);

  const isNamed = async ({ path, after, staging }: FileChange) => {
    if (staging) return command.runsGit;
    if (command.writes(path) || command.removes(path) || command.namesRef(path)) return true;
    if (!after) return false;
    for (const source of command.sourcesOf(path))
      if (changed.has(source) || (await describe(source))) return true;
    return false;
  };
  // It came from where snapshots do not look, so undo would delete what was there before the turn.
  const wasMovedIn = async ({ path, before, after }: FileChange) => {
    if (before || (after?.large ? goes : comingBack.has(after?.blob))) return false;
    const born = (await describe(path))?.birthtimeMs ?? 0;
    return born > 0 && born < startedAt - CLOCK_SLACK_MS;
  };
  const isCertain = async (change: FileChange) => {
    const path = resolve(cwd, change.path);
    if (theirs.has(path) || (await wasMovedIn(change))) return false;
    const isAlone =
      isOwnFolder &&
      (change.staging ?? isInside(cwd, path)) &&
      !others.some((folder) => isInside(folder, path));
    return (isAlone && command.couldWriteAny) || isNamed(change);
  };
  const verdicts = await inBatches(changes, isCertain);
  // Half a repository is of no use.
  const certain = new Set(changes.flatMap((each, at) => (verdicts[at] && each.repository) || []));
  return changes.map((change, index) =>
    verdicts[index] || certain.has(change.repository ?? '')
      ? change
      : { ...change, doubtful: true },
  );
}
