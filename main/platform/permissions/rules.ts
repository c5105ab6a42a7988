// The syntax of rules: `tool` or `tool(pattern)`.
import { msg, type Words } from '../../core/text/phrase';
import { flawOf, readingsOf, type Reading } from './spellings';

/** From strictest to loosest, which is also the order in which they apply. */
export const RULE_LISTS = ['deny', 'softDeny', 'ask', 'allow'] as const;
export type RuleList = (typeof RULE_LISTS)[number];

export interface Rule {
  list: RuleList;
  /** As the user wrote it. */
  text: string;
  /** In lower case. May hold `*`. */
  tool: string;
  pattern: string | undefined;
  /** Where it comes from, for the user. */
  source: Words;
  /** Where the folder that a pattern of paths starts from really is. */
  realBase?: string;
}

const LONGEST_RULE = 4000;
export const RULE_SYNTAX = msg`expected tool or tool(pattern), such as bash(git status*)`;

export function splitRule(text: string): Reading | undefined {
  if (text.length > LONGEST_RULE) return undefined;
  const [, tool, pattern] = /^([\w*.-]+)\s*(?:\(([^]*)\))?$/.exec(text.trim()) ?? [];
  if (tool === undefined || pattern?.trim() === '') return undefined;
  return { tool: tool.toLowerCase(), pattern: pattern?.trim() };
}

/** What is wrong with a rule, as a clause. An allow rule that never matches does no harm. */
export function problemWith(text: string, list: RuleList): Words | undefined {
  const parts = splitRule(text);
  if (!parts) return RULE_SYNTAX;
  return list === 'allow' ? undefined : flawOf(parts);
}

/** One for each reading of each text. The settings schema has already refused what is not a rule. */
export function rulesOf(
  lists: Partial<Record<RuleList, readonly string[]>> | undefined,
  source: Words,
): Rule[] {
  return RULE_LISTS.flatMap((list) =>
    (lists?.[list] ?? []).flatMap((text) => {
      const parts = splitRule(text);
      const readings = parts ? readingsOf(parts, list !== 'allow') : [];
      return readings.map((reading) => ({ list, text, source, ...reading }));
    }),
  );
}

export function namesTool(rule: Rule, name: string): boolean {
  const lower = name.toLowerCase();
  // `mcp__github` is how other agents name all of a server's tools.
  const wholeServer = /^mcp__(?!.*__)/.test(rule.tool) && lower.startsWith(`${rule.tool}__`);
  return wholeServer || matchesWildcards(rule.tool, lower);
}

/** `*` is any text and `\*` is a star. Never backtracks, whatever the pattern. */
export function matchesWildcards(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern
    .split(/(?<!\\)\*/)
    .map((piece) => piece.replaceAll('\\*', '*'));
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

export function hasWildcard(pattern: string): boolean {
  return /(?<!\\)\*/.test(pattern);
}

/** The pattern that matches this text alone. */
export function escapeWildcards(text: string): string {
  return text.replaceAll('*', '\\*');
}
