import type { SessionProjection } from '../log/projection';

export const PIN_KEY = 'coppice.pin:';

/** The texts that come back after a compaction, in the order in which they were first pinned. */
export function pinnedIn({ state }: SessionProjection): string[] {
  return [...state].flatMap(([key, text]) =>
    key.startsWith(PIN_KEY) && typeof text === 'string' && text ? text : [],
  );
}
