import { SvelteMap } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { Plan } from '../backend/contract';
import type { Draft } from '../composer/draft.svelte';
import { Typed } from '../ui/typed.svelte';
import type { Session } from './session.svelte';

/** The plan that a session's card shows, by the id of the session. */
export const shownPlans = new SvelteMap<string, Plan>();

/** What the user has written on a session's plan. */
export class PlanDraft {
  /** What should change, for sending the plan back. */
  readonly feedback: Typed<string>;
  readonly #edit: Typed<{ original: string; text: string } | null>;

  constructor(private readonly sessionId: string) {
    this.feedback = new Typed(`planFeedback:${sessionId}`, '');
    this.#edit = new Typed(`plan:${sessionId}`, null);
  }

  /** The user's version of the plan that is shown. */
  get edited(): string | undefined {
    const edit = this.#edit.value;
    return edit?.original === this.#original ? edit?.text : undefined;
  }

  set edited(text: string | undefined) {
    const original = this.#original;
    const differs = text !== undefined && original !== undefined && text !== original;
    this.#edit.value = differs ? { original, text } : null;
  }

  /** Their version of an earlier plan, which the agent replaced before that was sent. */
  get superseded(): string | undefined {
    return this.edited === undefined ? this.#edit.value?.text : undefined;
  }

  get #original(): string | undefined {
    return shownPlans.get(this.sessionId)?.text;
  }

  /** Feedback that was never sent goes to the composer's draft. */
  async accept(backend: Backend, composed: Draft, remark?: string): Promise<void> {
    const text = this.edited ?? this.#original;
    await backend.call('plan/accept', { sessionId: this.sessionId, text, remark });
    composed.restore([{ text: this.feedback.value, images: [] }]);
    this.clear();
  }

  clear(): void {
    this.#edit.clear();
    this.feedback.clear();
  }
}

/** The items of the transcript, less the reply that the plan's card shows in its place. */
export function itemsBesidePlan({ id, items }: Session): Session['items'] {
  const plan = shownPlans.get(id);
  const last = items.at(-1);
  const isShown = last?.kind === 'text' && last.text.trim() === plan?.text;
  return isShown ? items.slice(0, -1) : items;
}
