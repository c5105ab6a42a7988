import { untrack } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';
import type { SessionState } from '../backend/contract';
import { Typed } from '../ui/typed.svelte';

interface Reply {
  text?: string;
  /** What "Always" is to add, one rule a line. */
  rules?: string;
  ticked?: string[];
}

export type Cards = Pick<SessionState, 'approvals' | 'agentQuestions' | 'questions'>;

/** What has been put on a session's approvals and questions, by the id of the card. */
export class Replies {
  readonly #all: Typed<Record<string, Reply>>;
  readonly #onTheirWay = new SvelteSet<string>();

  constructor(key: string) {
    this.#all = new Typed(key, {});
  }

  to(cardId: string): Reply {
    return this.#all.value[cardId] ?? {};
  }

  change(cardId: string, changes: Reply): void {
    this.#all.value = { ...this.#all.value, [cardId]: { ...this.to(cardId), ...changes } };
  }

  /** The card goes before the engine answers, so only the answer tells whether the reply got there. */
  async send(cardId: string, delivery: Promise<unknown>): Promise<void> {
    this.#onTheirWay.add(cardId);
    try {
      await delivery;
      this.#take((id) => id === cardId);
    } finally {
      this.#onTheirWay.delete(cardId);
    }
  }

  /** Takes out the replies to cards that have gone, and returns their texts. */
  takeStranded({ approvals, agentQuestions, questions }: Cards): string[] {
    const cards = [...approvals, ...agentQuestions, ...questions];
    const awaited = [...cards.map(({ id }) => id), ...this.#onTheirWay];
    // Typing in another tab must not have this one, whose cards may be stale, look again.
    const stranded = untrack(() => this.#take((id) => !awaited.includes(id)));
    return stranded.flatMap(({ text }) => (text?.trim() ? text : []));
  }

  #take(isMeant: (cardId: string) => boolean): Reply[] {
    const all = Object.entries(this.#all.value);
    const taken = all.filter(([id]) => isMeant(id));
    if (taken.length > 0) this.#all.value = Object.fromEntries(all.filter(([id]) => !isMeant(id)));
    return taken.map(([, reply]) => reply);
  }
}
