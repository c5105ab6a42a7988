// Derives how an agent stands from its run, its subagents, its set-up, its check and its landing.
import { msg, type Words } from '../../core/text/phrase';
import type { SessionSummary } from '../../engine/workspace/contract';
import type { CheckView } from '../checks/contract';
import { canHandBack, isLanded, isUnderWay } from '../landing';
import type { LandedWork, LandingView } from '../landing/contract';
import type { Progress } from '../worktrees/contract';
import type { Column, Lines, NextAction, Standing, StandingState } from './contract';

/** What is known of an agent's worktree. */
export interface Work {
  setUp: 'ready' | 'running' | 'cut_short' | 'failed' | 'archived' | 'missing';
  progress?: Progress;
  check?: CheckView;
  landing?: LandingView;
  /** A merge has left conflicts in its files. */
  hasConflicts?: boolean;
  /** How far its work has got, if none is newer than its latest landing. */
  reached?: Pick<LandedWork, 'state' | 'base'>;
  isInRace?: boolean;
  /** The queue has it in hand, also between the rounds in which a failure is handed back. */
  isQueued?: boolean;
}

export interface Facts {
  agent: SessionSummary;
  /** Absent for an agent in the project's own folder. */
  work?: Work | 'unread' | 'unreadable' | 'removed';
  /** Its turn has just ended, and `work` is from before that. */
  isSettling?: boolean;
  /** A later agent works in its worktree. */
  isSuperseded?: boolean;
  now: number;
}

type Place = Pick<Standing, 'state' | 'label' | 'column' | 'next'>;

/** Time alone takes off the board what has landed, or has no worktree to land from. */
const KEPT_MS = 7 * 24 * 3_600_000;

const place =
  (column: Column | null) =>
  (state: StandingState, label: Words, next: NextAction | null = null): Place => ({
    state,
    label,
    column,
    next,
  });
const [needsYou, working, ready, landed, nowhere] = [
  place('needs_you'),
  place('working'),
  place('ready'),
  place('landed'),
  place(null),
];

export function standingOf(facts: Facts): Standing {
  const { agent } = facts;
  const work = typeof facts.work === 'object' ? facts.work : undefined;
  const found = whileAtWork(agent, facts.work) ?? atRest(facts);
  const placed = agent.title ? found : { ...found, column: null };
  return { ...placed, card: cardOf(placed, facts, work), lines: work ? linesOf(work) : null };
}

/** A card that was taken off comes back once this differs. */
export function markOf(
  { updatedAt }: Pick<SessionSummary, 'updatedAt'>,
  { state }: Pick<Standing, 'state'>,
): string {
  return `${updatedAt} ${state}`;
}

function whileAtWork(agent: SessionSummary, work: Facts['work']): Place | undefined {
  const { status, approval, problem, isDelegating } = agent;
  if (approval) return needsYou('approval', msg`Waiting for approval`, 'answer');
  if (status === 'approval') return needsYou('question', msg`Has a question`, 'answer');
  if (status === 'elsewhere') return working('elsewhere', msg`Running elsewhere`);
  if (status !== 'working') return undefined;
  if (problem) return needsYou('unreachable', msg`Cannot reach its model`, 'check_model');
  if (isDelegating) return working('delegating', msg`Waiting for its subagents`);
  const isSettingUp = typeof work === 'object' && work.setUp === 'running';
  return isSettingUp ? settingUp() : working('working', msg`Working`);
}

function atRest({ agent, work, isSettling }: Facts): Place {
  if (work === undefined) return unfinishedRun(agent) ?? finishedRun(agent, 'review');
  if (work === 'unread') return nowhere('loading', msg`Loading`);
  if (work === 'unreadable') return needsYou('missing', msg`Its repository cannot be read`);
  if (work === 'removed') return nowhere('put_away', msg`Its worktree was removed`);
  const { setUp, landing, check } = work;
  if (landing && isUnderWay(landing)) return working('landing', stepOf(landing));
  if (work.isQueued && landing && (failureOf(landing) ?? landing.state === 'handed_back'))
    return working('landing', msg`Landing`);
  // Planning changes no files, so it does not wait for their check.
  if (isSettling && !agent.hasPlan && !agent.awaitsReply)
    return checking(check) ?? working('working', msg`Working`);
  if (setUp === 'archived')
    return onBase(work) ?? nowhere('put_away', msg`Its worktree is archived`);

  // Whoever has landed the work of an agent that failed has dealt with that failure.
  const isDealtWith = (landing?.at ?? 0) >= agent.updatedAt;
  return (
    (isDealtWith ? onBase(work) : undefined) ??
    unfitWorktree(agent, work) ??
    (isDealtWith ? failedLanding(agent, work) : undefined) ??
    unfinishedRun(agent) ??
    (work.hasConflicts
      ? needsYou('unresolved', msg`Has conflicts to resolve`, 'review')
      : undefined) ??
    failedLanding(agent, work) ??
    onBase(work) ??
    checking(check) ??
    toReview(agent, work)
  );
}

function unfitWorktree(
  { awaitsFirstRun, status }: SessionSummary,
  { setUp, progress }: Work,
): Place | undefined {
  if (setUp === 'missing')
    return needsYou('missing', msg`Its worktree has been deleted`, 'restore');
  if (setUp === 'running') return settingUp();
  if (setUp === 'cut_short') return needsYou('set_up_failed', msg`Set-up was cut short`, 'set_up');
  // An agent that was sent in after that has its own result to show.
  const isHeldUp =
    setUp === 'failed' && (awaitsFirstRun || (status === 'idle' && !progress?.files));
  return isHeldUp ? needsYou('set_up_failed', msg`Set-up failed`, 'set_up') : undefined;
}

