import { expect, test } from 'vitest';
import { markOf, standingOf } from '../../../main/features/board/standing';

const [TURN_END, NOW, DAY] = [1000, 5000, 86_400_000];
const AGENT = { title: 'Task', status: 'done', updatedAt: TURN_END, approval: null, problem: null };
const lines = (files) => ({ files, added: files * 10, removed: 0 });
const changed = { progress: { commit: 'work', ...lines(1) } };
const unchanged = { progress: { commit: 'base', ...lines(0) } };
const checked = (passed, more) => ({
  check: { state: 'idle', latest: { passed, stale: false, ...more } },
});
const landing = (state, more) => ({
  landing: {
    state,
    action: 'land',
    base: 'main',
    work: 'work',
    at: 2000,
    lines: lines(1),
    ...more,
  },
});
const reached = (state, base = 'main') => ({ reached: { state, base } });
const onMain = { ...landing('landed'), ...reached('landed') };
const pullRequest = (state, ci) =>
  landing('pushed', { action: 'pull_request', pullRequest: { state, ci } });
const working = { status: 'working' };
const waiting = { status: 'interrupted', awaitsFirstRun: true };

function derive(agent, work, more) {
  const parts = Array.isArray(work) ? Object.assign({ setUp: 'ready' }, ...work) : work;
  return standingOf({ agent: { ...AGENT, ...agent }, work: parts, now: NOW, ...more });
}

