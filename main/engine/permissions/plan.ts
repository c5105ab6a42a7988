// Plan mode, as the model and the user meet it. The verdicts enforce it. The plan is a reply
// that the model has tagged as one, so the mode needs no tool and leaves the cached prefix of the requests alone.
import { callsOf, textOf, type AssistantMessage } from '../../core/messages';
import type { Mode } from '../../core/permissions';
import type { SessionHandle } from '../../core/session-handle';
import { CoppiceError, msg } from '../../core/text/phrase';
import { PLAN_TAGS, proposesPlan, withoutPlanTags } from '../../core/text/plan-tags';
import { DEFAULTS } from '../../platform/config/schema';
import type { Entry } from '../log/entries';
import { hasProposedPlan, PLAN_KEY } from '../log/listing';
import type { Plan } from '../session/approval-contract';
import type { Session } from '../session/session';
import type { Workspace } from '../workspace/workspace';

interface PlanState {
  /** The requests made since plan mode began. */
  requests: number;
  modeBefore?: Mode;
  /** Whether the reply to the latest of them was tagged as a plan. */
  isProposed?: boolean;
}

const FULL_REMINDER_EVERY = 4;

const FULL_REMINDER = `Plan mode is on. Only research: read, search, look things up on the web,
and run what the sandbox allows. Nothing may change, whatever the user's message says.
Study the code that the task touches. If something essential is unclear, ask, and use no tags.
Then end with the plan as your whole reply, between a line ${PLAN_TAGS.open} and a line
${PLAN_TAGS.close}, in Markdown: the goal, numbered steps that name their files, how to check
the result, and any risks.
The user will edit it, accept it or send it back. Do not start the work.`;
const SHORT_REMINDER = `Still in plan mode: only research, then reply with the plan in ${PLAN_TAGS.open} tags.`;
const PLAN_MODE_OVER = 'Plan mode is over. You may edit files and run commands again.';

function stateOf(session: SessionHandle): PlanState | undefined {
  return (session.getState(PLAN_KEY) as PlanState | null | undefined) ?? undefined;
}

/** Counts a request, and returns what the model must be told with it. */
export function planNote(session: SessionHandle, branch: readonly Entry[]): string | undefined {
  const state = stateOf(session);
  if (session.info().mode !== 'plan') {
    if (state) session.setState(PLAN_KEY, null);
    return state && PLAN_MODE_OVER;
  }
  const requests = state?.requests ?? 0;
  const chosen = branch.flatMap((entry) => (entry.type === 'choice' && entry.mode) || []);
  const modeBefore = chosen.findLast((mode) => mode !== 'plan');
  const next: PlanState = { requests: requests + 1, modeBefore, isProposed: false };
  session.setState(PLAN_KEY, next);
  return requests % FULL_REMINDER_EVERY === 0 ? FULL_REMINDER : SHORT_REMINDER;
}

/** Notes whether a reply proposes a plan, so that a listing can tell from the end of the log. */
export function notePlan(session: SessionHandle, reply: AssistantMessage): void {
  const state = stateOf(session);
  if (state && proposesPlan(textOf(reply.content)))
    session.setState(PLAN_KEY, { ...state, isProposed: true } satisfies PlanState);
}

/** The plan to show as a card. Any other reply is carried out only if the user orders that. */
export function waitingPlan({ workspace, handle, journal }: Session): Plan | undefined {
  return hasProposedPlan(journal.projection) ? lastReply(workspace, handle) : undefined;
}

/** The finished reply that a turn in plan mode ended with. */
function lastReply(workspace: Workspace, session: SessionHandle): Plan | undefined {
  const state = stateOf(session);
  const last = session.messages().at(-1);
  if (!state || last?.role !== 'assistant' || last.stop !== 'end') return undefined;
  const text = withoutPlanTags(textOf(last.content)).trim();
  if (!text || callsOf(last).length > 0) return undefined;
  return { text, mode: modeAfterPlanning(workspace, session) };
}

function modeAfterPlanning({ configuration }: Workspace, session: SessionHandle): Mode {
  const configured = configuration.settings.permissions?.mode;
  const modes = [session.info().mode, stateOf(session)?.modeBefore, configured];
  // Where the settings ask for plan mode, the work starts in the mode that still asks.
  return modes.find((mode) => mode && mode !== 'plan') ?? (configured ? 'review' : DEFAULTS.mode);
}

/** Leaves plan mode, and returns the message that sets the model to work. */
export async function acceptPlan(
  workspace: Workspace,
  session: SessionHandle,
  { edited, remark }: { edited?: string; remark?: string },
): Promise<string> {
  const plan = lastReply(workspace, session);
  if (!plan)
    throw CoppiceError.usage`There is no plan to carry out. Ask for one with /plan, and let the agent finish.`;
  if (edited?.trim() === '')
    throw CoppiceError.usage`The plan is empty. Write one, or cancel the edit.`;
  await session.choose({ mode: plan.mode });
  session.pin('plan', `The plan that the user accepted:\n${edited?.trim() ?? plan.text}`);
  const isEdited = edited !== undefined && edited.trim() !== plan.text;
  const order = isEdited
    ? `Carry out the plan, as I have edited it:\n\n${edited.trim()}`
    : msg`Carry out the plan.`;
  return [order, remark].filter(Boolean).join('\n\n');
}
