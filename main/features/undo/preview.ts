// What the user is told of a plan.
import type { Entry } from '../../engine/log/entries';
import { listed, shortfallsOf } from '../../engine/session/checkpointing/shortfalls';
import type { Intent } from './intent';

export function caveatsOf({ checkpoints }: Intent): string[] {
  const caveats = shortfallsOf(checkpoints);
  const uncovered = [...new Set(checkpoints.flatMap((checkpoint) => checkpoint.uncovered ?? []))];
  if (uncovered.length > 0)
    caveats.push(`Not brought back, since a tool rebuilds it: ${listed(uncovered)}.`);
  const made = [...new Set(checkpoints.flatMap(({ madeRepositories = [] }) => madeRepositories))];
  if (made.length > 0) caveats.push(`A repository that the agent made stays: ${listed(made)}.`);
  const commit = checkpoints.findLast(({ movedTo }) => movedTo)?.movedTo?.slice(0, 8);
  const stays = 'Only files go back: commits and branches stay.';
  if (commit)
    caveats.push(`The agent made commits or changed branch (HEAD went to ${commit}). ${stays}`);
  if (checkpoints.some(({ leftGitBusy }) => leftGitBusy))
    caveats.push(
      'The agent began a merge, rebase or the like, so look at "git status" before you commit.',
    );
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
