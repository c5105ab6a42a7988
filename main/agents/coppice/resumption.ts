// What has changed around a conversation since its last turn.
import type { Model } from '../../core/models';
import type { SessionHandle } from '../../core/session-handle';
import type { SessionProjection } from '../../engine/log/projection';

const HOUR_MS = 3_600_000;
const LONG_PAUSE_HOURS = 6;

/** `isFirstRun` is the first in this process: a change of model later on is the user's own doing. */
export function tellOfChanges(
  { messages, updatedAt, epoch }: SessionProjection,
  model: Model,
  session: SessionHandle,
  isFirstRun: boolean,
): void {
  if (messages.length === 0) return;
  const hours = Math.floor((Date.now() - updatedAt) / HOUR_MS);
  if (hours >= LONG_PAUSE_HOURS) {
    const pause = hours < 48 ? `${hours} hours` : `${Math.floor(hours / 24)} days`;
    session.inject(
      `${pause} have passed since the last turn. Files, branches and processes may have changed.`,
    );
  }
  if (isFirstRun && epoch && epoch.model !== model.name) {
    session.notify(`This session last ran on ${epoch.model}, and goes on with ${model.name}.`);
  }
}
