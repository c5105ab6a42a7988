import { randomUUID } from 'node:crypto';
import { drawable } from '../../core/checks';
import type { JsonObject } from '../../core/json';
import type { Verdict } from '../../core/permissions';
import type { Answer } from '../../core/pipeline';
import type { SessionHandle } from '../../core/session-handle';
import { CoppiceError, msg, sentences, type Words } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import { offerFor, wouldAllow } from '../../platform/permissions/decide';
import { RULE_SYNTAX, splitRule } from '../../platform/permissions/rules';
import type { Wish } from '../../platform/sandbox/access';
import type { ParamsOf } from '../api/define';
import { nameOf } from '../log/authors';
import type { Journal } from '../log/journal';
import { effectiveArgs, type CallFacts } from '../permissions/call-facts';
import type { Inquiry } from '../permissions/policy';
import { addToProject, sessionRules, setSessionRules } from '../permissions/saved-rules';
import type { Workspace } from '../workspace/workspace';
import type { Approval, approvalCommands } from './approval-contract';
import type { Profile } from './profile';
import { summaryLine } from './rows';

type Reply = Omit<ParamsOf<(typeof approvalCommands)['approval/answer']>, 'sessionId'>;

interface Pending {
  approval: Approval;
  /** Keeps an "always". If it throws, the call goes on waiting. */
  remember: (reply: Reply) => Promise<void>;
  settle: (answer: Answer) => void;
  /** The session whose call it is. */
  handle: SessionHandle;
  /** Where the answer is logged. */
  journal: Journal;
  isBeingAnswered?: boolean;
}

/** The session whose call it is. Its children share a session's approvals. */
export interface Asker {
  handle: SessionHandle;
  journal: Journal;
  origin?: { profile: Profile };
}

interface WishAsker {
  session: Asker;
  callId: string;
  jobId?: number;
  signal: AbortSignal;
}

const MOST_ANSWERS_REMEMBERED = 100;
const NO_OFFER = { exact: [], wider: [] };

/** The calls that wait for a person, and what that person has allowed for good. */
export class Approvals {
  readonly #pending = new Map<string, Pending>();
  /** What whoever comes second is told, by the id of the approval. */
  readonly #answered = new Map<string, Words>();
  readonly #grantedCalls = new Set<string>();
  readonly #grantedWishes = new Map<string, Wish>();
  /** A command may open many connections to one domain at once. They share a question. */
  readonly #wishQuestions = new Map<string, Promise<boolean>>();

  constructor(
    private readonly journal: Journal,
    private readonly onChange: () => void,
    private readonly workspace: Workspace,
  ) {}