// prettier-ignore
test.for([
  // The run
  [{ title: '', status: 'idle' }, undefined, 'null: Idle → review'],
  [working, undefined, 'working: Working → null'],
  [{ ...working, isDelegating: true }, undefined, 'working: Waiting for its subagents → null'],
  [{ ...working, problem: 'Refused' }, [], 'needs_you: Cannot reach its model → check_model'],
  [{ status: 'elsewhere' }, [changed], 'working: Running elsewhere → null'],
  [{ status: 'approval', approval: {} }, 'unread', 'needs_you: Waiting for approval → answer'],
  [{ status: 'approval' }, undefined, 'needs_you: Has a question → answer'],
  [{ hasPlan: true }, [unchanged], 'needs_you: Has a plan for you → read_plan'],
  [{ status: 'approval', question: {}, isDelegating: true }, [changed], 'needs_you: Has a question → answer'],
  [{ awaitsReply: true }, [unchanged], 'needs_you: Waits for your reply → answer'],
  [{ awaitsJob: true }, [changed, checked(true)], 'working: Waiting for its job → null'],
  [{ awaitsJob: true, status: 'failed' }, undefined, 'needs_you: Failed → continue'],
  [{ failedJob: { id: 2 } }, [changed, checked(true)], 'needs_you: Job 2 failed → continue'],
  [{ failedJob: { id: 2 }, awaitsJob: true }, undefined, 'needs_you: Job 2 failed → continue'],
  [{ ...working, failedJob: { id: 2 } }, undefined, 'working: Working → null'],
  [{ failedJob: { id: 2 } }, [unchanged, onMain], 'landed: Landed on main → null'],
  [{ status: 'limit' }, [changed, checked(true)], 'needs_you: Paused → continue'],
  [{ status: 'failed' }, [changed, checked(true)], 'needs_you: Failed → continue'],
  [{ status: 'interrupted' }, undefined, 'needs_you: Interrupted → continue'],
  [{ status: 'idle' }, [changed], 'ready: Stopped → land'],
  [{}, undefined, 'ready: Done → review'],
  [{}, [unchanged], 'ready: Done → null'],
  // The worktree
  [{}, 'unread', 'null: Loading → null'],
  [{}, 'unreadable', 'needs_you: Its repository cannot be read → null'],
  [{ status: 'failed' }, 'removed', 'null: Its worktree was removed → null'],
  [{}, [{ setUp: 'archived' }], 'null: Its worktree is archived → null'],
  [{}, [{ setUp: 'missing' }], 'needs_you: Its worktree has been deleted → restore'],
  [working, [{ setUp: 'running' }], 'working: Setting up its worktree → null'],
  [waiting, [{ setUp: 'running' }], 'working: Setting up its worktree → null'],
  [waiting, [{ setUp: 'failed' }], 'needs_you: Set-up failed → set_up'],
  [{ status: 'idle' }, [{ setUp: 'failed' }, unchanged], 'needs_you: Set-up failed → set_up'],
  [waiting, [{ setUp: 'cut_short' }], 'needs_you: Set-up was cut short → set_up'],
  [waiting, [unchanged], 'needs_you: Interrupted → continue'],
  [{}, [{ setUp: 'failed' }, changed], 'ready: Done → land'],
  [{}, [changed, checked(true), { hasConflicts: true }], 'needs_you: Has conflicts to resolve → review'],
  // The check
  [{}, [changed, { check: { state: 'running' } }], 'working: Checking → null'],
  [{}, [changed, checked(true)], 'ready: Checks pass → land'],
  [{}, [changed, checked(false)], 'needs_you: Checks fail → hand_back_check'],
  [{}, [unchanged, checked(false)], 'ready: Checks fail → null'],
  [{}, [changed, checked(false, { problem: 'No tsc' })], 'needs_you: Checks lack set-up → show_check'],
  [{}, [changed, checked(false, { stale: true })], 'ready: Changed since the checks → land'],
  // The landing
  [{}, [changed, landing('conflict'), { isQueued: true }], 'working: Landing → null'],
  [{}, [changed, landing('queued')], 'working: Waiting to land → null'],
  [{}, [unchanged, landing('running', { revertible: true })], 'working: Landing → null'],
  [{}, [changed, checked(true), landing('check_failed')], 'needs_you: Not landed: checks fail → hand_back'],
  [{ status: 'failed' }, [changed, landing('conflict')], 'needs_you: Conflicts with main → hand_back'],
  [{}, [changed, landing('blocked')], 'needs_you: Not landed: your checkout is in the way → land'],
  [{}, [changed, landing('check_failed', { lacksSetUp: true })], 'needs_you: Not landed, for lack of set-up → land'],
  [{ updatedAt: 3000 }, [changed, landing('conflict')], 'needs_you: Conflicts with main → hand_back'],
  [{ updatedAt: 3000 }, [changed, landing('conflict', { work: 'older' })], 'ready: Done → land'],
  [{}, [changed, landing('handed_back')], 'ready: Done → land'],
  [{}, [unchanged, checked(false), onMain], 'landed: Landed on main → null'],
  [{ status: 'failed' }, [unchanged, onMain], 'landed: Landed on main → null'],
  [{ status: 'failed', updatedAt: 3000 }, [unchanged, onMain], 'needs_you: Failed → continue'],
  [{}, [changed, landing('landed', { work: 'older' })], 'ready: Done → land'],
  [{}, [{ setUp: 'archived' }, onMain], 'landed: Landed on main → null'],
  [{}, [unchanged, landing('landed', { base: 'lead' }), reached('held')], 'ready: Waits to land with lead → null'],
  [{}, [unchanged, landing('landed', { base: 'lead' }), reached('landed')], 'landed: Landed on main → null'],
  [{}, [{ setUp: 'archived' }, landing('landed')], 'null: Its worktree is archived → null'],
  [{}, [changed, pullRequest('open', 'pending'), reached('pushed')], 'landed: Pull request open → null'],
  [{}, [changed, pullRequest('open', 'failing')], 'needs_you: CI fails → hand_back'],
  [{}, [changed, pullRequest('closed', 'none')], 'ready: Done → land'],
  [{}, [unchanged, landing('reverted', { action: 'revert' })], 'ready: Reverted → land'],
  [{}, [unchanged, landing('conflict', { action: 'revert' })], 'needs_you: Not reverted → review'],
])('standing %#: %j', ([agent, work, expected]) => {
  const { column, label, next } = derive(agent, work);
  expect(`${column}: ${label} → ${next}`).toBe(expected);
});

test('a turn that has just ended is not judged by the files from before it', () => {
  expect(derive({}, [unchanged, onMain], { isSettling: true }).column).toBe('working');
  const checking = [unchanged, { check: { state: 'running' } }];
  expect(derive({ hasPlan: true }, checking, { isSettling: true }).state).toBe('plan');
});

test.for([
  ['own', {}, [changed]],
  ['race', working, [{ isInRace: true }]],
  ['own', { status: 'approval', approval: {} }, [{ isInRace: true }]],
  [null, working, 'unread'],
  [null, {}, [changed], { isSuperseded: true }],
  ['own', working, [changed], { isSuperseded: true }],
  [null, { archived: true }, undefined],
  [null, {}, undefined, { now: 8 * DAY }],
  [null, {}, [unchanged, onMain], { now: 8 * DAY }],
  ['own', {}, [changed], { now: 80 * DAY }],
  [null, { dismissed: markOf(AGENT, { state: 'done' }) }, undefined],
  ['own', { dismissed: markOf(AGENT, { state: 'done' }) }, [{ setUp: 'missing' }]],
])('card %#: %s', ([card, ...facts]) => {
  expect(derive(...facts).card).toBe(card);
});
