import { createInterface } from 'node:readline';
import * as z from 'zod';
import type { Approval, Client } from '../../contract';
import { parseObject } from '../../core/json';
import { describeIssues } from '../../core/text/issues';
import { PhrasedError, wordsOf } from '../../core/text/phrase';
import type { Reporter } from './reporters';

const controlLine = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('approval'),
    id: z.string(),
    decision: z.enum(['allow', 'always', 'deny']),
    feedback: z.string().nullish(),
  }),
  z.object({ type: z.literal('message'), text: z.string() }),
  z.object({ type: z.literal('abort') }),
]);

/** Answers a headless run's approvals: from the parent process if there is one, else with a no. */
export class Control {
  /** Requests that have been printed and not yet answered. */
  readonly #asked = new Set<string>();
  #seen = new Set<string>();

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
    for (const id of this.#asked) this.#refuse(id);
  }

  update(waiting: Approval[], cwd: string): void {
    for (const id of this.#asked) {
      if (waiting.some((approval) => approval.id === id)) continue;
      this.#asked.delete(id);
      this.report({ type: 'approval_cancelled', id });
    }
    const fresh = waiting.filter(({ id }) => !this.#seen.has(id));
    this.#seen = new Set(waiting.map(({ id }) => id));
    for (const { id, callId, tool, args, reason } of fresh) {
      if (this.attended) {
        this.#asked.add(id);
        this.report({ type: 'approval_request', id, callId, tool, args, reason, cwd });
      } else this.#refuse(id);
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
    else {
      if (!this.#asked.delete(line.id)) throw new Error(`No approval "${line.id}" is waiting.`);
      const answer = { sessionId, approvalId: line.id, decision: line.decision };
      await client.call('approval/answer', { ...answer, feedback: line.feedback ?? undefined });
    }
  }

  #refuse(approvalId: string): void {
    this.#asked.delete(approvalId);
    const answer = { sessionId: this.sessionId, approvalId, decision: 'unattended' as const };
    // It fails only if the run was stopped meanwhile, which settles the call too.
    this.client.call('approval/answer', answer).catch(() => undefined);
  }
}
