import * as z from 'zod';

/** 0, like leaving it out, sets no limit. */
const limit = z.int().min(0);

const retention = z.strictObject({ keepDays: limit, keepSessions: limit }).partial();

export const historySettings = { history: retention };

export type Retention = z.infer<typeof retention>;
