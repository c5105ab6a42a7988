import { randomUUID } from 'node:crypto';
import type * as acp from '@agentclientprotocol/sdk';
import type { JsonObject } from '../../core/json';
import type { Question } from '../../core/questions';
import { msg, wordsOf } from '../../core/text/phrase';
import type { AgentQuestion, Approval, Plan } from '../../engine/session/approval-contract';
import { say, t } from '../speech';
import type { Link } from './editor';
import type { Narrator } from './narrator';
import { contentOf, describeCall, prose } from './tool-calls';

type Choice = acp.PermissionOption;

/** What a form, or a row of buttons, asks. */
interface Inquiry {
  text: string;
  options: { value: string; label: string }[];
  multiple?: boolean;
  initial?: string;
}

const NONE = 'none';

/** Puts approvals, questions and plans to the user, and gives their answers to the engine. */
export class Requests {
  /** The question that the next prompt answers, where the editor has no other way to ask it. */
  awaited: string | undefined;
  readonly #open = new Map<string, AbortController>();

  constructor(
    private readonly link: Link,
    private readonly narrator: Narrator,
    private readonly turn: { yield(): void; cancel(): void },
  ) {}

  /** Asks what is new, and withdraws what no longer waits. */
  follow(): void {
    const { approvals, agentQuestions, questions } = this.link.state;
    const waiting = new Map<string, (signal: AbortSignal) => Promise<void>>();
    for (const each of approvals) waiting.set(each.id, (signal) => this.#approve(each, signal));
    // One at a time, since the next prompt can answer only one.
    for (const each of agentQuestions.slice(0, 1))
      waiting.set(each.id, (signal) => this.#askForAgent(each, signal));
    for (const each of questions)
      waiting.set(each.id, (signal) => this.#askForPlugin(each, signal));
    for (const [id, request] of this.#open) {
      if (waiting.has(id)) continue;
      this.#open.delete(id);
      request.abort();
      if (this.awaited === id) this.awaited = undefined;
    }
    for (const [id, ask] of waiting) {
      if (this.#open.has(id)) continue;
      const request = new AbortController();
      this.#open.set(id, request);
      ask(request.signal).catch((error: unknown) => {
        if (request.signal.aborted) return;
        // Nothing may wait for an answer that cannot come.
        this.narrator.notify(wordsOf(error), 'error');
        this.turn.cancel();
      });
    }
  }

  /** Returns whether the plan is to be carried out. */
  async offerPlan({ mode }: Plan, signal: AbortSignal): Promise<boolean> {
    const call = { title: t`Carry out the plan?`, kind: 'switch_mode' as const };
    const choices: Choice[] = [
      { optionId: 'accept', kind: 'allow_once', name: t`Carry it out, in the ${mode} mode` },
      { optionId: 'refuse', kind: 'reject_once', name: t`Keep planning` },
    ];
    return (await this.#choose(call, choices, signal).catch(() => undefined)) === 'accept';
  }

  async #approve(approval: Approval, signal: AbortSignal): Promise<void> {
    const { client, sessionId, cwd } = this.link;
    const { id: approvalId, kind, rules, asker } = approval;
    const call = {
      ...describeCall({ ...approval, toolKind: kind }, cwd),
      toolCallId: asker || kind === 'network' ? undefined : this.narrator.rowIdOf(approval.callId),
      content: [...contentOf(approval.preview, cwd), prose(say(approval.reason))],
    };
    const covered = kind === 'network' ? approval.summary : rules.join(', ');
    const always = covered
      ? t`Allow ${covered} for this session`
      : t`Allow this same call for this session`;
    const choices: Choice[] = [
      { optionId: 'allow', kind: 'allow_once', name: t`Allow` },
      { optionId: 'always', kind: 'allow_always', name: always },
      { optionId: 'deny', kind: 'reject_once', name: t`Deny` },
    ];
    const chosen = await this.#choose(call, choices, signal);
    if (chosen === undefined) return this.turn.cancel();
    const decision = chosen === 'allow' || chosen === 'always' ? chosen : 'deny';
    await client.call('approval/answer', { sessionId, approvalId, decision, scope: 'session' });
  }

  async #askForAgent(question: AgentQuestion, signal: AbortSignal): Promise<void> {
    const { client, sessionId, editor } = this.link;
    const { id: questionId, text, multiple, asker, callId } = question;
    const options = question.options.map((value) => ({ value, label: value }));
    const toolCallId = asker ? undefined : this.narrator.rowIdOf(callId);
    const answer = (given?: string) =>
      client.call('agentQuestion/answer', {
        sessionId,
        questionId,
        text: given?.trim() || undefined,
      });

    if (editor.showsForms) {
      const given = await this.#fillIn({ text, options, multiple }, signal, {
        toolCallId,
        takesText: true,
      });
      return answer([given ?? []].flat().join(', '));
    }
    if (options.length > 0 && !multiple) {
      const chosen = await this.#pick(
        { text, options },
        t`Answer in my own words`,
        signal,
        toolCallId,
      );
      if (chosen !== undefined) return answer(chosen);
    }
    signal.throwIfAborted();
    this.narrator.speak([text, ...options.map(({ label }) => `- ${label}`)].join('\n'));
    this.awaited = questionId;
    this.turn.yield();
  }