  get waiting(): Approval[] {
    return [...this.#pending.values()].map(({ approval }) => approval);
  }

  waitingFor(session: { id: string; origin?: unknown }): Approval[] {
    return shownOn(session, this.waiting);
  }

  get grantedWishes(): Wish[] {
    return [...this.#grantedWishes.values()];
  }

  /** Whether the user has answered "always" for this very call. */
  isGranted(call: CallFacts, inquiry: Inquiry): boolean {
    return this.#grantedCalls.size > 0 && this.#grantedCalls.has(grantKey(call, inquiry));
  }

  async ask(
    call: CallFacts,
    verdict: Verdict,
    inquiry: Inquiry,
    { session, signal }: Pick<WishAsker, 'session' | 'signal'>,
  ): Promise<Answer> {
    if (this.isGranted(call, inquiry)) return { allowed: true };
    const { id: callId, name: tool, kind, args } = call;
    const preview = await untilAborted(Promise.resolve(call.preview?.()), signal);
    // No rule would keep a hook or a checkpoint from asking again.
    const isBeyondRules = verdict.source === 'hook' || verdict.source === 'checkpoint';
    const offer = isBeyondRules ? NO_OFFER : offerFor(inquiry.question, inquiry.policy);
    const question = {
      callId,
      asker: askerOf(session),
      tool,
      kind,
      args,
      summary: summaryLine(call.summary, args),
      reason: sentences(reasonFor(verdict, inquiry), tool === 'job_start' && aboutJob(args)),
      preview: drawable(preview) ?? null,
      rules: offer.exact,
      widerRules: offer.wider,
      ...(reachesBeyond(inquiry, verdict) && { isForOwner: true as const }),
    };
    const remember = async ({ scope = 'call', rules = offer.exact }: Reply) => {
      if (scope === 'call' || (scope === 'session' && rules.length === 0)) {
        return void this.#grantedCalls.add(grantKey(call, inquiry));
      }
      checkRules(rules, inquiry);
      if (scope === 'project') await addToProject(this.workspace, 'rules', rules);
      else setSessionRules(session.handle, [...sessionRules(session.handle), ...rules]);
    };
    return this.#wait(question, remember, { session, signal });
  }

  /** Whether a sandboxed command may have what the settings do not open to it. */
  askToOpen(wish: Wish, { callId, jobId, signal, session }: WishAsker): Promise<boolean> {
    const grant = `${wish.kind} ${wish.name}`;
    if (this.#grantedWishes.has(grant)) return Promise.resolve(true);
    const key = `${session.handle.id} ${jobId ?? callId} ${grant}`;
    const asked = this.#wishQuestions.get(key);
    if (asked) return asked;

    const asker = jobId === undefined ? msg`A sandboxed command` : msg`The background job ${jobId}`;
    const domain = wish.kind === 'port' ? `localhost:${wish.name}` : wish.name;
    const question = {
      callId,
      asker: askerOf(session),
      tool: 'network',
      kind: 'network' as const,
      args: { domain, ...(wish.kind !== 'domain' && { opens: wish.kind }) },
      summary: domain,
      reason: reasonToOpen(wish, asker, domain),
      preview: { type: 'command' as const, command: domain },
      rules: [],
      widerRules: [],
      isForOwner: true as const,
    };
    const remember = async ({ scope }: Reply) => {
      if (scope === 'project') await addToProject(this.workspace, wish.kind, [wish.name]);
      this.#grantedWishes.set(grant, wish);
    };
    const answer = this.#wait(question, remember, { session, signal })
      .then(
        ({ allowed }) => allowed,
        () => false,
      )
      .finally(() => this.#wishQuestions.delete(key));
    this.#wishQuestions.set(key, answer);
    return answer;
  }

  /** The first answer wins. */
  async answer(reply: Reply, author: string, isWitnessed = false): Promise<void> {
    const { approvalId, decision, feedback } = reply;
    const pending = this.#pending.get(approvalId);
    if (!pending || pending.isBeingAnswered) {
      const first = this.#answered.get(approvalId) ?? '';
      throw CoppiceError.notFound`That call no longer waits for an answer.${first}`;
    }
    if (decision === 'always') {
      pending.isBeingAnswered = true;
      await pending.remember(reply).finally(() => (pending.isBeingAnswered = false));
    }
    // The run may have been stopped while the rule was being saved.
    if (!this.#pending.delete(approvalId)) return;
    const { approval, settle, handle, journal } = pending;
    if (decision === 'unattended') {
      const advice = 'Do without it, or say what the user should run or allow.';
      const message = `Refused: it needs approval, and nobody is here to ask. ${String(approval.reason)}`;
      settle({ allowed: false, message: `${message} ${advice}` });
    } else {
      // A job may ask while the agent is at rest, and its log is not held.
      void journal.appendIfFree({
        type: 'approval',
        callId: approval.callId,
        decision,
        author,
        ...(isWitnessed && { witnessed: true }),
      });
      this.#noteAnswer(approvalId, decision === 'deny' ? msg`denied` : msg`allowed`, author);
      const why = feedback?.trim() ? `They said: ${feedback}` : 'Do not try it another way.';
      // The command that asked gets only a refused connection, so the words go to its agent.
      if (approval.kind === 'network' && decision === 'deny' && feedback?.trim())
        handle.inject(`The user denied a command's request for ${approval.summary}. ${why}`);
      const message = `The user denied this call. ${why}`;
      const denial = { allowed: false, message, hasFeedback: Boolean(feedback?.trim()) } as const;
      settle(decision === 'deny' ? denial : { allowed: true });
    }
    this.onChange();
  }

  #noteAnswer(approvalId: string, outcome: Words, author: string): void {
    this.#answered.set(
      approvalId,
      author === 'owner'
        ? msg` It was ${outcome} by the owner.`
        : msg` It was ${outcome} by ${nameOf(author)}.`,
    );
    for (const id of [...this.#answered.keys()].slice(0, -MOST_ANSWERS_REMEMBERED))
      this.#answered.delete(id);
  }

  async #wait(
    question: Omit<Approval, 'id'>,
    remember: Pending['remember'],
    { session, signal }: Pick<WishAsker, 'session' | 'signal'>,
  ) {
    // The wait may be long, and the reply that led to it should not be lost meanwhile.
    await this.journal.log.flush();
    signal.throwIfAborted();
    const { asker, reason } = question;
    const who = asker
      ? asker.isMember
        ? msg`${asker.name}, of the team, asks.`
        : msg`${asker.name}, a subagent, asks.`
      : '';
    const approval = { ...question, id: randomUUID(), reason: sentences(who, reason) };
    const journal = asker?.isMember ? session.journal : this.journal;
    const answered = new Promise<Answer>((settle) => {
      this.#pending.set(approval.id, {
        approval,
        remember,
        settle,
        handle: session.handle,
        journal,
      });
    });
    this.onChange();
    try {
      return await untilAborted(answered, signal);
    } finally {
      if (this.#pending.delete(approval.id)) this.onChange();
    }
  }
}

/** Those that the list shows on this session. A member of a team has a place there of its own. */
export function shownOn<Card extends Pick<Approval, 'asker'>>(
  { id, origin }: { id: string; origin?: unknown },
  cards: Card[],
): Card[] {
  return cards.filter(({ asker }) => (origin ? asker?.sessionId === id : !asker?.isMember));
}

export function askerOf({ handle: { id }, origin }: Asker): Approval['asker'] {
  const { name, kind } = origin?.profile ?? {};
  if (!name) return undefined;
  const number = kind === 'task' ? ` (task ${id.split('.').at(-1)})` : '';
  return { sessionId: id, name: name + number, isMember: kind === 'member' };
}

function reasonToOpen(wish: Wish, asker: Words, domain: string): Words {
  if (wish.kind === 'domain')
    return msg`${asker} wants to reach ${domain}, which is not an allowed domain.`;
  if (wish.kind === 'port') return msg`${asker} wants to reach your own server at ${domain}.`;
  const sources = wish.sources.join(', ');
  return msg`${asker} wants to download from ${domain} with your credential in ${sources}. It will not see the credential.`;
}

/** Whatever asked, the answer also lets the command out of the sandbox. */
function reasonFor({ reason, source }: Verdict, { question, policy }: Inquiry): Words {
  const leaves = question.shell?.unsandboxed === true && policy.sandbox.active;
  return leaves && source !== 'sandbox' ? msg`${reason} It would run outside the sandbox.` : reason;
}

/** Whether it leaves the sandbox or the workspace, changes settings or git, cannot be undone, or lifts a refusal. */
function reachesBeyond({ question }: Inquiry, { soft, source }: Verdict): boolean {
  const { shell, targets, kind } = question;
  if (soft || shell?.unsandboxed || source === 'sandbox' || source === 'checkpoint') return true;
  if (shell)
    return (
      source === 'path' || [...shell.targets.values()].some(({ place }) => place === 'protected')
    );
  return targets.some(({ place }) =>
    kind === 'read' ? place === 'outside' : place !== 'workspace',
  );
}

function aboutJob({ keep }: JsonObject): Words {
  return keep === true
    ? msg`It would run in the background, and go on after Coppice closes.`
    : msg`It would run in the background.`;
}

function checkRules(rules: string[], { question, policy }: Inquiry): void {
  const wrong = rules.find((rule) => !splitRule(rule));
  if (wrong !== undefined)
    throw CoppiceError.usage`"${wrong.slice(0, 100)}" is not a rule: ${RULE_SYNTAX}.`;
  if (rules.length === 0 || !wouldAllow(rules, question, policy))
    throw CoppiceError.usage`That would not allow this call. Change the rule, or choose Allow.`;
}

/** Holds where the paths lead, so that a link which is changed later does not inherit the grant. */
function grantKey(call: CallFacts, { question }: Inquiry): string {
  const inKeyOrder = Object.entries(effectiveArgs(call)).sort(([a], [b]) => (a < b ? -1 : 1));
  return JSON.stringify([call.name, inKeyOrder, question.targets.map(({ real }) => real)]);
}
