import type { Totals } from '../backend/contract';
import { t } from '../locale';

export function inputOf({ input, cacheRead, cacheWrite }: Totals): number {
  return input + cacheRead + cacheWrite;
}

export function tokensOf(totals: Totals): number {
  return inputOf(totals) + totals.output;
}

export function cacheHitsOf(totals: Totals): string {
  return t.usage.percent(totals.cacheRead / (inputOf(totals) || 1));
}

export function costOf({ cost, knownCost }: Totals): string {
  if (cost !== null) return t.usage.dollars(cost);
  return knownCost > 0 ? t.usage.partlyKnown(t.usage.dollars(knownCost)) : t.usage.unknown;
}