  async #askForPlugin(question: Question & { id: string }, signal: AbortSignal): Promise<void> {
    const { client, sessionId, editor } = this.link;
    const text = [question.title, question.text ?? ''].map(say).filter(Boolean).join('\n\n');
    const offered =
      question.type === 'confirm'
        ? [{ value: 'yes', label: t`Yes` }]
        : 'options' in question
          ? question.options
          : [];
    const options = offered.map(({ value, label = value }) => ({ value, label: say(label) }));
    const initial =
      question.type === 'input' || question.type === 'editor' ? question.initial : undefined;
    const inquiry = { text, options, multiple: question.type === 'multiSelect', initial };
    // The protocol forbids a form to ask for a secret.
    const fitsForm = editor.showsForms && !(question.type === 'input' && question.secret);

    let answer: string | string[] | undefined;
    if (question.type === 'confirm' || (question.type === 'select' && !fitsForm))
      answer = await this.#pick(inquiry, t`No`, signal);
    else if (fitsForm)
      answer = await this.#fillIn(inquiry, signal, { takesText: options.length === 0 });
    else
      this.narrator.notify(
        msg`This editor cannot ask "${question.title}", so it was left unanswered.`,
        'warning',
      );
    await client.call('question/answer', { sessionId, questionId: question.id, answer });
  }

  async #pick(
    { text, options }: Inquiry,
    refusal: string,
    signal: AbortSignal,
    toolCallId?: string,
  ) {
    const choices = options.map(({ label }, index): Choice => ({
      optionId: String(index),
      kind: 'allow_once',
      name: label,
    }));
    choices.push({ optionId: NONE, kind: 'reject_once', name: refusal });
    const chosen = await this.#choose({ toolCallId, title: text, kind: 'other' }, choices, signal);
    if (chosen === undefined) this.turn.cancel();
    return options.find((_option, index) => String(index) === chosen)?.value;
  }

  /** What was chosen, and after it what was typed. */
  async #fillIn(
    { text: message, options, multiple, initial }: Inquiry,
    signal: AbortSignal,
    { toolCallId, takesText }: { toolCallId?: string; takesText: boolean },
  ): Promise<string | string[] | undefined> {
    const listed = options.map(({ value, label }) => ({ const: value, title: label }));
    const properties: Record<string, acp.ElicitationPropertySchema> = {};
    if (listed.length > 0)
      properties.choice = multiple
        ? { type: 'array', title: t`Answer`, items: { anyOf: listed } }
        : { type: 'string', title: t`Answer`, oneOf: listed };
    if (takesText)
      properties.text = {
        type: 'string',
        title: listed.length > 0 ? t`Answer in my own words` : t`Answer`,
        default: initial,
      };
    const { editor, sessionId } = this.link;
    const form: acp.CreateElicitationRequest = {
      mode: 'form',
      sessionId,
      toolCallId,
      message,
      requestedSchema: { type: 'object', properties },
    };
    const response = await editor.connection.request('elicitation/create', form, until(signal));
    if (response.action !== 'accept') return undefined;
    const { choice = [], text = [] } = (response.content ?? {}) as JsonObject;
    const given = [choice, text].flat().filter((each) => typeof each === 'string');
    const said = given.filter(Boolean);
    return multiple || said.length > 1 ? said : (said[0] ?? given[0]);
  }

  /** The id of the choice, or `undefined` if the turn was cancelled. What has no row gets one meanwhile. */
  async #choose(
    call: Partial<acp.ToolCall> & { title: string },
    options: Choice[],
    signal: AbortSignal,
  ) {
    const { link } = this;
    const toolCall = { ...call, toolCallId: call.toolCallId ?? randomUUID() };
    if (!call.toolCallId)
      void link.update({ sessionUpdate: 'tool_call', ...toolCall, status: 'pending' });
    let chosen: string | undefined;
    try {
      const params: acp.RequestPermissionRequest = { sessionId: link.sessionId, toolCall, options };
      const { outcome } = await link.editor.connection.request(
        'session/request_permission',
        params,
        until(signal),
      );
      chosen = outcome.outcome === 'selected' ? outcome.optionId : undefined;
      return chosen;
    } finally {
      const isAllowed = options.some(
        ({ optionId, kind }) => optionId === chosen && kind !== 'reject_once',
      );
      const status = isAllowed ? 'completed' : 'failed';
      if (!call.toolCallId)
        void link.update({
          sessionUpdate: 'tool_call_update',
          toolCallId: toolCall.toolCallId,
          status,
        });
    }
  }
}

function until(cancellationSignal: AbortSignal): acp.SendRequestOptions {
  return { cancellationSignal, stopWaitingOnCancel: true };
}
