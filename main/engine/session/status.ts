import type { EndCause } from '../../core/hooks';
import type { SessionStatus } from './contract';

const AFTER: Record<EndCause, SessionStatus> = {
  done: 'done',
  aborted: 'idle',
  max_turns: 'limit',
  error: 'failed',
  refusal: 'failed',
  context_limit: 'failed',
  stopped: 'failed',
};

/** The status of a session that has messages, and that this process is not running. */
export function statusAtRest(lastEnd: EndCause | undefined, lockedByOther: boolean): SessionStatus {
  if (lastEnd) return AFTER[lastEnd];
  return lockedByOther ? 'elsewhere' : 'interrupted';
}
