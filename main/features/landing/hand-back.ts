// Gives a landing that failed to the worktree's agent, and brings the base into a worktree.
import { CoppiceError, PhrasedError } from '../../core/text/phrase';
import { OWNER } from '../../engine/api/routes';
import type { Session } from '../../engine/session/session';
import { workingFolder, type Worktree } from '../../engine/workspace/worktree-records';
import { baseTip, updateFromBase, whileIdle } from './checkouts';
import { lastMove, newLanding, type LandingHistory } from './history';
import { isUnderWay, type Landing } from './journal';
import { handBackMessage, type Merge } from './messages';
import { Setback } from './setback';
import { takeAsHeard } from './telling';

/** A server never ends, and nobody would be there to stop it. */
const UNATTENDED_JOB_WAIT_MS = 10 * 60_000;

export function canHandBack({ action, state, lacksSetUp }: Landing): boolean {
  return action !== 'revert' && !lacksSetUp && /^(conflict|check_failed|hook_failed)$/.test(state);
}

/** A conflict that changed nothing is recorded, so that it can be handed back. */
export async function update(landings: LandingHistory, worktree: Worktree, withMarkers: boolean) {
  const latest = (await landings.historyOf(worktree)).at(-1);
  const { signal } = landings.repository.worktrees;
  const result = await mergeBase(landings, worktree, { withMarkers, isRecorded: true }, signal);
  if (result.conflicts.length > 0 && !result.changed) {
    const landing = newLanding({ ...worktree, action: 'update', method: 'merge' });
    await landings.save({ ...landing, state: 'conflict', files: result.conflicts });
  } else if (latest?.state === 'conflict') await landings.save({ ...latest, state: 'cancelled' });
  return result;
}

export async function handBack(landings: LandingHistory, worktree: Worktree, signal: AbortSignal) {
  const { worktrees, engine } = landings.repository;
  const landing = (await landings.historyOf(worktree)).at(-1);
  if (landing?.lacksSetUp && landing.state !== 'cancelled')
    throw CoppiceError.usage`${worktree.name} did not land for lack of set-up, which its agent cannot mend.`;
  if (!landing || !(canHandBack(landing) || landing.pullRequest?.ci === 'failing'))
    throw CoppiceError.usage`${worktree.name} has no failed landing to hand back.`;

  // In the sandbox the agent could not do this itself. Until its work is committed, nor can git.
  const isCommitted = landing.work !== undefined || landing.action === 'update';
  let merge: Merge = {
    changed: false,
    conflicts: landing.state === 'conflict' ? (landing.files ?? []) : [],
  };
  try {
    // The message tells of this merge.
    const how = { withMarkers: true, isRecorded: false };
    if (isCommitted) merge = await mergeBase(landings, worktree, how, signal);
  } catch (error) {
    if (!(error instanceof Setback)) throw error;
    const { state, files = [] } = error.outcome;
    merge =
      state === 'conflict'
        ? { changed: false, conflicts: files }
        : { changed: false, conflicts: [], obstacle: error.outcome };
  }
  const text = handBackMessage(landing, merge);
  const project = { id: worktrees.projectId, name: '', folder: workingFolder(worktree) };
  const agent = (await worktrees.agentOf(worktree)) ?? (await engine.sessions.create(project));
  if (landing.state !== 'pushed') takeAsHeard(agent, landing);
  await agent.send({ text, images: [] }, 'coppice');
  // What was pushed stays on record.
  const record = landing.state === 'pushed' ? newLanding(landing) : landing;
  await landings.save({ ...record, state: 'handed_back' });
  return agent;
}

/** Rejects unless the agent finishes its turn, and those that its jobs and subagents wake it for. */
export async function untilAtRest(agent: Session, unattended: boolean, signal: AbortSignal) {
  const stops: (() => void)[] = [];
  let patience: ReturnType<typeof setTimeout> | undefined;
  await new Promise<void>((resolve) => {
    const look = () => {
      const { awaitsJob } = agent.summary;
      const willWake = awaitsJob && agent.journal.projection.lastEnd?.cause === 'done';
      if (signal.aborted || !(agent.isAtWork || willWake)) return resolve();
      if (agent.isAtWork) patience = void clearTimeout(patience);
      else if (unattended) patience ??= setTimeout(resolve, UNATTENDED_JOB_WAIT_MS);
      for (const { id } of unattended ? agent.approvals.waiting : []) {
        const answer = { approvalId: id, decision: 'unattended' as const };
        // It may have been answered already.
        setImmediate(() => void agent.approvals.answer(answer, OWNER.name).catch(() => undefined));
      }
      if (unattended && agent.hosting?.state.program?.isAsking)
        setImmediate(() => void agent.stop());
      // Settling one calls this again, for the next.
      const [question] = unattended ? agent.agentQuestions.waiting : [];
      if (question) agent.agentQuestions.settle(question.id, 'unattended');
    };

    signal.addEventListener('abort', look);
    stops.push(agent.changed.on(look), () => signal.removeEventListener('abort', look));
    look();
  });
  clearTimeout(patience);
  for (const stop of stops) stop();
  const end = agent.journal.projection.lastEnd;
  if (signal.aborted || end?.cause !== 'done')
    throw new PhrasedError(end?.error ?? 'the agent stopped.');
}

async function mergeBase(
  landings: LandingHistory,
  worktree: Worktree,
  { withMarkers, isRecorded }: { withMarkers: boolean; isRecorded: boolean },
  signal: AbortSignal,
) {
  const { worktrees, progress } = landings.repository;
  const history = await landings.historyOf(worktree);
  const latest = history.at(-1);
  if (latest && isUnderWay(latest))
    throw CoppiceError.failed`${worktree.name} is landing. Wait for that, or cancel it.`;
  // A pull request is merged with the base as the remote has it.
  const remoteTip = withMarkers && latest?.action === 'pull_request' ? latest.before : undefined;
  const base = remoteTip ?? (await baseTip(worktrees.store.git, worktree.base));
  return whileIdle(worktrees, worktree, signal, (committer, now) => {
    const merge = () =>
      updateFromBase(worktrees, now, committer, { base, last: lastMove(history), withMarkers });
    return isRecorded ? landings.updates.recording(now, base, merge) : merge();
  }).finally(() => progress.refresh(worktree.name));
}
