import { msg } from '../../core/text/phrase';
import { checklistIn, goalIn } from './checklist';
import type { SessionState, SessionStatus } from './contract';
import { Questions } from './questions';
import type { RunHost } from './run';

/** What a session's watchers see. An earlier process has warned of the lines in `reportedDamage`. */
export function stateOf(
  session: RunHost & { questions: Questions },
  status: SessionStatus,
  reportedDamage: Set<number>,
): SessionState {
  const { projectId, cwd, configuration, registry } = session.workspace;
  const { model = null, contextWindow = null, ...info } = session.handle.info();
  const { damagedLines, path } = session.journal.log;
  const damage = [...damagedLines]
    .filter((line) => !reportedDamage.has(line))
    .map((line) => msg`${path}:${line} is damaged, and was passed over.`);
  const { agentQuestions } = session;
  const own: SessionState = {
    ...info,
    id: session.id,
    projectId,
    cwd,
    status,
    model,
    hosted: session.hosting?.state ?? null,
    modelProblem: session.modelChoice.problem ?? null,
    contextWindow,
    queue: session.inbox.queue,
    approvals: session.origin ? session.approvals.waitingFor(session) : session.approvals.waiting,
    agentQuestions: session.origin ? agentQuestions.waitingFor(session) : agentQuestions.waiting,
    questions: session.origin ? [] : session.questions.waiting,
    statusItems: [...registry.statuses.texts, ...session.questions.statuses],
    retry: session.retry,
    waiting: session.waiting,
    warnings: [...configuration.warnings, ...registry.warnings.texts, ...damage.slice(0, 3)],
    checklist: checklistIn(session.journal.projection),
    goal: goalIn(session.journal.projection),
    subagents: [],
    isCoordinator: false,
  };
  return session.parts.reduce((state, part) => Object.assign(state, part.state?.()), own);
}
