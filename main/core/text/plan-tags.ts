// A model proposes a plan by putting it between these tags, which people are never shown.
export const PLAN_TAGS = { open: '<proposed_plan>', close: '</proposed_plan>' };

// A tag in the middle of a sentence only speaks of one.
const OPENING = /^[ \t]*<proposed_plan>[ \t]*\n?/m;
const CLOSING = /\n?<\/proposed_plan>/;

export function proposesPlan(reply: string): boolean {
  return OPENING.test(reply);
}

export function withoutPlanTags(reply: string): string {
  return proposesPlan(reply) ? reply.replace(OPENING, '').replace(CLOSING, '') : reply;
}
