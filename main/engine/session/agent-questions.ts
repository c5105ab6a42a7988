import { randomUUID } from 'node:crypto';
import { CoppiceError } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { Journal } from '../log/journal';
import type { AgentQuestion } from './approval-contract';
import { askerOf, shownOn, type Asker } from './approvals';

/** An empty text leaves the choice to the agent. `unattended` comes from a client with nobody to ask. */
type QuestionOutcome = { text: string; author: string } | 'unattended';

interface Pending {
  question: AgentQuestion;
  /** The log of the session that asks, which its run holds. */
  journal: Journal;
  settle: (outcome: QuestionOutcome) => void;
}

/** What agents have asked a person. A session's children share them, as they do its approvals. */
export class AgentQuestions {
  readonly #pending = new Map<string, Pending>();

  constructor(private readonly onChange: () => void) {}

  get waiting(): AgentQuestion[] {
    return [...this.#pending.values()].map(({ question }) => question);
  }

  waitingFor(session: { id: string; origin?: unknown }): AgentQuestion[] {
    return shownOn(session, this.waiting);
  }

  /** Rejects if the signal aborts. */
  async ask(
    asked: Omit<AgentQuestion, 'id' | 'asker'>,
    session: Asker,
    signal: AbortSignal,
  ): Promise<QuestionOutcome> {
    const { journal } = session;
    // The wait may be long, and the reply that led to it should not be lost meanwhile.
    await journal.log.flush();
    signal.throwIfAborted();
    const question = { ...asked, id: randomUUID(), asker: askerOf(session) };
    const settled = new Promise<QuestionOutcome>((settle) =>
      this.#pending.set(question.id, { question, journal, settle }),
    );
    this.onChange();
    try {
      return await untilAborted(settled, signal);
    } finally {
      if (this.#pending.delete(question.id)) this.onChange();
    }
  }

  /** The first answer wins. */
  settle(id: string, outcome: QuestionOutcome): void {
    const pending = this.#pending.get(id);
    if (!pending) throw CoppiceError.notFound`That question no longer waits.`;
    const { question, journal, settle } = pending;
    if (typeof outcome === 'object')
      journal.append({ type: 'answer', callId: question.callId, ...outcome });
    this.#pending.delete(id);
    settle(outcome);
    this.onChange();
  }
}
