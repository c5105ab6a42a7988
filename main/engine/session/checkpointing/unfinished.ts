// Checkpoints that have begun and have no end: those of calls that a crash, a stop or a full disk cut
// short, and the one that covers what background jobs do between calls.
import { CoppiceError, msg, wordsOf } from '../../../core/text/phrase';
import { isSame, type FileChange } from '../../checkpoints/records';
import type { Entry } from '../../log/entries';
import type { Session } from '../session';

type Start = Entry & { type: 'checkpoint_start' };

/** In the place of a call's id. */
export const JOBS = 'coppice.jobs';

/** The starts that someone in this process is about to finish. */
const inHand = new WeakSet<Entry>();

export async function whileOpen<Result>(start: Entry, work: () => Promise<Result>) {
  inHand.add(start);
  return work().finally(() => inHand.delete(start));
}

/** Subagents' calls run side by side, so there may be several, and not only at the end. */
export function unfinishedCheckpoints({ journal }: Pick<Session, 'journal'>) {
  let open: Start[] = [];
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

/**
 * Finishes them with the snapshot `upTo`, or with a new one, which it returns. The log must be held.
 * One that cannot be finished now stays for the next try.
 */
export async function finishCheckpoints(host: Session, upTo?: string) {
  let end: string | undefined;
  const finish = async (start: Start) => {
    const found = await host.checkpoints.since(start, start.at, upTo).catch((error: unknown) => {
      const problem = msg`What the last call changed cannot be found out: ${wordsOf(error)}`;
      throw new CoppiceError('storage', problem, { cause: error });
    });
    const { branch } = host.journal.log;
    const changes = notYetLogged(found.changes, branch.slice(branch.lastIndexOf(start)));
    // Between calls, a commit is the user's.
    if (start.callId === JOBS) delete found.movedTo;
    // Anyone may have changed anything since.
    host.journal.append({
      ...found,
      changes: changes.map((each) => ({ ...each, doubtful: true })),
    });
    end = found.endsAt ?? end;
  };
  const left = () => unfinishedCheckpoints(host).find((start) => !inHand.has(start));
  for (let start = left(); start; start = left()) await whileOpen(start, () => finish(start));
  return end;
}

/** Records what has happened so far, and goes on covering jobs. The log must be held. */
export async function catchUp(host: Session, { isClosing = false } = {}): Promise<void> {
  const since = Date.now();
  await followJobs(host, { from: await finishCheckpoints(host), since, isClosing });
}

/**
 * While a job of the session runs and no command does, a checkpoint stays open. It starts `from`
 * the snapshot that ended the last, which was taken `since` that time. Never fails.
 */
export async function followJobs(
  host: Session,
  { from, since, isClosing = false }: { from?: string; since: number; isClosing?: boolean },
): Promise<void> {
  const isCovered = () => unfinishedCheckpoints(host).some(({ snapshot }) => snapshot);
  try {
    if (!(await host.otherWriters.hasBackgroundWork(since, isClosing)) || isCovered()) return;
    const start = await host.checkpoints.begin(JOBS, from);
    if (host.journal.isWritable && !isCovered()) host.journal.append(start);
  } catch {
    // The next call's own checkpoint fails too, and asks.
  }
}

/**
 * Records what jobs have done so far, so that what the user does after their end is no part of it.
 * Never fails: what stays open is finished before the next call or undo.
 */
export async function catchUpWithJobs(host: Session, options: { isClosing?: boolean } = {}) {
  if (!unfinishedCheckpoints(host).some(({ callId }) => callId === JOBS)) return;
  const { journal, workspace } = host;
  const work = async () => {
    await journal.hold();
    await catchUp(host, options).finally(() => journal.letGo());
    workspace.changes.poke();
  };
  await work().catch(() => undefined);
}

/** A file that a call or an undo has changed meanwhile counts only from where that left it. */
function notYetLogged(changes: FileChange[], meanwhile: readonly Entry[]): FileChange[] {
  const logged = meanwhile.flatMap((entry) =>
    entry.type === 'checkpoint' || entry.type === 'restore' ? entry.changes : [],
  );
  const latest = new Map(logged.map((change) => [change.path, change]));
  return changes
    .map((change) => {
      const last = latest.get(change.path);
      return last ? { ...change, before: last.after } : change;
    })
    .filter(({ before, after }) => !isSame(before, after));
}
