import type { HookContext } from '../../core/hooks';
import { areAlike } from '../../core/json';
import { noteMessage, textBlock, type Message } from '../../core/messages';
import type { Model, Wait } from '../../core/models';
import type { Verdict } from '../../core/permissions';
import type { Answer, Confirm } from '../../core/pipeline';
import type { Retry } from '../../core/reply';
import { msg, type Words } from '../../core/text/phrase';
import type { FileAccess } from '../../core/tools';
import { createFileAccess } from '../../platform/files/access';
import { encodingsIn } from '../../platform/files/declared-encodings';
import { decide } from '../../platform/permissions/decide';
import { guardedFiles } from '../../platform/secrets/tool-guards';
import type { CallFacts } from '../permissions/call-facts';
import { judged } from '../permissions/judging';
import { inquire, mayRead, readFilter, secretsOf, type Inquiry } from '../permissions/policy';
import { OWN_AGENT } from './agent';
import type { Approvals } from './approvals';
import { foretellRisk, withCheckpoint } from './checkpointing/recording';
import type { Children } from './children';
import type { SessionState } from './contract';
import { Delegation } from './delegation';
import { deliver, type Attach } from './delivery';
import type { Feed } from './feed';
import type { Inbox } from './inbox';
import type { Session, SessionPart } from './session';
import { markUnconfined } from './unconfined';

/** What a run needs of its session beyond what features see. */
export interface RunHost extends Session {
  readonly inbox: Inbox;
  readonly approvals: Approvals;
  readonly feed: Feed;
  readonly parts: SessionPart[];
  readonly hasNews: boolean;
  readonly children: Children;
  readonly delegation: Delegation;
  /** The calls of this run that plan mode has judged. They stay read-only if the mode changes. */
  readonly plannedCalls: Set<string>;
  retry: SessionState['retry'];
  waiting: SessionState['waiting'];
  outage: Words | null;
}

/** `mayRead` also lets through what the user has just approved, which the rules would hide. */
export type Permit =
  { allowed: true; mayRead: FileAccess['mayRead'] } | { allowed: false; message: string };

const NO_RESULT = 'The turn ended before this call did. It may have partly run.';
const REWRITTEN = 'Refused: a hook would change this call, which only its agent can do.';

/** What an agent may do in one run. The session's log is held throughout. */
export class Run {
  /** For hooks. */
  readonly context: HookContext;
  hasTakenMessages = false;
  readonly #host: RunHost;
  /** By the id of a call that has been allowed and has not run yet. */
  readonly #acceptedRisks = new Map<string, Words | undefined>();
  #isOver = false;

  constructor(
    host: RunHost,
    readonly signal: AbortSignal,
  ) {
    this.#host = host;
    this.context = { session: host.handle, signal };
  }

  get session(): Session {
    return this.#host;
  }

  /** What watchers see before it is logged. */
  get live(): Pick<Feed, 'addDelta' | 'discardReply' | 'addOutput'> {
    return this.#host.feed;
  }

  /** Whether messages, notes or news wait to be taken. */
  hasPending(): boolean {
    return !this.#host.inbox.isEmpty || this.#host.hasNews;
  }

  /** Before an unattended run ends: waits until more is pending, or no child is left at work. */
  linger(): Promise<void> {
    const { options, children, changed } = this.#host;
    // Only an unattended run has nobody who would hear of them later.
    if (!options.unattended) return Promise.resolve();
    return new Promise((resolve) => {
      const look = () => {
        if (children.isAtWork && !this.hasPending() && !this.signal.aborted) return;
        for (const stop of listening) stop();
        this.signal.removeEventListener('abort', look);
        resolve();
      };
      const listening = [changed.on(look), children.changed.on(look)];
      this.signal.addEventListener('abort', look);
      look();
    });
  }

