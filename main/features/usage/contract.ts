import * as z from 'zod';
import { define, id } from '../../engine/api/define';
import { modelName } from '../../platform/config/schema';
import { scope } from '../models/contract';
import type { Totals, UsageReport } from './report';

export type { Totals, UsageReport };

const amount = z.number().min(0);

export const usageCommands = {
  /** Of all projects, for that many days up to today. */
  'usage/report': define<UsageReport>()('owner', () => ({
    ...scope,
    days: z.int().min(1).max(3660),
  })),
  /** In US dollars. `null` if the price of a model that it has used is unknown. */
  'usage/sessionCost': define<number | null>()('owner', { sessionId: id }),
  /** US dollars, into the user's settings. 0 is no limit. */
  'usage/saveBudget': define()('owner', { perRun: amount, perDay: amount }),
  /** US dollars for a million tokens, into the user's settings. */
  'usage/savePrice': define()('owner', () => ({
    model: modelName,
    price: z.strictObject({ input: amount, output: amount, cacheRead: z.optional(amount) }),
  })),
};
