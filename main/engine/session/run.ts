import type { HookContext } from '../../core/hooks';
import { noteMessage, type Message } from '../../core/messages';
import type { Model, Wait } from '../../core/models';
import type { Verdict } from '../../core/permissions';
import type { Answer, Confirm } from '../../core/pipeline';
import type { Retry } from '../../core/reply';
import { msg, type Words } from '../../core/text/phrase';
import type { FileAccess } from '../../core/tools';
import { decide } from '../../platform/permissions/decide';
import type { CallFacts } from '../permissions/call-facts';
import { judged } from '../permissions/judging';
import { inquire, type Inquiry } from '../permissions/policy';
import { mayRead } from '../permissions/reading';
import type { Approvals } from './approvals';
import { foretellRisk, withCheckpoint } from './checkpointing/recording';
import { deliver, type Attach } from './delivery';
import type { Feed } from './feed';
import type { Inbox } from './inbox';
import type { Session, SessionPart } from './session';

/** What a run needs of its session beyond what features see. */
export interface RunHost extends Session {
  readonly inbox: Inbox;
  readonly approvals: Approvals;
  readonly feed: Feed;
  readonly parts: SessionPart[];
  readonly hasNews: boolean;
  linger(signal: AbortSignal): Promise<void>;
  showRetry(retry: Retry | undefined): void;
  showWait(wait: Wait | undefined): void;
}

/** `mayRead` also lets through what the user has just approved, which the rules would hide. */
export type Permit =
  { allowed: true; mayRead: FileAccess['mayRead'] } | { allowed: false; message: string };

/** What an agent may do in one run. The session's log is held throughout. */
export class Run {
  /** For hooks. */
  readonly context: HookContext;
  readonly #host: RunHost;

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

  /** Before a run ends: may wait for more to become pending. */
  linger(): Promise<void> {
    return this.#host.linger(this.signal);
  }

  /** Logs all that waits, and returns it. With a `refusal`, a guard has left nothing to answer. */
  async takeMessages(attach?: Attach): Promise<{ messages: Message[]; refusal?: Words }> {
    const { journal } = this.#host;
    const before = journal.projection.messages.length;
    const refusal = await deliver(this.#host, this.context, attach);
    if (refusal === undefined) this.takeNotes();
    return { messages: journal.projection.messages.slice(before), refusal };
  }

  /** Logs only the notes of Coppice and its plugins. */
  takeNotes(): void {
    for (const note of this.#host.inbox.notes.splice(0)) this.record(noteMessage(note));
  }

  /** Of a compaction that the user has asked for. It is given once. */
  takeCompactionFocus(): string | undefined {
    const { inbox } = this.#host;
    const focus = inbox.compactionFocus;
    inbox.compactionFocus = undefined;
    return focus;
  }

  record(message: Message): void {
    this.#host.journal.append({ type: 'message', message });
  }

  showRetry(retry: Retry | undefined): void {
    this.#host.showRetry(retry);
  }

  showWait(wait: Wait | undefined): void {
    this.#host.showWait(wait);
  }

  /** For a call that has been recorded. */
  showStarted(callId: string): void {
    this.#host.feed.startCall(callId);
    this.#host.publish();
  }

  /** `decide`, and then `ask` if need be. */
  async authorize(call: CallFacts): Promise<Answer> {
    const verdict = await this.decide(call);
    if (verdict.decision === 'ask') return this.ask(call, verdict);
    if (verdict.decision === 'allow') return { allowed: true };
    return { allowed: false, message: `Refused: ${String(verdict.reason)}` };
  }

  /** By the rules, the mode and the judge. */
  async decide(call: CallFacts, model?: Model): Promise<Verdict> {
    const inquiry = await this.#inquire(call);
    const verdict = decide(inquiry.question, inquiry.policy);
    const isSettled = !verdict.soft && this.#host.approvals.isGranted(call, inquiry);
    return isSettled ? verdict : judged(verdict, call, this.#host, { signal: this.signal, model });
  }

  /** Shows a card, which also says what undo could not bring back. */
  async ask(call: CallFacts, verdict: Verdict): Promise<Permit> {
    const { approvals, workspace } = this.#host;
    const inquiry = await this.#inquire(call);
    const answer = await approvals.ask(call, await this.#withRisk(verdict, call), inquiry, this);
    if (!answer.allowed) return answer;
    const { question, policy } = inquiry;
    return { ...answer, mayRead: (path) => mayRead(path, workspace, policy, question.targets) };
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
    return withCheckpoint(this.#host, call, { signal: this.signal, confirm }, work);
  }

  #inquire(call: CallFacts): Promise<Inquiry> {
    const { workspace, handle, outputFolder } = this.#host;
    const readable = [outputFolder, ...workspace.readable];
    return inquire(call, { workspace, session: handle, readable });
  }

  async #withRisk(verdict: Verdict, call: CallFacts): Promise<Verdict> {
    if (verdict.source === 'checkpoint') return verdict;
    const risk = await foretellRisk(this.#host, call, this.signal);
    if (risk === undefined) return verdict;
    const source = verdict.source === 'sandbox' ? 'sandbox' : 'checkpoint';
    return { ...verdict, source, reason: msg`${verdict.reason} ${risk}` };
  }
}
