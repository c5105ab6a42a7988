// How an agent that is at rest came to be so.
import type { EndCause } from '../../core/hooks';
import type { RunEnd } from '../../core/loop';
import type { SessionSummary } from '../workspace/contract';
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

const OUT_OF_CREDIT = /^The account is out of credit/;

export function standingOf(
  status: SessionStatus,
  end: RunEnd | undefined,
): Pick<SessionSummary, 'problem' | 'canContinue'> {
  if (status !== 'failed') return { problem: null, canContinue: status === 'interrupted' };
  const { failure, error = '' } = end ?? {};
  // A sleep cuts the stream or the network, and a quota comes back. A wrong key stays wrong.
  const passes =
    failure === 'transient' || failure === 'unreachable' || OUT_OF_CREDIT.test(String(error));
  return { problem: error || null, canContinue: passes };
}

/** The status of a session that has messages, and that this process is not running. */
export function statusAtRest(lastEnd: EndCause | undefined, lockedByOther: boolean): SessionStatus {
  if (lastEnd) return AFTER[lastEnd];
  return lockedByOther ? 'elsewhere' : 'interrupted';
}
