// What the user is told of a plan.
import type { FileChange } from '../../checkpoints/records';
import type { Reversal } from '../../checkpoints/reversal';
import type { Entry } from '../../sessions/entries';
import type { RestoredFile } from '../contract/restore';
import type { Intent } from './intent';
import { listed, shortfallsOf } from './recording';

export function filesOf(reversals: Reversal[], offered: FileChange[]): RestoredFile[] {
  const doubtful = new Set(offered.filter((step) => step.doubtful).map(({ path }) => path));
  const outcomes = new Map<string, RestoredFile['outcome']>(
    [...doubtful].map((path) => [path, 'left']),
  );
  for (const { path, change, merged, obstacle } of reversals) {
    const written =
      change &&
      (!change.after ? 'removed' : !change.before ? 'recreated' : merged ? 'merged' : 'restored');
    const outcome = obstacle ?? written;
    if (outcome) outcomes.set(path, outcome);
  }
  const files = [...outcomes].map(([path, outcome]) => ({
    path,
    outcome,
    doubtful: doubtful.has(path),
  }));
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function caveatsOf({ checkpoints }: Intent): string[] {
  const caveats = shortfallsOf(checkpoints);
  const uncovered = [...new Set(checkpoints.flatMap((checkpoint) => checkpoint.uncovered ?? []))];
  if (uncovered.length > 0)
    caveats.push(`Changed by a command but not kept, so not undone: ${listed(uncovered)}.`);
  const commit = checkpoints.findLast(({ movedTo }) => movedTo)?.movedTo?.slice(0, 8);
  const stays = 'Only files go back: commits and branches stay.';
  if (commit)
    caveats.push(`The agent made commits or changed branch (HEAD went to ${commit}). ${stays}`);
  return caveats;
}

export function difference(from: readonly Entry[], to: readonly Entry[]) {
  const missing = (these: readonly Entry[], those: readonly Entry[]) => {
    const ids = new Set(those.map(({ id }) => id));
    const counts = (entry: Entry) =>
      entry.type === 'message' &&
      (entry.author !== undefined || entry.message.role === 'assistant');
    return these.filter((entry) => counts(entry) && !ids.has(entry.id)).length;
  };
  return { dropped: missing(from, to), regained: missing(to, from) };
}
