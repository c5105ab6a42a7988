// Puts a checkpoint around each call that can change files.
import { areAlike } from '../../../core/json';
import type { Confirm } from '../../../core/pipeline';
import { wordsOf, type Words } from '../../../core/text/phrase';
import { untilAborted } from '../../../core/timing';
import { resolvePath } from '../../../platform/files/real-path';
import type { OpenCheckpoint, Watched } from '../../checkpoints/checkpoints';
import { writesOf } from '../../checkpoints/command-writes';
import type { Entry } from '../../log/entries';
import { isConfined, type CallFacts } from '../../permissions/call-facts';
import { undoerFor } from '../profile';
import type { Session } from '../session';
import { riskOf, shortfallsOf } from './shortfalls';
import { catchUp, finishCheckpoints, followJobs, whileOpen } from './unfinished';

const STOP_GRACE_MS = 1500;

interface Consent {
  /** Is asked first if undo could not bring back what the call may destroy. */
  confirm: Confirm;
  /** The risk that the call's own card has named. */
  accepted?: Words;
}

export async function withCheckpoint<Result>(
  session: Session,
  call: CallFacts,
  { signal, ...consent }: Consent & { signal: AbortSignal },
  run: () => Promise<Result>,
): Promise<Result> {
  // A subagent's changes are undone with its parent's turn.
  const host = undoerFor(session);
  const { workspace, journal } = host;
  const callId = call.id;
  const watched = watchedFor(host, call, signal);
  const open = await openOrAsk(host, call, watched, consent);
  const { snapshot } = open.start;
  // What cannot be finished now stays open, and leaves out what this call logs.
  await (snapshot ? finishCheckpoints(host, snapshot) : catchUp(host)).catch(() => undefined);

  return whileOpen(journal.append(open.start), async () => {
    let ran = false;
    try {
      // After a crash, the log must show every call that may have run.
      await journal.log.flush({ durable: true });
      signal.throwIfAborted();
      ran = true;
      return await run();
    } finally {
      const since = Date.now();
      const found = await finishSoonAfterStop(open, signal);
      const checkpoint =
        found &&
        (ran ? found : { type: found.type, callId, startedAt: found.startedAt, changes: [] });
      if (checkpoint) journal.append(checkpoint);
      for (const text of shortfallsOf(checkpoint ? [checkpoint] : [])) {
        if (!isRepeated(journal.log.branch, text)) session.handle.notify(text, 'warning');
      }
      await followJobs(host, { from: found?.endsAt, since });
      workspace.changes.poke();
    }
  });
}

/** For a call that asks anyway: what undo could not bring back, so that one question tells all. */
export async function foretellRisk(host: Session, call: CallFacts, signal: AbortSignal) {
  const watched = watchedFor(host, call, signal);
  const { workspace, checkpoints } = host;
  if (call.kind === 'read' || isConfined(call, workspace.sandbox)) return undefined;
  // Otherwise the question would wait for a snapshot that can tell nothing.
  if (!watched.paths && !(await writesOf(watched.command, workspace.cwd)).namesAny)
    return undefined;
  const open = await checkpoints.open(watched);
  return riskOf(open, watched, call, workspace).finally(() => open.abandon());
}

async function openOrAsk(host: Session, call: CallFacts, watched: Watched, consent: Consent) {
  const open = await host.checkpoints.open(watched);
  const risk = await riskOf(open, watched, call, host.workspace).catch(wordsOf);
  if (risk === undefined || areAlike(risk, consent.accepted)) return open;
  await open.abandon();
  watched.signal.throwIfAborted();
  await consent.confirm(risk);
  // The answer may have taken long, and what changed meanwhile is not the call's doing.
  return host.checkpoints.open(watched);
}

function watchedFor(host: Session, call: CallFacts, signal: AbortSignal): Watched {
  const { cwd, worktreeName } = host.workspace;
  const declared = call.kind === 'edit' ? call.paths : undefined;
  return {
    callId: call.id,
    sessionId: host.id,
    paths: declared?.length ? declared.map((path) => resolvePath(cwd, path)) : undefined,
    command: typeof call.args.command === 'string' ? call.args.command : '',
    reported: call.reported,
    signal,
    sharedPlaces: worktreeName === undefined ? undefined : () => host.otherWriters.sharedPlaces(),
  };
}

/** A stop does not wait for a large snapshot. That is then taken before the next run or undo. */
async function finishSoonAfterStop(open: OpenCheckpoint, stop: AbortSignal) {
  const giveUp = new AbortController();
  const finishing = open.finish(giveUp.signal);
  await untilAborted(finishing, stop, STOP_GRACE_MS).catch(() => giveUp.abort());
  return finishing;
}

/** Whether this turn has already had that notice. */
function isRepeated(branch: readonly Entry[], text: Words): boolean {
  const found = branch.findLast(
    (entry) =>
      entry.type === 'run_end' || (entry.type === 'notice' && String(entry.text) === String(text)),
  );
  return found?.type === 'notice';
}
