// No system tells who wrote a file, so what changed during a command is judged by where it ran,
// by what it names, and by who else is known to have been there.
import { relative, resolve } from 'node:path';
import { inBatches } from '../../platform/files/entries';
import { isInside, slashed } from '../../platform/files/real-path';
import { CLOCK_SLACK_MS } from '../../platform/steps/git-locks';
import type { Reported } from '../permissions/call-facts';
import { writesOf, writesOfTurn, type CommandWrites } from './command-writes';
import { holdersOf, isFolder, isFolderMadeOrRemoved } from './folders';
import { infoAt } from './names';
import { keepsContent, type Checkpoint, type FileChange } from './records';
import type { Writer } from './writers';

interface Call {
  cwd: string;
  top: string;
  sessionId: string;
  command: string;
  reported?: () => Reported;
  sharedPlaces?: () => Promise<string[]>;
  /** The folders that were left out before it. */
  rebuilt: string[];
  /** The writers who were at work meanwhile, if that is known. */
  met: Writer[] | undefined;
  startedAt: number;
}

export interface Circumstances {
  cwd: string;
  command: CommandWrites;
  /** The agent's own worktree, if it ran there. */
  ownFolder?: string;
  /** The files that others wrote meanwhile, and the folders that they were at work in. Absolute. */
  others: string[];
  startedAt: number;
}

/** Marks the changes that are in doubt, and adds the rebuilt folders that the command reached into. */
export async function attributed(found: Checkpoint, call: Call): Promise<Checkpoint> {
  const { cwd, top, sessionId, rebuilt, met, startedAt } = call;
  if (found.changes.length + rebuilt.length === 0) return found;
  const command = await (call.reported
    ? writesOfTurn(call.reported(), cwd)
    : writesOf(call.command, cwd));
  const named = rebuilt.filter((folder) => command.mayDestroy(folder));
  const uncovered = [...new Set([...(found.uncovered ?? []), ...named])];
  const checkpoint = uncovered.length > 0 ? { ...found, uncovered } : found;
  if (found.changes.length === 0) return checkpoint;
  const shared = await call.sharedPlaces?.().catch(() => undefined);
  const others = met?.filter((each) => each.sessionId !== sessionId) ?? [{ paths: [top] }];
  const changes = await markDoubtful(found.changes, {
    cwd,
    command,
    ownFolder: shared && top,
    others: [...others.flatMap(({ paths }) => paths), ...(shared ?? [])],
    startedAt,
  });
  return { ...checkpoint, changes };
}

/**
 * A file that the command names is its doing, unless someone else is known to have written that
 * very file. In the agent's own worktree so is any other, unless someone else was at work there.
 */
export async function markDoubtful(
  changes: FileChange[],
  { cwd, command, ownFolder, others, startedAt }: Circumstances,
): Promise<FileChange[]> {
  const nameOf = ({ path }: FileChange) => slashed(relative(cwd, resolve(cwd, path)));
  const changed = new Set(changes.map(nameOf));
  const comingBack = new Set(changes.map(({ before }) => before?.blob));
  const goes = changes.some(({ before, after }) => before?.large && !after);
  const theirs = new Set(others);

  const isNamed = async (change: FileChange) => {
    const [path, { after, staging }] = [nameOf(change), change];
    if (staging) return command.runsGit;
    if (keepsContent(change) && command.setsPermissions(path)) return true;
    if (command.writes(path) || command.removes(path) || command.namesRef(path)) return true;
    if (!after) return false;
    for (const source of command.sourcesOf(path))
      if (changed.has(source) || (await infoAt(cwd, source))) return true;
    return false;
  };
  // It came from where snapshots do not look, so undo would delete what was there before the turn.
  const wasMovedIn = async ({ path, before, after }: FileChange) => {
    if (before || isFolder({ path })) return false;
    if (after?.large ? goes : comingBack.has(after?.blob)) return false;
    const born = (await infoAt(cwd, path))?.birthtimeMs ?? 0;
    return born > 0 && born < startedAt - CLOCK_SLACK_MS;
  };
  const isCertain = async (change: FileChange) => {
    const path = resolve(cwd, change.path);
    if (theirs.has(path) || (await wasMovedIn(change))) return false;
    const isAlone =
      ownFolder !== undefined &&
      (change.staging ?? isInside(ownFolder, path)) &&
      !others.some((folder) => isInside(folder, path));
    return (isAlone && command.couldWriteAny) || isNamed(change);
  };
  const verdicts = await inBatches(changes, isCertain);
  // Half a repository is of no use.
  const certain = new Set(changes.flatMap((each, at) => (verdicts[at] && each.repository) || []));
  const holders = holdersOf(changes.filter((_, at) => verdicts[at]));
  const follows = (change: FileChange) =>
    certain.has(change.repository ?? '') ||
    (isFolderMadeOrRemoved(change) && holders.has(change.path));
  return changes.map((change, at) =>
    verdicts[at] || follows(change) ? change : { ...change, doubtful: true },
  );
}
