// Falls from an effort that a model refuses to the nearest that it takes.
import { THINKING_LEVELS, type ThinkingLevel } from '../core/models';
import type { DialectSettings } from '../platform/config/sections/providers';
import { UNKNOWN_PARAMETER } from './refusals';

/** What to try if a refusal names no levels. After these, the choice is left to the provider. */
const NEXT_LEVEL: Partial<Record<ThinkingLevel, ThinkingLevel>> = {
  max: 'xhigh',
  xhigh: 'high',
  off: 'low',
};

/** `refused` ends with the level that `refusal` is about. */
export function lessonOnEffort(
  wanted: ThinkingLevel,
  refused: ThinkingLevel[],
  refusal: string,
): DialectSettings {
  const named = levelsNamedIn(refusal);
  if (named.length === 0 && UNKNOWN_PARAMETER.test(refusal))
    return { send: { reasoning_effort: false } };
  const untried = (level: ThinkingLevel) => !refused.includes(level);
  const fallback = NEXT_LEVEL[refused.at(-1) ?? wanted];
  const next = nearestLevel(wanted, named.filter(untried)) ?? fallback;
  if (next && untried(next)) return { efforts: { [wanted]: next } };
  return { efforts: { [wanted]: 'default' } };
}

/** Of two that are as near, the lower. Thinking is never turned off unasked. */
export function nearestLevel(wanted: ThinkingLevel, levels: ThinkingLevel[]) {
  const distance = (level: ThinkingLevel) =>
    Math.abs(THINKING_LEVELS.indexOf(level) - THINKING_LEVELS.indexOf(wanted) + 0.1);
  return levels
    .filter((level) => level !== 'off' || wanted === 'off')
    .sort((a, b) => distance(a) - distance(b))[0];
}

function levelsNamedIn(message: string): ThinkingLevel[] {
  const words: string[] = message.match(/\w+/g) ?? [];
  return THINKING_LEVELS.filter((level) => words.includes(level === 'off' ? 'none' : level));
}
