import type { Attempt } from '../backend/contract';
import { t } from '../locale';

export function resultOf({ status, passed }: Attempt): string {
  if (status === 'preparing' || status === 'checking') return t.race[status];
  if (status !== 'done') return t.status[status];
  return passed === null ? t.race.unchecked : passed ? t.race.passes : t.race.fails;
}

/** The session status whose icon says the same. */
export function looksOf({ status, passed }: Attempt) {
  if (status === 'preparing' || status === 'checking') return 'working';
  return status === 'done' && passed === false ? 'failed' : status;
}
