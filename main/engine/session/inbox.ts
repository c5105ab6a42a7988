import { randomUUID } from 'node:crypto';
import { CoppiceError } from '../../core/errors';
import type { Draft, SessionState } from '../contract/sessions';

export interface Letter extends Draft {
  id: string;
  author: string;
  /** False for the message that starts a run, which never shows as waiting. */
  queued: boolean;
}

const MOST_QUEUED = 50;

/** What waits for the next request: people's messages, and notes from Coppice and its plugins. */
export class Inbox {
  readonly notes: string[] = [];
  #letters: Letter[] = [];

  get isEmpty(): boolean {
    return this.notes.length === 0 && this.#letters.length === 0;
  }

  get first(): Letter | undefined {
    return this.#letters[0];
  }

  get queue(): SessionState['queue'] {
    const queued = this.#letters.filter((letter) => letter.queued);
    return queued.map(({ id, text, images }) => ({ id, text, imageCount: images.length }));
  }

  add(letter: Omit<Letter, 'id'>): string {
    if (this.#letters.length >= MOST_QUEUED) {
      throw new CoppiceError(
        'usage',
        `${MOST_QUEUED} messages are waiting. Let the agent catch up.`,
      );
    }
    const id = randomUUID();
    this.#letters.push({ ...letter, id });
    return id;
  }

  take(id: string): Draft | undefined {
    const letter = this.#letters.find((each) => each.id === id);
    this.#letters = this.#letters.filter((each) => each !== letter);
    return letter && { text: letter.text, images: letter.images };
  }

  takeAll(): Draft[] {
    return this.#letters.splice(0).map(({ text, images }) => ({ text, images }));
  }
}
