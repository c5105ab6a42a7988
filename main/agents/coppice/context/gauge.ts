// How full a session's window is.
import { contextBudget, type Model, type ModelRequest } from '../../../core/models';
import type { SessionProjection } from '../../../engine/log/projection';
import { historyTokens, sum, textTokens, toolTokens } from '../../../providers/tokens';
import type { Room } from './plan';

export interface Gauge {
  /** In estimated tokens. */
  room: Room;
  /** The provider's tokens for each estimated one. */
  scale: number;
  /** In the provider's tokens. */
  used: number;
}

const SMALLEST_SCALE = 0.5;

/** `atLeast` is what the request is known to exceed. */
export function gaugeOf(
  { system, tools }: Pick<ModelRequest, 'system' | 'tools'>,
  { messages, measured }: SessionProjection,
  model: Model,
  atLeast = 0,
): Gauge {
  const fixed = sum(system.map(textTokens)) + toolTokens(tools);
  // A count above the window cannot be that of a request which was answered.
  const counts = measured?.model === model.name && measured.tokens <= model.contextWindow;
  const counted = counts
    ? measured.tokens / (fixed + historyTokens(messages.slice(0, measured.messages)))
    : 1;
  const estimate = fixed + historyTokens(messages);
  const scale = Math.max(SMALLEST_SCALE, counted, atLeast / estimate);
  const room = { fixed, budget: contextBudget(model) / scale };
  return { room, scale, used: Math.round(estimate * scale) };
}
