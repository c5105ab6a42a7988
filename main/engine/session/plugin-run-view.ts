import type { SubagentView } from '../../features/subagents/contract';
import type { EndedSubagent } from '../log/entries';

type Facts = Omit<EndedSubagent, 'status' | 'report'> & Pick<SubagentView, 'status'>;

/** A plugin's subagent has no number, no call and no worktree. */
export function viewOfPluginRun(facts: Facts, endedAt: number | null): SubagentView {
  const { sessionId, agent, description, status, problem = null, startedAt, steps } = facts;
  return {
    sessionId,
    number: null,
    agent,
    description,
    rowId: null,
    status,
    problem,
    isBackground: false,
    mayGoToBackground: false,
    startedAt,
    endedAt,
    stepCount: steps,
    latestSteps: [],
    copyId: null,
    worktree: null,
  };
}