  /** Logs all that waits, and returns it. With a `refusal`, a guard has left nothing to answer. */
  async takeMessages(attach?: Attach): Promise<{ messages: Message[]; refusal?: Words }> {
    const { journal } = this.#host;
    const before = journal.projection.messages.length;
    this.hasTakenMessages = true;
    const refusal = await deliver(this.#host, this, attach);
    if (refusal === undefined) this.takeNotes();
    return { messages: journal.projection.messages.slice(before), refusal };
  }

  /** Logs only the notes of Coppice and its plugins. */
  takeNotes(): void {
    for (const note of this.#host.inbox.notes.splice(0)) this.record(noteMessage(note));
  }

  /** The focus of a compaction that the user has asked for, given once. */
  takeCompactionFocus(): string | undefined {
    const { inbox } = this.#host;
    const focus = inbox.compactionFocus;
    inbox.compactionFocus = undefined;
    return focus;
  }

  /** Once the run is over the log is no longer held, and what comes late is dropped. */
  record(message: Message): void {
    if (this.#isOver) return;
    this.#host.journal.append({ type: 'message', message });
  }

  /** For the runner. Each call gets exactly one result, also from an agent that was cut off. */
  windUp(lastNote: string | undefined): void {
    for (const { callId, tool: name } of this.#host.feed.openCalls)
      this.record({ role: 'tool', callId, name, content: [textBlock(NO_RESULT)], isError: true });
    this.live.discardReply();
    this.showRetry(undefined);
    this.showWait(undefined);
    this.showOutage(null);
    if (lastNote) this.record(noteMessage(lastNote));
    this.#host.plannedCalls.clear();
    this.#isOver = true;
  }

  /** As tools get it: under the read rules, and with secrets masked. */
  files(): FileAccess {
    const { workspace, handle } = this.#host;
    const scope = { cwd: workspace.cwd, signal: this.signal, encodingsOf: encodingsIn(workspace) };
    const files = createFileAccess({ ...scope, mayRead: readFilter(workspace, handle) });
    return guardedFiles(files, () => secretsOf(workspace));
  }

  showRetry(retry: Retry | undefined): void {
    if (!retry && !this.#host.retry) return;
    this.#host.retry = retry ? { ...retry, startedAt: Date.now() } : null;
    this.#host.publish();
  }

  showOutage(reason: Words | null): void {
    if (reason === this.#host.outage) return;
    this.#host.outage = reason;
    this.#host.publish();
    this.#host.origin?.parent.publish();
  }

  showWait(wait: Wait | undefined): void {
    const before = this.#host.waiting;
    if (!wait && !before) return;
    const since = before && before.phase === wait?.phase ? before.since : Date.now();
    this.#host.waiting = wait ? { phase: wait.phase, ahead: wait.ahead, since } : null;
    this.#host.publish();
  }

  /** For a call that has been recorded. */
  showStarted(callId: string): void {
    const { feed, journal } = this.#host;
    feed.startCall(callId);
    // Another agent runs its commands itself.
    const isCommand = feed.openCalls.some(
      (row) => row.callId === callId && row.toolKind === 'exec',
    );
    const { agent = OWN_AGENT } = journal.log.header;
    if (isCommand && agent !== OWN_AGENT) void markUnconfined(this.#host, callId, 'outside');
    this.#host.publish();
  }

  /** For an agent that runs its own tools: the guards' hooks, `decide`, and `ask` if need be. */
  async authorize(call: CallFacts, withdrawn?: AbortSignal): Promise<Answer> {
    const { hooks } = this.#host.workspace.registry;
    const refusal = (reason: Words) => ({
      allowed: false as const,
      message: `Refused: ${String(reason)}`,
    });
    const event = { callId: call.id, name: call.name, args: call.args };
    const guarded = await hooks.guard('tool_call', structuredClone(event), this.context);
    if (guarded.deny !== undefined) return refusal(guarded.deny);
    if (!areAlike(guarded.args, call.args)) return { allowed: false, message: REWRITTEN };
    const proposal = { ...event, verdict: await this.decide(call), files: this.files() };
    const preview = async () => call.preview?.();
    const verdict = await hooks.judge({ ...proposal, preview }, this.context);
    if (verdict.decision === 'deny') return refusal(verdict.reason);
    const signal = withdrawn ? AbortSignal.any([this.signal, withdrawn]) : this.signal;
    if (verdict.decision === 'allow') {
      // No checkpoint of this call's own will ask about what has no copy.
      const reason = await foretellRisk(this.#host, call, signal);
      if (reason === undefined) return { allowed: true };
      const answer = await this.ask(
        call,
        { decision: 'ask', reason, source: 'checkpoint' },
        signal,
      );
      this.#acceptedRisks.set(call.id, reason);
      return answer;
    }
    void hooks.run('approval_request', { ...event, reason: String(verdict.reason) }, this.context);
    return this.ask(call, verdict, signal);
  }

  /** By the rules, the mode and the judge. */
  async decide(call: CallFacts, model?: Model): Promise<Verdict> {
    const inquiry = await this.#inquire(call);
    if (inquiry.policy.mode === 'plan') this.#host.plannedCalls.add(call.id);
    const verdict = decide(inquiry.question, inquiry.policy);
    const isSettled = !verdict.soft && this.#host.approvals.isGranted(call, inquiry);
    return isSettled ? verdict : judged(verdict, call, this.#host, { signal: this.signal, model });
  }

  /** Shows a card, which also says what undo could not bring back. */
  async ask(call: CallFacts, verdict: Verdict, signal = this.signal): Promise<Permit> {
    const { approvals, workspace } = this.#host;
    const inquiry = await this.#inquire(call);
    const isOfRisk = verdict.source === 'checkpoint';
    const risk = isOfRisk ? undefined : await foretellRisk(this.#host, call, signal);
    const answer = await approvals.ask(call, withRisk(verdict, risk), inquiry, {
      session: this.#host,
      signal,
    });
    if (!answer.allowed) return answer;
    this.#acceptedRisks.set(call.id, risk);
    const { question, policy } = inquiry;
    return { ...answer, mayRead: (path) => mayRead(path, workspace, policy, question.targets) };
  }

  async prepareEdit(call: CallFacts): Promise<void> {
    for (const part of this.#host.parts) await part.beforeEdit?.(call, this.signal);
  }

  /**
   * Lets undo take back what changes during `work`: one call, or a whole turn of an agent that
   * writes before it says so. `confirm` must throw unless the user accepts the risk that it is given.
   */
  checkpoint<Result>(call: CallFacts, work: () => Promise<Result>, confirm?: Confirm) {
    confirm ??= async (reason) => {
      const answer = await this.ask(call, { decision: 'ask', reason, source: 'checkpoint' });
      if (!answer.allowed) throw new Error(answer.message);
    };
    if (this.#isOver) return Promise.reject(new Error('The run is over.'));
    const accepted = this.#acceptedRisks.get(call.id);
    this.#acceptedRisks.delete(call.id);
    return withCheckpoint(this.#host, call, { signal: this.signal, confirm, accepted }, work);
  }

  #inquire(call: CallFacts): Promise<Inquiry> {
    const { workspace, handle, outputFolder } = this.#host;
    const readable = [outputFolder, ...workspace.readable];
    return inquire(call, { workspace, session: handle, readable });
  }
}

function withRisk(verdict: Verdict, risk: Words | undefined): Verdict {
  if (risk === undefined) return verdict;
  const source = verdict.source === 'sandbox' ? 'sandbox' : 'checkpoint';
  return { ...verdict, source, reason: msg`${verdict.reason} ${risk}` };
}
