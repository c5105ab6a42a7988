// A conversation as a guest gets it.
import { parseObject } from '../../core/json';
import { callsOf, textOf } from '../../core/messages';
import type { SessionLog } from '../../engine/log/log';
import type { Approval } from '../../engine/session/approval-contract';
import type { SessionEvent, SessionState } from '../../engine/session/contract';
import { mentionedPaths } from '../../engine/session/mentions';
import type { Row, SubagentView, ToolRow } from '../../engine/session/transcript';
import type { AgentSummary } from '../board/contract';
import { quotedIn } from '../review';
import type { Guest } from './guest';
import { endWithoutOutput, mayPrint, OUTPUT_WITHHELD, WITHHELD, withoutOutput } from './output';
import { ReadRules, type DeniedFiles } from './read-rules';

/** These fields tell of the owner's settings and files, or are a plugin's words to the owner. */
const OWNERS_STATE = {
  path: null,
  modelProblem: null,
  warnings: [],
  questions: [],
  statusItems: [],
};
const NO_SUMMARY = '(withheld)';

/** Follows one subscription, since a running call's output names only its row. */
export class ConversationFilter {
  readonly #withheldRows = new Set<string>();
  /** Calls are judged again when they start, since a rule may have come while they waited. */
  readonly #unstarted = new Map<string, ToolRow>();

  constructor(
    private readonly guest: Guest,
    private readonly rules: ReadRules,
  ) {}

