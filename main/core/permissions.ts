/** From strictest to loosest. */
export const MODES = ['ask', 'review', 'edits', 'auto'] as const;
export type Mode = (typeof MODES)[number];

export interface Verdict {
  decision: 'allow' | 'ask' | 'deny';
  reason: string;
  /** What decided. A hook may loosen only what the mode decided. */
  source: 'mode' | 'path' | 'user' | 'hook';
}

const STRICTNESS = { allow: 0, ask: 1, deny: 2 };

/** The verdict that stands after a hook has proposed another. */
export function reviseVerdict(current: Verdict, proposed: Omit<Verdict, 'source'>): Verdict {
  // Plugins are plain JavaScript: a decision that is none of the three must not pass for a yes.
  if (!Object.hasOwn(STRICTNESS, proposed.decision)) {
    throw new Error(`"${proposed.decision}" is not allow, ask or deny.`);
  }
  const change = STRICTNESS[proposed.decision] - STRICTNESS[current.decision];
  const mayLoosen = current.source === 'mode' && current.decision === 'ask';
  return change > 0 || (change < 0 && mayLoosen) ? { ...proposed, source: 'hook' } : current;
}