function unfinishedRun(agent: SessionSummary): Place | undefined {
  const { status, hasPlan, awaitsReply, awaitsJob, failedJob } = agent;
  if (hasPlan) return needsYou('plan', msg`Has a plan for you`, 'read_plan');
  if (status === 'limit') return needsYou(status, msg`Paused`, 'continue');
  if (status === 'failed') return needsYou(status, msg`Failed`, 'continue');
  if (status === 'interrupted') return needsYou(status, msg`Interrupted`, 'continue');
  if (failedJob) return needsYou('job_failed', msg`Job ${failedJob.id} failed`, 'continue');
  if (awaitsJob && status === 'done') return working('awaiting_job', msg`Waiting for its job`);
  return awaitsReply ? needsYou('question', msg`Waits for your reply`, 'answer') : undefined;
}

function finishedRun({ status, title }: SessionSummary, next: NextAction | null): Place {
  if (status === 'done') return ready(status, msg`Done`, next);
  return title ? ready('stopped', msg`Stopped`, next) : ready('idle', msg`Idle`, next);
}

function failedLanding(
  { updatedAt }: SessionSummary,
  { landing, progress }: Work,
): Place | undefined {
  const label = landing && failureOf(landing);
  if (!landing || !label) return undefined;
  // The agent has changed its work since, so the failure is of something else.
  if (updatedAt > landing.at && progress?.commit !== landing.work) return undefined;
  const isForAgent = canHandBack(landing) || landing.state === 'pushed';
  const again = landing.action === 'revert' ? 'review' : 'land';
  return needsYou('not_landed', label, isForAgent ? 'hand_back' : again);
}

function failureOf({
  state,
  action,
  base,
  lacksSetUp,
  pullRequest,
}: LandingView): Words | undefined {
  if (state === 'pushed')
    return pullRequest?.state === 'open' && pullRequest.ci === 'failing'
      ? msg`CI fails`
      : undefined;
  const reasons: Partial<Record<LandingView['state'], Words>> = {
    conflict: msg`Conflicts with ${base}`,
    check_failed: msg`Not landed: checks fail`,
    hook_failed: msg`Not landed: a hook refused`,
    blocked: msg`Not landed: your checkout is in the way`,
    interrupted: msg`Not landed: interrupted`,
    failed: msg`Not landed`,
  };
  if (!reasons[state]) return undefined;
  if (action === 'revert') return msg`Not reverted`;
  return lacksSetUp ? msg`Not landed, for lack of set-up` : reasons[state];
}

function onBase({ landing, reached }: Work): Place | undefined {
  if (!landing || !reached) return undefined;
  if (reached.state === 'held') return ready('handed_on', msg`Waits to land with ${landing.base}`);
  if (reached.state !== 'pushed') return landed('landed', msg`Landed on ${reached.base}`);
  return landed('landed', landing.pullRequest ? msg`Pull request open` : msg`Pushed`);
}

function toReview(agent: SessionSummary, { landing, progress, check }: Work): Place {
  if (landing?.state === 'reverted' && !progress?.files)
    return ready('reverted', msg`Reverted`, 'land');
  const result = check?.latest?.stale === false ? check.latest : undefined;
  const next = progress?.files ? 'land' : null;
  if (check?.latest?.stale && next) return ready('done', msg`Changed since the checks`, next);
  if (!result) return finishedRun(agent, next);
  if (result.passed) return ready('passed', msg`Checks pass`, next);
  if (result.problem) return needsYou('check_failed', msg`Checks lack set-up`, 'show_check');
  // With nothing changed, it is the base that fails.
  return next
    ? needsYou('check_failed', msg`Checks fail`, 'hand_back_check')
    : ready('check_failed', msg`Checks fail`);
}

function settingUp(): Place {
  return working('setting_up', msg`Setting up its worktree`);
}

function checking(check: CheckView | undefined): Place | undefined {
  if (!check || check.state === 'idle') return undefined;
  return working('checking', check.state === 'running' ? msg`Checking` : msg`Checks queued`);
}

function stepOf({ state, action }: LandingView): Words {
  if (state === 'queued') return msg`Waiting to land`;
  return action === 'revert' ? msg`Reverting` : msg`Landing`;
}

function cardOf(found: Place, facts: Facts, work: Work | undefined): Standing['card'] {
  const { agent, isSuperseded, now } = facts;
  const { state, column } = found;
  // Until its worktree has been read, it may turn out to be an attempt in a race.
  if (column === null || (facts.work === 'unread' && column !== 'needs_you')) return null;
  // The race's card speaks for an attempt, unless that has a question which only it can put.
  const asks =
    agent.canContinue || /^(approval|question|limit|unreachable|set_up_failed)$/.test(state);
  if (work?.isInRace && !asks) return 'race';
  if (/^(working|approval|elsewhere)$/.test(agent.status)) return 'own';
  const isOld =
    (!work || column === 'landed') &&
    now - Math.max(agent.updatedAt, work?.landing?.at ?? 0) > KEPT_MS;
  const isDismissed = agent.dismissed === markOf(agent, found);
  return isSuperseded || agent.archived || isOld || isDismissed ? null : 'own';
}

/** Work that is on the base, or was, no longer differs from it. */
function linesOf({ progress, landing }: Work): Lines | null {
  const isAsLanded =
    isLanded(landing, progress) || (landing?.state === 'reverted' && !progress?.files);
  const lines = (isAsLanded ? landing?.lines : undefined) ?? progress;
  return lines ? { files: lines.files, added: lines.added, removed: lines.removed } : null;
}
