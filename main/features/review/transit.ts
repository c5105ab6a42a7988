import { Emitter } from '../../core/emitter';
import type { Session } from '../../engine/session/session';
import { carriedBy, mayCarryComments } from './message';
import type { Thread } from './record';

interface Letter {
  sessionId: string;
  text: string;
}

/**
 * The messages with comments that are on their way to an agent. They are read from the inboxes, so
 * a comment waits again whatever takes its message out of one: a stop, an edit, a guard or a rewind.
 */
export class Transit {
  readonly changed = new Emitter();
  readonly #waiting = new Map<string, Letter[]>();
  /** In an agent's log, and not yet noted in the review's record. */
  readonly #arrived = new Set<Letter>();

  /** Gives a copy of a thread in which what is now on its way counts as sent. */
  get marker(): (thread: Thread) => Thread {
    const letters = [...this.#arrived, ...[...this.#waiting.values()].flat()];
    return (thread) => {
      const comments = thread.comments.map((comment) => {
        const only = { ...thread, comments: [comment] };
        const letter = letters.find(({ text }) => carriedBy(text, only).length > 0);
        return letter ? { ...comment, sentTo: letter.sessionId, isQueued: true } : comment;
      });
      return { ...thread, comments };
    };
  }

  look({ id: sessionId, inbox }: Session): void {
    const texts = inbox.messages.map(({ text }) => text).filter(mayCarryComments);
    const before = this.#waiting.get(sessionId) ?? [];
    if (texts.length === before.length && texts.every((it, at) => it === before[at]?.text)) return;
    if (texts.length === 0) this.#waiting.delete(sessionId);
    else
      this.#waiting.set(
        sessionId,
        texts.map((text) => ({ sessionId, text })),
      );
    this.changed.emit();
  }

  forget(sessionId: string): void {
    if (this.#waiting.delete(sessionId)) this.changed.emit();
  }

  async arrive(letter: Letter, note: () => Promise<void>): Promise<void> {
    this.#arrived.add(letter);
    await note().finally(() => this.#arrived.delete(letter));
    this.changed.emit();
  }
}
