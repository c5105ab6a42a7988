import type { Backend } from '../backend/backend.svelte';
import type { CommandParams, LandingView, WorktreeView } from '../backend/contract';
import { t } from '../locale';
import { live } from '../ui/live.svelte';
import type { Services } from '../ui/services';

export const shortId = (commit = '') => commit.slice(0, 7);

export const isUnderWay = (landing?: LandingView) =>
  landing?.state === 'queued' || landing?.state === 'running';

export const hasFailed = (landing?: LandingView) =>
  /^(conflict|check_failed|hook_failed|blocked|failed|interrupted)$/.test(landing?.state ?? '');

export function landingOf(backend: Backend, folder: string, { name, createdAt }: WorktreeView) {
  return live(backend, 'landings', { folder })?.landings.find(
    (each) => each.name === name && each.createdAt === createdAt,
  );
}

/** Landed, or on its way in a sound pull request, with no new work since. */
export function isLanded(backend: Backend, folder: string, worktree: WorktreeView): boolean {
  const landing = landingOf(backend, folder, worktree);
  const { progress } = worktree;
  if (!landing || needsYou(backend, folder, worktree)) return false;
  const isProposed = landing.state === 'pushed' && landing.pullRequest?.state !== 'closed';
  if (!landing.revertible && !isProposed) return false;
  return !progress || progress.files === 0 || progress.commit === landing.work;
}

export function needsYou(backend: Backend, folder: string, worktree: WorktreeView): boolean {
  const landing = landingOf(backend, folder, worktree);
  if (!landing || worktree.state === 'archived') return false;
  const { state, pullRequest } = landing;
  const isRed = state === 'pushed' && pullRequest?.state === 'open' && pullRequest.ci === 'failing';
  return hasFailed(landing) || isRed;
}

/** Failures show in the landing's note, so only what leaves no trace there is told here. */
export async function land({ backend, toasts }: Services, params: CommandParams<'landing/land'>) {
  const landings = await backend.call('landing/land', params).catch(toasts.report);
  for (const { state, name, base } of landings ?? [])
    if (state === 'empty') toasts.note(t.landing.nothing(name, base));
  return landings ?? [];
}

export function headlineOf(landing: LandingView): string {
  const { state, step = 'merging', base, commit, pullRequest, pushedTo, action } = landing;
  switch (state) {
    case 'running':
      return t.landing.steps[step];
    case 'landed':
    case 'reverted':
      return t.landing[state](shortId(commit), base);
    case 'pushed':
      if (!pullRequest) return t.landing.pushed(`${pushedTo?.remote}/${pushedTo?.branch}`);
      return `${t.landing.pullRequest[pullRequest.state]} · ${t.landing.ci[pullRequest.ci]}`;
    case 'queued':
    case 'handed_back':
      return t.landing[state];
    case 'empty':
    case 'cancelled':
      return '';
    default: {
      const plain = state === 'conflict' ? t.landing.conflict(base) : t.landing[state];
      const why = landing.lacksSetUp ? t.landing.lacksSetUp : plain;
      if (action !== 'revert') return why;
      return t.landing.revertFailed(/^(failed|interrupted)$/.test(state) ? '' : why);
    }
  }
}
