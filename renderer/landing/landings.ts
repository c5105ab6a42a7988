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

/** Failures show in the landing's note, so only what leaves no trace there is told here. */
export async function land({ backend, toasts }: Services, params: CommandParams<'landing/land'>) {
  const landings = await backend.call('landing/land', params).catch(toasts.report);
  for (const { state, name, base } of landings ?? [])
    if (state === 'empty') toasts.note(t.landing.nothing(name, base));
  return landings ?? [];
}

/** What a landing that is under way is doing, or where a pushed one stands. */
export function headlineOf({
  state,
  step = 'merging',
  pullRequest,
  pushedTo,
}: LandingView): string {
  if (state === 'running') return t.landing.steps[step];
  if (state !== 'pushed') return '';
  if (!pullRequest) return t.landing.pushed(`${pushedTo?.remote}/${pushedTo?.branch}`);
  return `${t.landing.pullRequest[pullRequest.state]} · ${t.landing.ci[pullRequest.ci]}`;
}
