// How an agent that is at rest came to be so.
import type { RunEnd } from '../../core/loop';
import type { SessionSummary } from '../workspace/contract';
import type { SessionStatus } from './contract';

const OUT_OF_CREDIT = /^The account is out of credit/;

export function standingOf(
  status: SessionStatus,
  end: RunEnd | undefined,
): Pick<SessionSummary, 'problem' | 'canContinue'> {
  if (status !== 'failed') return { problem: null, canContinue: status === 'interrupted' };
  const { failure, error = '' } = end ?? {};
  // A sleep cuts the stream or the network, and a quota comes back. A wrong key stays wrong.
  const passes = failure === 'transient' || failure === 'unreachable' || OUT_OF_CREDIT.test(error);
  return { problem: error || null, canContinue: passes };
}
