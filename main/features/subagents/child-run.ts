import type { RunEnd } from '../../core/loop';
import { callsOf, textOf } from '../../core/messages';
import { msg } from '../../core/text/phrase';
import { isGuest, nameOf, PARENT } from '../../engine/log/authors';
import type { Session } from '../../engine/session/session';
import type { Row, SubagentStep } from '../../engine/session/transcript';

const SHOWN_STEPS = 5;

/** One run of a subagent, as its parent sees it. The parent's log must be held throughout. */
export class ChildRun {
  latestSteps: SubagentStep[] = [];
  stepCount = 0;
  /** Resolves once the first message has been taken, so that later ones queue behind it. */
  sending: Promise<unknown> = Promise.resolve();

  #lastWords = '';
  readonly #answers: string[] = [];

  constructor(
    private readonly parent: Session,
    readonly child: Session,
  ) {}

  /** A hook may have made it go on after it had reported, so every answer counts. */
  reportAfter({ cause }: RunEnd): string {
    return (cause === 'done' && this.#answers.join('\n\n')) || this.#lastWords;
  }

  /** Closes the child afterwards. */
  async run(text: string, author: string, signal: AbortSignal): Promise<RunEnd> {
    const { child } = this;
    this.#passOnEntries();
    const ended = new Promise<RunEnd>((resolve) =>
      child.events.on((event) => {
        if (event.type === 'run_end') resolve(event.end);
        else if ('rows' in event) this.#follow(event.rows);
      }),
    );
    const stop = () => void this.stop();
    signal.addEventListener('abort', stop);
    try {
      signal.throwIfAborted();
      await (this.sending = child.send({ text, images: [] }, author));
      return await ended;
    } finally {
      signal.removeEventListener('abort', stop);
      await child.close();
    }
  }

  /** The child has no composer to give unread messages back to, so the parent shows them. */
  async stop(stoppedBy?: string): Promise<void> {
    const { inbox, handle } = this.child;
    const { agent } = handle.info();
    for (const { id, author, text } of inbox.messages) {
      inbox.take(id);
      if (author === PARENT) continue;
      const notice = isGuest(author)
        ? msg`The subagent ${agent} was stopped before it read a message from ${nameOf(author)}: ${text}`
        : msg`The subagent ${agent} was stopped before it read a message: ${text}`;
      this.parent.handle.notify(notice, 'warning');
    }
    await this.child.stop(stoppedBy);
  }

  #passOnEntries(): void {
    const { parent, child } = this;
    child.journal.appended.on((entry) => {
      const reply = entry.type === 'message' && entry.message.role === 'assistant' && entry.message;
      const words = reply && textOf(reply.content).trim();
      if (words) this.#lastWords = words;
      if (words && callsOf(reply).length === 0) this.#answers.push(words);
      const { model, usage } = reply || (entry.type === 'usage' ? entry : {});
      if (model && usage)
        parent.journal.append({ type: 'usage', purpose: 'subagent', model, usage });
      if (entry.type === 'notice' && entry.level !== 'info')
        parent.handle.notify(msg`${child.handle.info().agent}: ${entry.text}`, entry.level);
    });
  }

  #follow(rows: Row[]): void {
    const calls = rows.filter((row) => row.kind === 'tool');
    if (calls.length === 0) return;
    for (const { id, tool, summary, outcome } of calls) {
      const state = outcome ? (outcome.isError ? 'failed' : 'done') : 'running';
      const step = { id, tool, summary, state } as const;
      const others = this.latestSteps;
      if (outcome) this.latestSteps = others.map((each) => (each.id === id ? step : each));
      else [this.latestSteps, this.stepCount] = [[...others, step], this.stepCount + 1];
    }
    this.latestSteps = this.latestSteps.slice(-SHOWN_STEPS);
    this.parent.publish();
  }
}
