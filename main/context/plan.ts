// Decides how to shorten a conversation. All sizes are estimated tokens.
import type { Message } from '../core/messages';
import { wordsIn } from './recap';
import { afterClearing } from './records';
import { historyTokens, messageTokens } from './tokens';

export interface Room {
  /** The window less the reserve for the reply. */
  budget: number;
  /** The prompt and the tools. */
  fixed: number;
}

export const THRESHOLD = 0.8;
// Each step spoils the prompt cache, so it must free enough for many requests to follow.
const TARGET = 0.5;
/** Shares of what the prompt and the tools leave, and the most that each gets in any window. */
const ALLOWANCES = {
  recent: [0.2, 30_000],
  summary: [0.12, 4000],
  earlierWords: [0.08, 10_000],
  pinned: [0.25, 20_000],
  files: [0.25, 25_000],
} as const;

export function freeRoom({ budget, fixed }: Room): number {
  return Math.max(0, budget - fixed);
}

export function allowance(part: keyof typeof ALLOWANCES, room: Room): number {
  const [share, most] = ALLOWANCES[part];
  return Math.floor(Math.min(most, share * freeRoom(room)));
}

/** What the messages should come to after a step. */
export function target(room: Room): number {
  return Math.floor(TARGET * freeRoom(room));
}

export function isCrowded(messages: readonly Message[], { budget, fixed }: Room): boolean {
  return fixed + historyTokens(messages) >= THRESHOLD * budget;
}

/**
 * How many of the latest messages stay as they are: those that the model has not answered, and
 * whole exchanges before them within `tokens`. The first of them is never a result, and what
 * precedes it is never a call that waits for one.
 */
export function recentCount(messages: readonly Message[], tokens: number): number {
  const unanswered = unansweredCount(messages);
  let [kept, total, awaitsCall] = [unanswered, 0, false];
  for (const [index, message] of messages.toReversed().entries()) {
    total += messageTokens(message);
    if (index >= unanswered && total > tokens) break;
    if (message.role !== 'user') awaitsCall = message.role === 'tool';
    if (index >= unanswered && !awaitsCall) kept = index + 1;
  }
  return kept;
}

/** How many of the latest messages a summary leaves alone. */
export function countToKeep(messages: readonly Message[], room: Room): number {
  const recent = Math.min(allowance('recent', room), historyTokens(messages) / 4);
  const kept = recentCount(messages, recent);
  const tail = messages.slice(messages.length - kept);
  if (!isCrowded(tail, room)) return kept;
  // Something in it can never be sent, and only the user's newest message may not be given up.
  const typed = tail.findLastIndex((message) => wordsIn([message]).length > 0);
  return typed < 0 || tail.slice(typed).some(({ role }) => role !== 'user') ? 0 : kept - typed;
}

/** What follows the last reply, and that reply too if it is results that follow. */
export function unansweredCount(messages: readonly Message[]): number {
  const reply = messages.findLastIndex(({ role }) => role === 'assistant');
  const after = messages.slice(reply + 1);
  const hasResults = reply >= 0 && after.some(({ role }) => role === 'tool');
  return after.length + (hasResults ? 1 : 0);
}

/** How many messages to leave alone, if clearing the results before them frees enough. */
export function clearingThatSuffices(messages: readonly Message[], room: Room): number | undefined {
  const kept = recentCount(messages, allowance('recent', room));
  return historyTokens(afterClearing(messages, { kept })) <= target(room) ? kept : undefined;
}
