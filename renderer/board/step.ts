import type { AgentSummary, StandingState } from '../backend/contract';
import { t } from '../locale';

/** How an agent stands. Of one that is simply at work, the call that is running says more. */
export function stepOf({ standing, activity }: AgentSummary): string {
  if (standing.state !== 'working' || !activity) return standing.label;
  return `${t.tools.verbs[activity.tool] ?? activity.tool} ${activity.summary}`;
}

export function problemOf({ standing, failedJob, problem }: AgentSummary): string | null {
  return standing.state === 'job_failed' && failedJob ? failedJob.command : problem;
}

export function isAboutLanding(state: StandingState): boolean {
  return /^(landing|not_landed|handed_on|landed|reverted)$/.test(state);
}

export function isAboutCheck(state: StandingState): boolean {
  return /^(checking|passed|check_failed)$/.test(state);
}
