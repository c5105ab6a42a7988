import type { Attempt, Race, StandingState } from '../backend/contract';
import { stepOf } from '../board/step';
import { t } from '../locale';
import { isBusy, type Overview } from '../projects/overview.svelte';

export function titleOf({ prompt }: Race): string {
  return prompt.trim().split('\n')[0]?.slice(0, 200) ?? '';
}

/** An attempt stands as its agent does. One that never got its task may have none. */
export function lookOf(
  { sessionId, status }: Attempt,
  overview: Overview,
): { state: StandingState; text: string; isAtWork: boolean } {
  const agent = overview.session(sessionId);
  if (agent && agent.standing.state !== 'idle') {
    const { state, column } = agent.standing;
    return { state, text: stepOf(agent), isAtWork: column === 'working' || isBusy(agent) };
  }
  return status === 'failed' || status === 'interrupted'
    ? { state: status, text: t.race.notStarted, isAtWork: false }
    : { state: 'loading', text: t.common.loading, isAtWork: true };
}