  /** The frequent events need no look at the disk, and are not kept waiting. */
  pass(event: SessionEvent): SessionEvent | Promise<SessionEvent> {
    if (event.type === 'reply_delta' || event.type === 'unconfined') return event;
    if (event.type === 'output') {
      const shown = () => (this.#withheldRows.has(event.rowId) ? { ...event, text: '' } : event);
      const row = this.#unstarted.get(event.rowId);
      if (!row) return shown();
      return this.rows([row])
        .then(shown)
        .finally(() => this.#unstarted.delete(row.id));
    }
    return this.rules.current().then(async (denied) => {
      if (event.type === 'run_end')
        return denied.coversOutput ? { ...event, end: endWithoutOutput(event.end) } : event;
      if (event.type === 'state')
        return { ...event, changes: await this.#state(event.changes, denied) };
      if (event.type !== 'snapshot')
        return { ...event, rows: await this.#rows(event.rows, denied) };
      const page = { ...event.page, rows: await this.#rows(event.page.rows, denied) };
      const outputs = Object.entries(event.outputs).map(
        ([id, text]) => [id, this.#withheldRows.has(id) ? '' : text] as const,
      );
      const state = await this.#state(event.state, denied);
      return { ...event, state, page, outputs: Object.fromEntries(outputs) };
    });
  }

  async rows(rows: Row[]): Promise<Row[]> {
    return this.#rows(rows, await this.rules.current());
  }

  async #rows(rows: Row[], denied: DeniedFiles): Promise<Row[]> {
    for (const row of rows) {
      if (row.kind === 'tool' && !row.outcome) this.#unstarted.set(row.id, row);
      else this.#unstarted.delete(row.id);
    }
    return Promise.all(
      rows.map(async (row) => {
        if (row.kind === 'tool') return this.#call(row, denied);
        const shown = row.kind === 'user' ? await messageFor(row, denied) : row;
        return denied.coversOutput ? withoutOutput(shown) : shown;
      }),
    );
  }

  async #call(row: ToolRow, denied: DeniedFiles): Promise<Row> {
    const { tool, args, outcome } = row;
    const shown = outcome?.view?.type === 'diff' ? [outcome.view.path] : [];
    if ((await denied.coversCall(tool, args)) || (await denied.coversAny(shown))) {
      if (outcome) this.#withheldRows.delete(row.id);
      else this.#withheldRows.add(row.id);
      const result = outcome && { text: String(WITHHELD), isError: outcome.isError, images: [] };
      return { ...row, args: {}, summary: placeOf(row), outcome: result };
    }
    if (!outcome && denied.coversOutput) this.#withheldRows.add(row.id);
    else this.#withheldRows.delete(row.id);
    return denied.coversOutput ? withoutOutput(row) : row;
  }

  async #state<State extends Partial<SessionState>>(state: State, denied: DeniedFiles) {
    const blanks = Object.entries(OWNERS_STATE).filter(([key]) => key in state);
    const shown: State = { ...state, ...Object.fromEntries(blanks) };
    // What keeps it from starting tells of the owner's machine.
    if (state.hosted)
      shown.hosted = { ...state.hosted, name: state.hosted.title, options: [], obstacle: null };
    if (state.approvals) {
      const own = state.approvals.filter((it) => this.guest.seesApproval(it, this.rules.session));
      shown.approvals = await Promise.all(own.map((each) => approvalFor(each, this.guest, denied)));
    }
    if (state.agentQuestions)
      shown.agentQuestions = state.agentQuestions.filter((it) =>
        this.guest.seesApproval(it, this.rules.session),
      );
    if (state.subagents)
      shown.subagents = await Promise.all(state.subagents.map((each) => subagentFor(each, denied)));
    if (state.queue)
      shown.queue = await Promise.all(state.queue.map((each) => this.#queued(each, denied)));
    return shown;
  }

  /** A message that has left the queue meanwhile may have been Coppice's too. */
  async #queued(message: SessionState['queue'][number], denied: DeniedFiles) {
    const letter = this.rules.session.inbox.queued.find(({ id }) => id === message.id);
    const mayBeOutput = !message.author && letter?.author !== 'owner';
    return denied.coversOutput && mayBeOutput
      ? { ...message, text: String(OUTPUT_WITHHELD) }
      : messageFor(message, denied);
  }
}

/** `ofSession` is for the session that shows it. A child that asks may work in another folder. */
export async function approvalFor(
  approval: Approval,
  guest: Guest,
  ofSession: DeniedFiles,
): Promise<Approval> {
  const { tool, args, preview, asker } = approval;
  const ofAsker = asker && (await guest.rulesOf(asker.sessionId).catch(() => undefined));
  const denied = ofAsker ? await ofAsker.current() : ofSession;
  // The reason may be what a hook printed.
  const reason = denied.coversOutput ? '' : approval.reason;
  const shown = { ...approval, reason, rules: [], widerRules: [] };
  const previewed = preview?.type === 'diff' ? [preview.path] : [];
  if (!((await denied.coversCall(tool, args)) || (await denied.coversAny(previewed)))) return shown;
  const text = { type: 'text', text: String(WITHHELD) } as const;
  const summary = placeOf(approval);
  return { ...shown, args: {}, summary, reason: '', preview: text, isForOwner: true };
}

export async function summaryFor(whole: AgentSummary, guest: Guest): Promise<AgentSummary> {
  // Jobs are the owner's, who may have typed the command.
  const summary = { ...whole, failedJob: whole.failedJob && { ...whole.failedJob, command: '' } };
  const { id, activity, approval, status, problem } = summary;
  // A hook that pauses a run says why.
  const mayBeOutput = status === 'limit' && problem !== null;
  if (!activity && !approval && !mayBeOutput) return summary;
  const session = guest.needs.sessions.loaded.get(id);
  // The rules of a session that is not in memory are not known.
  const withheld = mayBeOutput ? OUTPUT_WITHHELD : problem;
  if (!session) return { ...summary, activity: null, approval: null, problem: withheld };
  const denied = await new ReadRules(session, guest).current();
  return {
    ...summary,
    problem: denied.coversOutput ? withheld : problem,
    activity: activity && (await stepFor(activity, denied)),
    approval: approval && (await approvalFor(approval, guest, denied)),
  };
}

/** Whether the images of an entry came from a call, or a mention, that a guest may not see. */
export async function hidesImages(log: SessionLog, entryId: string, denied: DeniedFiles) {
  let entry = await log.recall(entryId);
  const message = entry?.type === 'message' ? entry.message : undefined;
  if (message?.role === 'user') return denied.coversAny(mentionedPaths(textOf(message.content)));
  if (message?.role !== 'tool') return true;
  while (entry?.parentId && (entry = await log.recall(entry.parentId))) {
    if (entry.type !== 'message' || entry.message.role !== 'assistant') continue;
    const call = callsOf(entry.message).find(({ id }) => id === message.callId);
    if (!call || (denied.coversOutput && mayPrint(call.name))) return true;
    return denied.coversCall(call.name, parseObject(call.arguments) ?? {});
  }
  return true;
}

/** Review comments go to the agent with the lines that they are about. */
export async function messageFor<Message extends { text: string }>(
  message: Message,
  denied: DeniedFiles,
) {
  if (!message.text.includes('\nComment ')) return message;
  const lines = message.text.split('\n').map(async (line) => {
    const quoted = quotedIn(line);
    return quoted && (await denied.covers(quoted.path)) ? `${quoted.heading}:` : line;
  });
  return { ...message, text: (await Promise.all(lines)).join('\n') };
}

async function subagentFor(subagent: SubagentView, denied: DeniedFiles): Promise<SubagentView> {
  const steps = subagent.latestSteps.map((step) => stepFor(step, denied));
  return { ...subagent, latestSteps: await Promise.all(steps) };
}

async function stepFor<Step extends { tool: string; summary: string }>(
  step: Step,
  denied: DeniedFiles,
): Promise<Step> {
  return (await denied.coversSummary(step.tool, step.summary))
    ? { ...step, summary: NO_SUMMARY }
    : step;
}

/** A file's name may be shown. A command, or a pattern, may hold what is in it. */
function placeOf({ args }: Pick<ToolRow, 'args'>): string {
  return typeof args.path === 'string' ? args.path : NO_SUMMARY;
}
