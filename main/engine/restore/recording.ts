// Puts a checkpoint around each call that can change files.
import type { OpenCheckpoint } from '../../checkpoints/checkpoints';
import type { Checkpoint } from '../../checkpoints/records';
import { LARGEST_KEPT_MB } from '../../checkpoints/store';
import type { CheckedCall } from '../../core/pipeline';
import { untilAborted } from '../../core/timing';
import type { ToolResult } from '../../core/tools';
import type { Entry } from '../../sessions/entries';
import type { ToolHost } from '../session/tool-host';

const MOST_NAMED = 10;
const STOP_GRACE_MS = 1500;

export async function withCheckpoint(
  { workspace, journal, checkpoints }: ToolHost,
  { tool, args, context }: CheckedCall,
  run: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const { callId, signal, files, session } = context;
  const declared = tool.kind === 'edit' ? tool.paths?.(args) : undefined;
  const paths = declared?.length ? declared.map((path) => files.resolve(path)) : undefined;
  const command = typeof args.command === 'string' ? args.command : '';
  const open = await checkpoints.open({ callId, paths, command, signal });
  journal.append(open.start);
  let ran = false;
  try {
    // After a crash, the log must show every call that may have run.
    await journal.log.flush({ durable: true });
    signal.throwIfAborted();
    ran = true;
    return await run();
  } finally {
    const found = await finishSoonAfterStop(open, signal);
    const checkpoint =
      found &&
      (ran ? found : { type: found.type, callId, startedAt: found.startedAt, changes: [] });
    if (checkpoint) journal.append(checkpoint);
    for (const text of shortfallsOf(checkpoint ? [checkpoint] : [])) {
      if (!isRepeated(journal.log.branch, text)) session.notify(text, 'warning');
    }
    workspace.changes.poke();
  }
}

/** A stop does not wait for a large snapshot. That is then taken before the next run or undo. */
async function finishSoonAfterStop(open: OpenCheckpoint, stop: AbortSignal) {
  const giveUp = new AbortController();
  const finishing = open.finish(giveUp.signal);
  await untilAborted(finishing, stop, STOP_GRACE_MS).catch(() => giveUp.abort());
  return finishing;
}

/** Completes the checkpoint of a call that a crash or a stop cut short. The log must be held. */
export async function recoverCheckpoint({ checkpoints, journal, tasks }: ToolHost): Promise<void> {
  // A subagent's is unfinished because its call still runs.
  for (const start of tasks.isAtWork ? [] : unfinishedCheckpoints({ journal })) {
    const checkpoint = await checkpoints.compare(start, start.at);
    // Anyone may have changed anything since.
    journal.append({
      ...checkpoint,
      changes: checkpoint.changes.map((change) => ({ ...change, doubtful: true })),
    });
  }
}

/** Subagents' calls run side by side, so there may be several, and not only at the end. */
export function unfinishedCheckpoints({ journal }: Pick<ToolHost, 'journal'>) {
  let open: (Entry & { type: 'checkpoint_start' })[] = [];
  for (const entry of journal.log.branch) {
    if (entry.type === 'checkpoint_start') open.push(entry);
    else if (entry.type === 'rewind') open = [];
    else if (entry.type === 'checkpoint') {
      const index = open.findLastIndex(({ callId }) => callId === entry.callId);
      if (index >= 0) open.splice(index, 1);
    }
  }
  return open;
}

/** What these checkpoints could not keep, for the user. */
export function shortfallsOf(checkpoints: Checkpoint[]): string[] {
  const problems = new Set(checkpoints.flatMap(({ problem }) => problem ?? []));
  const texts = [...problems].map(
    (problem) => `A checkpoint failed, so what that call changed cannot be undone: ${problem}`,
  );
  const skipped = [...new Set(checkpoints.flatMap((checkpoint) => checkpoint.skipped ?? []))];
  if (skipped.length === 0) return texts;
  return [
    ...texts,
    `Cannot be undone, being over ${LARGEST_KEPT_MB} MB or unreadable: ${listed(skipped)}.`,
  ];
}

export function listed(paths: string[]): string {
  const more = paths.length - MOST_NAMED;
  return paths.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Whether this turn has already had that notice. */
function isRepeated(branch: ToolHost['journal']['log']['branch'], text: string): boolean {
  const found = branch.findLast(
    (entry) => entry.type === 'run_end' || (entry.type === 'notice' && entry.text === text),
  );
  return found?.type === 'notice';
}
