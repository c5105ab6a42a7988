// What the user is told of things that undo cannot bring back: before a call, and after it.
import { distinct, joined, msg, sentences, type Words } from '../../../core/text/phrase';
import { isShellTool } from '../../../platform/permissions/decide';
import type { OpenCheckpoint, Watched } from '../../checkpoints/checkpoints';
import { writesOf } from '../../checkpoints/command-writes';
import type { Checkpoint } from '../../checkpoints/records';
import type { Unkept } from '../../checkpoints/snapshot-notes';
import { isConfined, type CallFacts } from '../../permissions/call-facts';
import type { Workspace } from '../../workspace/workspace';

const MOST_NAMED = 10;
const NO_COPY: Record<Unkept['reason'], (paths: Words) => Words> = {
  denied: (paths) =>
    msg`Undo could not bring back ${paths}: what a read rule denies is never copied.`,
  credential: (paths) => msg`Undo could not bring back ${paths}: a credential is never copied.`,
  size: (paths) => msg`Undo could not bring back ${paths}: there is no room for a copy.`,
  unreadable: (paths) => msg`Undo could not bring back ${paths}: it cannot be read.`,
};

/** Why the call must not run unasked. */
export async function riskOf(
  { problem, unkept }: OpenCheckpoint,
  { paths, command }: Watched,
  call: CallFacts,
  workspace: Workspace,
): Promise<Words | undefined> {
  const { cwd } = workspace;
  if (problem !== undefined) {
    if (isShellTool(call) && (await writesOf(command, cwd)).isHarmless) return undefined;
    return msg`The checkpoint failed, so this call could not be undone: ${problem}`;
  }
  if (unkept.length === 0 || isConfined(call, workspace.sandbox)) return undefined;

  const line = await writesOf(command, cwd);
  const reached = paths ? unkept : unkept.filter(({ path }) => line.mayDestroy(path));
  const reasons = [...new Set(reached.map(({ reason }) => reason))].map((reason) =>
    NO_COPY[reason](listed(reached.flatMap((each) => (each.reason === reason ? each.path : [])))),
  );
  return joined(reasons, ' ') || undefined;
}

/** What these checkpoints could not keep. */
export function shortfallsOf(checkpoints: Checkpoint[]): Words[] {
  const problems = distinct(checkpoints.flatMap(({ problem }) => problem ?? []));
  const texts = problems.map(
    (problem) => msg`A checkpoint failed, so not all that a call changed can be undone: ${problem}`,
  );
  const skipped = [...new Set(checkpoints.flatMap((checkpoint) => checkpoint.skipped ?? []))];
  if (skipped.length === 0) return texts;
  return [
    ...texts,
    msg`Undo leaves what is secret, unreadable or too large to copy: ${listed(skipped)}.`,
  ];
}

export function listed(paths: Words[]): Words {
  const more = paths.length - MOST_NAMED;
  return sentences(joined(paths.slice(0, MOST_NAMED), ', '), more > 0 && msg`and ${more} more`);
}
