// How full a session's window is, and what a refusal of a request as too long tells of its size.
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

const STATED_WINDOW = [
  /tokens > ([\d,]+) maximum/i,
  /\d+ \+ \d+ > ([\d,]+)/,
  /maximum (?:context|prompt) length (?:is|of) ([\d,]+)/i,
  /n_ctx\W{1,4}([\d,]+)/i,
  /context (?:size|length|window|limit)(?: of| is)?(?: only)? \(?([\d,]+)/i,
  /(?:model token limit:|exceeds? the (?:configured )?limit of|tokens. must be <=|with(?= \d+ maximum context)) ([\d,]+)/i,
  /input length should be \[1, (\d+)\]/i,
  /maximum (?:allowed input|model) length of ([\d,]+)/i,
  /tokens allowed \(([\d,]+)\)/i,
];
const SMALLEST_WINDOW = 1024;
const SHRINKING = 0.7;

export function statedWindow(error: string): number | undefined {
  return STATED_WINDOW.map((pattern) => Number(pattern.exec(error)?.[1]?.replaceAll(',', ''))).find(
    (tokens) => tokens >= SMALLEST_WINDOW,
  );
}

/** For a provider that names no number: it lies between what was last taken and what was refused. */
export function guessedWindow(accepted: number, refused: number): number {
  const floor = accepted < refused ? accepted : 0;
  return Math.max(SMALLEST_WINDOW, floor, Math.floor(refused * SHRINKING));
}
