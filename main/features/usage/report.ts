import { addUsage, NO_USAGE, type Usage } from '../../core/messages';
import type { Settings } from '../../platform/config/schema';
import { overriddenCost } from '../../providers/prices';
import { dayOf, type SpendingLog, type Tally } from '../../providers/spending-log';

export interface Totals extends Omit<Usage, 'cost'> {
  requests: number;
  /** US dollars. `null` if the price of any of the requests is unknown. */
  cost: number | null;
  /** The cost of the requests whose price is known. */
  knownCost: number;
  /** Requests whose price is unknown. */
  unpriced: number;
  /** Requests whose tokens the provider did not count. */
  estimated: number;
}

export interface UsageReport {
  total: Totals;
  /** Every day of the period, ending with today. */
  days: (Totals & { day: string })[];
  /** These two have the dearest first. */
  models: (Totals & { model: string })[];
  purposes: (Totals & { purpose: string })[];
  /** US dollars. `null` is no limit. */
  budget: { perRun: number | null; perDay: number | null };
}

export async function reportOn(spending: SpendingLog, length: number, settings: Settings) {
  const recorded = new Set(await spending.days());
  const now = new Date();
  const days: UsageReport['days'] = [];
  const all: Tally[] = [];
  for (let back = length - 1; back >= 0; back--) {
    const day = dayOf(new Date(now.getFullYear(), now.getMonth(), now.getDate() - back, 12));
    const tallies = recorded.has(day) ? await spending.tallies(day) : [];
    days.push({ day, ...totalsOf(tallies, settings) });
    all.push(...tallies);
  }
  const groupedBy = (key: 'model' | 'purpose') =>
    [...new Set(all.map((tally) => tally[key]))]
      .map((name) => {
        const group = all.filter((tally) => tally[key] === name);
        return [name, totalsOf(group, settings)] as const;
      })
      .sort(([, a], [, b]) => b.knownCost - a.knownCost || b.requests - a.requests);
  const { perRun, perDay } = settings.budget ?? {};
  return {
    total: totalsOf(all, settings),
    days,
    models: groupedBy('model').map(([model, totals]) => ({ model, ...totals })),
    purposes: groupedBy('purpose').map(([purpose, totals]) => ({ purpose, ...totals })),
    budget: { perRun: perRun || null, perDay: perDay || null },
  } satisfies UsageReport;
}

/** A price that the user has given since fills in for one that was unknown. */
export function totalsOf(tallies: Tally[], settings: Settings): Totals {
  let [requests, estimated, unpriced, knownCost, usage] = [0, 0, 0, 0, NO_USAGE];
  for (const tally of tallies) {
    const cost = tally.cost ?? overriddenCost(tally.model, tally.usage, settings);
    requests += tally.requests;
    estimated += tally.estimated;
    usage = addUsage(usage, tally.usage);
    if (cost === undefined) unpriced += tally.requests;
    else knownCost += cost;
  }
  const cost = unpriced > 0 ? null : knownCost;
  return { requests, ...usage, cost, knownCost, unpriced, estimated };
}
