import type { SavedSession } from '../../engine/log/listing';
import type { Retention } from '../../platform/config/schema';

const DAY_MS = 86_400_000;

type Dated = Pick<SavedSession, 'createdAt' | 'updatedAt' | 'archived'>;

export function hasLimit({ keepDays, keepSessions }: Retention = {}): boolean {
  return Boolean(keepDays) || Boolean(keepSessions);
}

/** The sessions beyond either limit. What the user has archived is kept, and not counted. */
export function expired<Session extends Dated>(
  sessions: readonly Session[],
  { keepDays, keepSessions }: Retention,
  now: number,
): Session[] {
  return sessions
    .filter(({ archived }) => !archived)
    .sort((a, b) => usedAt(b) - usedAt(a))
    .filter(
      (session, index) =>
        index >= (keepSessions || Infinity) ||
        now - usedAt(session) > (keepDays || Infinity) * DAY_MS,
    );
}

/** The messages of a fork are older than the fork. */
function usedAt({ createdAt, updatedAt }: Dated): number {
  return Math.max(createdAt, updatedAt);
}
