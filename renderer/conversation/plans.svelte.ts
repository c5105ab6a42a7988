import { SvelteMap } from 'svelte/reactivity';
import type { Plan } from '../backend/contract';
import type { Session } from './session.svelte';

/** The plan that a session's card shows, by the id of the session. */
export const shownPlans = new SvelteMap<string, Plan>();

/** The user's edits, by session and plan. They outlast a look at another session. */
export const editedPlans = new SvelteMap<string, string>();

export function draftKey(sessionId: string): string {
  return `${sessionId} ${shownPlans.get(sessionId)?.text}`;
}

/** The items of the transcript, less the reply that the plan's card shows in its place. */
export function itemsBesidePlan({ id, items }: Session): Session['items'] {
  const plan = shownPlans.get(id);
  const last = items.at(-1);
  const isShown = last?.kind === 'text' && last.text.trim() === plan?.text;
  return isShown ? items.slice(0, -1) : items;
}
