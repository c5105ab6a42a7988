import { setImmediate as breathe } from 'node:timers/promises';
import type { Usage } from '../../core/messages';
import type { Entry } from '../../engine/log/entries';
import type { Session } from '../../engine/session/session';
import type { Settings } from '../../platform/config/schema';
import { priceOf, type UsedModel } from '../../providers/prices';

interface Spent {
  /** US dollars, for the requests whose price is known. */
  known: number;
  /** The models whose price is not. */
  unpriced: Set<string>;
}

const PRICED_IN_ONE_GO = 200;

/** In US dollars. `null` if the price of a model that it has used is unknown. */
export async function costOf({ journal, workspace }: Session): Promise<number | null> {
  const { known, unpriced } = await spentIn(journal.log.tree.all, workspace.configuration.settings);
  return unpriced.size > 0 ? null : known;
}

/** Request by request, since some prices rise with a request's length. */
export async function spentIn(entries: Iterable<Entry>, settings: Settings): Promise<Spent> {
  const requests = [...entries].flatMap((entry): (UsedModel & { usage?: Usage })[] => {
    if (entry.type === 'usage') return [entry];
    return entry.type === 'message' && entry.message.role === 'assistant' ? [entry.message] : [];
  });
  // A side request's entry does not name its API.
  const apis = new Map(requests.flatMap(({ model, api }) => (api ? [[model, api] as const] : [])));
  const spent: Spent = { known: 0, unpriced: new Set() };
  for (const [index, { model, usage }] of requests.entries()) {
    if (index % PRICED_IN_ONE_GO === PRICED_IN_ONE_GO - 1) await breathe();
    if (!usage) continue;
    const priced = await priceOf({ model, api: apis.get(model) }, usage, settings);
    if (priced) spent.known += priced.cost;
    else spent.unpriced.add(model);
  }
  return spent;
}
