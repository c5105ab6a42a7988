import type { Unconfined } from '../../platform/sandbox/confiner';
import type { Session } from './session';

/** Logs that a call is about to run a command that no sandbox holds, so that a crash leaves the mark too. */
export async function markUnconfined(
  { feed, journal }: Session,
  callId: string,
  sandbox: Unconfined,
): Promise<void> {
  const call = feed.openCalls.find((row) => row.callId === callId);
  if (!call || call.sandbox || !journal.isWritable) return;
  journal.append({ type: 'unconfined', callId, sandbox });
  // If this fails, so does the run's next write, which says why.
  await journal.log.flush().catch(() => undefined);
}
