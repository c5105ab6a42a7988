// What a decision is made from, and the steps that all kinds of call share.
import type { Mode, Verdict } from '../../core/permissions';
import { msg, type Words } from '../../core/text/phrase';
import type { ToolKind } from '../../core/tools';
import type { PresetName } from '../config/schema';
import type { Folders } from './globs';
import type { Rule, RuleList } from './rules';

export interface Policy {
  mode: Mode;
  rules: Rule[];
  presets: PresetName[];
  folders: Folders;
  sandbox: {
    active: boolean;
    strict: boolean;
    /** Plan mode leaves it to the sandbox, which is read-only then, to keep commands from changing anything. */
    triesCommands?: boolean;
  };
}

/** The verdict on one part of a call. */
export interface Finding extends Verdict {
  part: Words;
  /** The allow rule for this part and no other. */
  exactRule?: string;
  /** An allow rule for parts like it. */
  widerRule?: string;
}

/** What a rule of the user's and one of a preset have in common. */
export interface Match {
  list: RuleList;
  text: Words;
  source: Words;
}

const LONGEST_PART_SHOWN = 80;
const ASKED_IN_PLAN = ['web_fetch', 'web_search', 'job_kill'];
const ASKS_ABOUT: Record<ToolKind, (mode: Mode) => Words> = {
  read: (mode) => msg`The ${mode} mode asks about reads.`,
  edit: (mode) => msg`The ${mode} mode asks about edits.`,
  exec: (mode) => msg`The ${mode} mode asks about commands.`,
  other: (mode) => msg`The ${mode} mode asks about this tool.`,
};

export function quoted(part: Words): string {
  const line = String(part).replace(/\s+/g, ' ');
  const start = line.slice(0, LONGEST_PART_SHOWN).replace(/[\ud800-\udbff]$/, '');
  return `"${start}${start === line ? '' : '…'}"`;
}

export function asking(source: Finding['source'], reason: Words, part: Words): Finding {
  return { decision: 'ask', reason, source, part };
}

export function byRule({ list, text, source }: Match, part: Words): Finding {
  const call = quoted(part);
  const reason = {
    deny: msg`The rule ${text} (${source}) denies ${call}.`,
    softDeny: msg`The rule ${text} (${source}) refuses ${call}.`,
    ask: msg`The rule ${text} (${source}) asks about ${call}.`,
    allow: msg`The rule ${text} (${source}) allows ${call}.`,
  }[list];
  if (list === 'softDeny') return { decision: 'deny', soft: true, reason, source: 'rule', part };
  return { decision: list, reason, source: 'rule', part };
}

/**
 * The web tools change nothing, but what they send leaves the machine, so plan mode asks. So it does
 * about stopping a job, since it lets agents start them.
 */
export function byModeForTool(mode: Mode, kind: ToolKind, tool: string): Finding {
  const isAsked = mode === 'plan' && kind === 'other' && ASKED_IN_PLAN.includes(tool);
  return isAsked ? asking('mode', ASKS_ABOUT.other(mode), tool) : byMode(mode, kind, tool);
}

export function byMode(mode: Mode, kind: ToolKind, part: Words, sandboxed = false): Finding {
  if (mode === 'plan' && kind !== 'read') {
    const reason = msg`Plan mode only reads and searches, so it refuses ${quoted(part)}.`;
    return { decision: 'deny', reason, source: 'mode', part };
  }
  const allows =
    mode === 'auto' ||
    (kind === 'read' && mode !== 'ask') ||
    (mode === 'edits' && (kind === 'edit' || sandboxed));
  const reason = allows
    ? sandboxed
      ? msg`The ${mode} mode allows it inside the sandbox.`
      : msg`The ${mode} mode allows it.`
    : ASKS_ABOUT[kind](mode);
  return { decision: allows ? 'allow' : 'ask', reason, source: 'mode', part };
}

/**
 * Of equal decisions, the one stands that is hardest to change: a question of a rule before one
 * that the judge may answer, and the mode's yes, which a second opinion may check, before a rule's.
 */
function strictness({ decision, source, soft }: Verdict): number {
  if (decision === 'deny') return soft ? 5 : 6;
  if (decision === 'ask') return source === 'mode' ? 2 : source === 'rule' ? 4 : 3;
  return source === 'mode' ? 1 : 0;
}

export function strictest(first: Finding, ...others: Finding[]): Finding {
  return others.reduce((a, b) => (strictness(b) > strictness(a) ? b : a), first);
}

/** The order: deny, softDeny, ask, allow, mode. Nothing lifts the refusal of plan mode. */
export function inOrder(matches: Match[], fallback: Finding): Finding {
  const [first, ...others] = matches.map((match) => byRule(match, fallback.part));
  if (!first) return fallback;
  return strictest(first, ...others, ...(fallback.decision === 'deny' ? [fallback] : []));
}
