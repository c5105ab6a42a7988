import { createInterface } from 'node:readline';
import * as z from 'zod';
import type { Client } from '../../contract';
import { parseObject } from '../../core/json';
import { describeIssues } from '../../core/text/issues';
import { PhrasedError, wordsOf } from '../../core/text/phrase';
import type { SessionState } from '../../engine/session/contract';
import type { HeadlessEvent } from './events';
import type { Reporter } from './reporters';

const controlLine = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('approval'),
    id: z.string(),
    decision: z.enum(['allow', 'always', 'deny']),
    feedback: z.string().nullish(),
  }),
  z.object({ type: z.literal('answer'), id: z.string(), text: z.string() }),
  z.object({ type: z.literal('message'), text: z.string() }),
  z.object({ type: z.literal('abort') }),
]);

type Kind = 'approval' | 'question';

/** Answers a headless run's approvals and questions through the parent process, or says that nobody can. */
export class Control {
  /** Requests that have been printed and not yet answered. */
  readonly #asked = { approval: new Set<string>(), question: new Set<string>() };
  readonly #seen = { approval: new Set<string>(), question: new Set<string>() };

  constructor(
    private readonly client: Client,
    private readonly sessionId: string,
    private readonly report: Reporter,
    private attended: boolean,
  ) {}

  /** Lines are obeyed in order, so a message sent before an answer is delivered with its result. */
  async listen(): Promise<void> {
    for await (const line of createInterface({ input: process.stdin })) {
      if (!line.trim()) continue;
      await this.#obey(line).catch((error: unknown) => {
        this.report({ type: 'control_error', error: wordsOf(error) });
      });
    }
    this.attended = false;
    for (const kind of ['approval', 'question'] as const)
      for (const id of this.#asked[kind]) this.#refuse(kind, id);
  }

  update({ approvals, agentQuestions }: Partial<SessionState>, cwd: string): void {
    if (approvals)
      this.#follow('approval', approvals, ({ id, callId, tool, args, reason }) => ({
        type: 'approval_request',
        id,
        callId,
        tool,
        args,
        reason,
        cwd,
      }));
    if (agentQuestions)
      this.#follow('question', agentQuestions, ({ id, callId, text, options, multiple }) => ({
        type: 'question_request',
        id,
        callId,
        question: text,
        ...(options.length > 0 && { options, multiple }),
      }));
  }

  #follow<Card extends { id: string }>(
    kind: Kind,
    waiting: Card[],
    requestFor: (card: Card) => HeadlessEvent,
  ): void {
    const ids = new Set(waiting.map(({ id }) => id));
    for (const id of this.#asked[kind]) {
      if (ids.has(id)) continue;
      this.#asked[kind].delete(id);
      this.report({ type: `${kind}_cancelled`, id });
    }
    const fresh = waiting.filter(({ id }) => !this.#seen[kind].has(id));
    this.#seen[kind] = ids;
    for (const card of fresh) {
      if (this.attended) {
        this.#asked[kind].add(card.id);
        this.report(requestFor(card));
      } else this.#refuse(kind, card.id);
    }
  }

  async #obey(text: string): Promise<void> {
    const { client, sessionId } = this;
    const object = parseObject(text);
    if (!object) throw new Error('The line is not a JSON object.');
    const { data: line, error } = controlLine.safeParse(object);
    if (!line) throw new PhrasedError(describeIssues(error));

    if (line.type === 'abort') await client.call('session/stop', { sessionId });
    else if (line.type === 'message')
      await client.call('session/send', { sessionId, text: line.text });
    else if (line.type === 'answer') {
      if (!line.text.trim()) throw new Error('The answer is empty.');
      if (!this.#asked.question.delete(line.id))
        throw new Error(`No question "${line.id}" is waiting.`);
      await client.call('agentQuestion/answer', {
        sessionId,
        questionId: line.id,
        text: line.text,
      });
    } else {
      if (!this.#asked.approval.delete(line.id))
        throw new Error(`No approval "${line.id}" is waiting.`);
      const answer = { sessionId, approvalId: line.id, decision: line.decision };
      await client.call('approval/answer', { ...answer, feedback: line.feedback ?? undefined });
    }
  }

  #refuse(kind: Kind, id: string): void {
    const { client, sessionId } = this;
    this.#asked[kind].delete(id);
    const refusal =
      kind === 'approval'
        ? client.call('approval/answer', { sessionId, approvalId: id, decision: 'unattended' })
        : client.call('agentQuestion/answer', { sessionId, questionId: id, unattended: true });
    // It fails only if the run was stopped meanwhile, which settles the call too.
    refusal.catch(() => undefined);
  }
}
