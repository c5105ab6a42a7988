// Which changes an undo takes back, which it leaves, and what the user is told of that.
import {
  holdersOf,
  isFolder,
  isFolderMadeOrRemoved,
  withoutImplied,
} from '../../engine/checkpoints/folders';
import { permissionsBetween } from '../../engine/checkpoints/modes';
import { planReversal, type Reversal } from '../../engine/checkpoints/reversal';
import type { SingleFiles } from '../../engine/checkpoints/single-files';
import type { Step } from '../../engine/log/file-history';
import { byPath } from '../../platform/git/paths';
import type { RestoredFile } from './contract';

export interface Plan {
  /** The steps that are taken back, or that need not be. */
  steps: Step[];
  reversals: Reversal[];
  /** The steps that stay because they may be someone else's. */
  inDoubt: Step[];
  /** The steps that the user has named, to stay. */
  left: Step[];
  files: RestoredFile[];
}

export async function planFor(
  singleFiles: SingleFiles,
  all: Step[],
  { withDoubtful, leave }: { withDoubtful: boolean; leave: ReadonlySet<string> },
): Promise<Plan> {
  const rowOf = rowsOf(all);
  const holders = holdersOf([...leave].map((path) => ({ path })));
  const isLeft = (step: Step) =>
    leave.has(rowOf(step.path)) || (isFolderMadeOrRemoved(step) && holders.has(step.path));
  const offered = all.filter((step) => !isLeft(step));
  const whole = await planReversal(singleFiles, offered);
  // There is nothing to decide about a file that is already as it was.
  const open = new Set(
    whole.flatMap(({ path, change, obstacle }) => ((change ?? obstacle) ? path : [])),
  );
  const isDoubted = ({ path, doubtful }: Step) => doubtful === true && open.has(path);
  const doubted = new Set(offered.filter(isDoubted).map(({ path }) => path));

  let [steps, reversals] = [offered, whole];
  if (!withDoubtful && doubted.size > 0) {
    steps = offered.filter((step) => !isDoubted(step));
    reversals = await planReversal(singleFiles, steps);
    // Where the agent's part of a file cannot be told from the rest, the whole file is in doubt.
    const tangled = new Set(
      reversals.flatMap(({ path, obstacle }) => (obstacle && doubted.has(path) ? path : [])),
    );
    steps = steps.filter(({ path }) => !tangled.has(path));
    reversals = reversals.filter(({ path }) => !tangled.has(path));
  }

  const taken = new Set(steps);
  const inDoubt = offered.filter((step) => !taken.has(step));
  const doubtedRows = new Set([...doubted].map(rowOf));
  const leftRows = new Set([...leave, ...inDoubt.map(({ path }) => rowOf(path))]);
  const files = new Map<string, RestoredFile>();
  for (const path of leftRows)
    files.set(path, { path, outcome: 'left', doubtful: doubtedRows.has(path) });
  // An obstacle is never hidden by another file of the same row.
  for (const reversal of reversals.toSorted((a, b) => Number(!b.obstacle) - Number(!a.obstacle))) {
    const path = rowOf(reversal.path);
    const outcome = reversal.change && path !== reversal.path ? 'restored' : outcomeOf(reversal);
    const partly = leftRows.has(path) && { partly: true as const };
    const { before, after } = (path === reversal.path && reversal.change) || {};
    const permissions = permissionsBetween(before?.mode, after?.mode);
    const details = { ...partly, ...(permissions && { permissions }) };
    if (outcome) files.set(path, { path, outcome, doubtful: doubtedRows.has(path), ...details });
  }
  const comingOrGoing = new Set(all.filter(isFolderMadeOrRemoved).map(({ path }) => path));
  const shown = withoutImplied(
    [...files.values()].sort(byPath),
    ({ path, outcome }) => comingOrGoing.has(path) && /^(removed|recreated|left)$/.test(outcome),
  );
  return { steps, reversals, inDoubt, left: all.filter(isLeft), files: shown };
}

/** Gives the name under which a file is listed. A repository's many are one. */
export function rowsOf(steps: Step[]): (path: string) => string {
  const folderOf = (path: string) => /^(?:.*?\/)?\.git(?=\/)/.exec(path)?.[0];
  const isMoreThanRef = ({ path, staging }: Step) =>
    !staging && !isFolder({ path }) && /\.git\/(?!(?:logs\/)?refs\/)/.test(path);
  const whole = new Set(steps.filter(isMoreThanRef).flatMap(({ path }) => folderOf(path) ?? []));
  return (path) => (whole.has(folderOf(path) ?? '') ? (folderOf(path) ?? path) : path);
}

function outcomeOf({ change, merged, obstacle }: Reversal): RestoredFile['outcome'] | undefined {
  if (obstacle || !change) return obstacle;
  return !change.after ? 'removed' : !change.before ? 'recreated' : merged ? 'merged' : 'restored';
}
