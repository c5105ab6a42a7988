// Whether the new text of a file looks like only a part of it.

export interface Doubt {
  kind: 'placeholder' | 'fragment';
  reason: string;
  /** Such as "30 of its 40 lines". */
  loss: string;
}

const FEWEST_LINES = 20;
const FEWEST_CHARACTERS = 2000;
const SMALLEST_SHARE = 0.4;
const SMALLEST_EXCERPT = 0.5;
const LONGEST_PLACEHOLDER = 160;
const ASIDE = /^(\/\/|#|\/\*|\{\/\*|<!--|--|;|%|\*|\(|\[|\.\.\.|…)|(\/\/|#|\/\*) *(\.\.\.|…)/;
const SPREAD = /^[[(]?\.\.\.\w+($|[,.;()[\]}:])/;
const REST = '(rest|remainder|remaining|everything else|others?|existing)';
const THINGS =
  '(code|file|content|function|method|class|import|line|implementation|logic|test|section|text)';
const LEFT_OUT = '(rest of|remaining|existing|previous|(\\w+ )?(unchanged|omitted)|same as)';
const ELLIPSIS = /^(\/\/|#|\/\*|<!--|--) *(\.\.\.|…)\W*$/;
const PLACEHOLDERS = [
  new RegExp(`\\b${REST}\\b.*\\b(unchanged|the same(?! \\w)|as (before|above|is)|omitted)\\b`),
  new RegExp(
    `^\\W*(the )?(rest|remainder) of (the |your |this )?(\\w+ )?${THINGS}\\w*( here)?\\W*$`,
  ),
  new RegExp(
    `^\\W*(keep |your )?(the )?(existing|previous|original) ${THINGS}\\w*( (goes )?here)\\W*$`,
  ),
  /(\.\.\.|…).*\b(rest|remaining|existing|previous|unchanged|omitted|truncated|same as)\b/,
  // Only at the start: "Wait for the remaining workers..." is an ordinary comment.
  new RegExp(`^\\W*((keep|all|the|your) )*${LEFT_OUT}\\b.*(\\.\\.\\.|…)`),
  ELLIPSIS,
  /\bfor brevity\b|^\W*(unchanged|no changes?( here)?|same as (before|above))\W*$/,
];

/** A text that was composed before the file was read `isBlind`: it cannot know what it drops. */
export function doubtAbout(before: string, after: string, isBlind = false): Doubt | undefined {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const [oldSet, freshSet] = [new Set(old), new Set(fresh)];
  const lost = old.filter((line) => !freshSet.has(line)).length;
  const loss = `${lost} of its ${old.length} lines`;
  // In a file that grows, "other fields stay the same" is more likely an ordinary comment.
  const isSuspect = (line: string) =>
    fresh.length < old.length || (/\.\.\.|…|\brest\b/i.test(line) && !ELLIPSIS.test(line));
  // So is a comment that takes the place of a single line.
  const placeholder =
    lost > 1 && fresh.find((line) => !oldSet.has(line) && isPlaceholder(line) && isSuspect(line));
  if (placeholder) {
    const reason = `"${placeholder}" would be written as it stands, and ${loss} would be lost.`;
    return { kind: 'placeholder', reason, loss };
  }
  // Size, and not likeness: a file that is rewritten in full keeps few of its lines either.
  const size = old.join('').length;
  const isExcerpt = fresh.filter((line) => oldSet.has(line)).length > fresh.length / 2;
  const isSmall = fresh.join('').length < size * (isExcerpt ? SMALLEST_EXCERPT : SMALLEST_SHARE);
  const isSlight = old.length < FEWEST_LINES && size < FEWEST_CHARACTERS;
  const shrinks = (isSmall && !isSlight) || (isBlind && fresh.length < old.length);
  if (!shrinks || lost <= old.length / 2) return undefined;
  return {
    kind: 'fragment',
    reason: `the new text is shorter, and ${loss} would be lost.`,
    loss,
  };
}

function linesOf(text: string): string[] {
  return text.split(/[\r\n]/).flatMap((line) => line.trim() || []);
}

function isPlaceholder(line: string): boolean {
  if (line.length > LONGEST_PLACEHOLDER || SPREAD.test(line)) return false;
  const isAside = ASIDE.test(line) || /^(the )?rest\b/i.test(line);
  return isAside && PLACEHOLDERS.some((pattern) => pattern.test(line.toLowerCase()));
}
