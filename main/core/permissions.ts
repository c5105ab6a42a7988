import { msg, PhrasedError, type Words } from './text/phrase';

/** From strictest to loosest. */
export const MODES = ['plan', 'ask', 'review', 'edits', 'agent', 'auto'] as const;
export type Mode = (typeof MODES)[number];

// What other agents call the same modes.
const MODE_ALIASES = new Map<string, Mode>([
  ['default', 'review'],
  ['acceptedits', 'edits'],
  ['bypasspermissions', 'auto'],
]);

/** The mode that goes by this name, in any letter case. */
export function modeNamed(name: string): Mode | undefined {
  const lower = name.toLowerCase();
  return MODES.find((mode) => mode === lower) ?? MODE_ALIASES.get(lower);
}

/** Whether going from `other` to `mode` only tightens. */
export function isStricter(mode: Mode, other: Mode): boolean {
  // Plan reads unasked where ask does not, and edits writes unjudged where agent does not.
  if ((mode === 'plan' && other === 'ask') || (mode === 'edits' && other === 'agent')) return false;
  return MODES.indexOf(mode) < MODES.indexOf(other);
}

export interface Verdict {
  decision: 'allow' | 'ask' | 'deny';
  reason: Words;
  /** What decided. A hook may loosen only what the mode decided. */
  source: 'mode' | 'rule' | 'path' | 'command' | 'sandbox' | 'judge' | 'hook' | 'checkpoint';
  /** A denial that a hook may turn into a question. */
  soft?: boolean;
}

export type ProposedVerdict = Pick<Verdict, 'decision' | 'reason'>;

const STRICTNESS = { allow: 0, ask: 1, deny: 2 };

/** The verdict that stands after a hook has proposed another. */
export function reviseVerdict(current: Verdict, { decision, reason }: ProposedVerdict): Verdict {
  // Plugins are plain JavaScript: a decision that is none of the three must not pass for a yes.
  if (!Object.hasOwn(STRICTNESS, decision)) {
    throw new PhrasedError(msg`"${decision}" is not allow, ask or deny.`);
  }
  const revised: Verdict = { decision, reason, source: 'hook' };
  if (current.soft) return decision === 'allow' ? { ...revised, decision: 'ask' } : revised;
  const change = STRICTNESS[decision] - STRICTNESS[current.decision];
  const mayLoosen = current.source === 'mode' && current.decision === 'ask';
  if (change > 0 || (change < 0 && mayLoosen)) return revised;
  // A hook that insists on the mode's question keeps later hooks from answering it.
  return change === 0 && mayLoosen ? revised : current;
}
