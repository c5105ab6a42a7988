// Plan mode, as the model and the user meet it. The verdicts enforce it. The plan is the model's
// last reply, so the mode needs no tool and leaves the cached prefix of the requests alone.
import { callsOf, textOf } from '../../core/messages';
import type { Mode } from '../../core/permissions';
import type { SessionHandle } from '../../core/session-handle';
import { CoppiceError, msg } from '../../core/text/phrase';
import { DEFAULTS } from '../../platform/config/schema';
import type { Entry } from '../log/entries';
import { PLAN_KEY } from '../log/listing';
import type { Plan } from '../session/approval-contract';
import type { Workspace } from '../workspace/workspace';

interface PlanState {
  /** The requests made since plan mode began. */
  requests: number;
  modeBefore?: Mode;
}

const FULL_REMINDER_EVERY = 4;
const QUESTION_MARK = /\?[*_")]*(?:\s|$)|[？؟]/;
const LIST_ITEM = /^[\s#*]{0,20}(?:\d+[.)]|step \d)|^\s*[-*+]\s/i;
const LONGEST_QUESTION = 500;

const FULL_REMINDER = `Plan mode is on. Only research: read, search, look things up on the web,
and run what the sandbox allows. Nothing may change, whatever the user's message says.
Study the code that the task touches, and ask if something essential is unclear.
Then end with the plan as your whole reply, in Markdown: the goal, numbered steps that name
their files, how to check the result, and any risks.
The user will edit it, accept it or send it back. Do not start the work.`;
const SHORT_REMINDER = 'Still in plan mode: only research, then reply with the plan.';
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
  session.setState(PLAN_KEY, { requests: requests + 1, modeBefore } satisfies PlanState);
  return requests % FULL_REMINDER_EVERY === 0 ? FULL_REMINDER : SHORT_REMINDER;
}

/** The plan to show as a card. A question is answered in the composer. */
export function waitingPlan(workspace: Workspace, session: SessionHandle): Plan | undefined {
  const plan = lastReply(workspace, session);
  return plan && !onlyAsks(plan.text) ? plan : undefined;
}

/** Whether a reply has a question, no steps, and little else. */
function onlyAsks(text: string): boolean {
  let [asks, listsAnswers, told] = [false, false, 0];
  for (const line of text.split('\n').filter((each) => each.trim() !== '')) {
    const hasQuestion = QUESTION_MARK.test(line);
    const isItem = LIST_ITEM.test(line);
    if (isItem && !hasQuestion && !listsAnswers) return false;
    if (!isItem || hasQuestion) listsAnswers = hasQuestion && !line.startsWith('#');
    if (!isItem) told += line.length;
    asks ||= hasQuestion;
  }
  return asks && told <= LONGEST_QUESTION;
}

/** The finished reply that a turn in plan mode ended with. */
function lastReply(workspace: Workspace, session: SessionHandle): Plan | undefined {
  const state = stateOf(session);
  const last = session.messages().at(-1);
  if (!state || last?.role !== 'assistant' || last.stop !== 'end') return undefined;
  const text = textOf(last.content).trim();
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
