// Decides how to shorten a conversation. All sizes are estimated tokens.
import { callsOf, type Message } from '../../../core/messages';
import { afterClearing } from '../../../engine/log/compaction-records';
import { wordsIn } from '../../../engine/log/message-parts';
import { historyTokens, messageTokens, sum } from '../../../providers/tokens';
import { wordTokens } from './words';

export interface Room {
  /** The window less the reserve for the reply. */
  budget: number;
  /** The prompt and the tools. */
  fixed: number;
}

export const THRESHOLD = 0.8;
// Each step spoils the prompt cache, so it must free enough for many requests to follow.
const TARGET = 0.5;
/** A call with its result cut short. Without it the model would only take the same step again. */
const SMALLEST_EXCHANGE = 250;
/** Shares of what the prompt and the tools leave, and the most that each gets in any window. */
const ALLOWANCES = {
  task: [0.6, Infinity],
  freshResults: [0.45, Infinity],
  lastReply: [0.45, 30_000],
  recent: [0.2, 30_000],
  summary: [0.12, 4000],
  earlierWords: [0.08, 10_000],
  longWord: [0.25, 20_000],
  images: [0.15, 8000],
  pinned: [0.25, 20_000],
  files: [0.25, 25_000],
} as const;

/** Beside a prompt that fills the budget, the conversation draws on the reserve for the reply. */
export function freeRoom({ budget, fixed }: Room): number {
  return Math.max(budget / 4, budget - fixed);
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

/** How many of the latest messages a summary leaves alone, if the task's words take `forTask`. */
export function countToKeep(messages: readonly Message[], room: Room, forTask: number): number {
  const last = messages.at(-1);
  // The last reply may be a plan or a question that the user has yet to answer.
  const reply = last?.role === 'assistant' && callsOf(last).length === 0 ? messageTokens(last) : 0;
  const recent = Math.max(
    Math.min(allowance('recent', room), historyTokens(messages) / 4),
    reply <= allowance('lastReply', room) ? reply : 0,
  );
  const kept = recentCount(messages, recent);
  const tail = messages.slice(messages.length - kept);
  const inRecap = Math.max(0, forTask - sum(wordsIn(tail).map(wordTokens)));
  if (historyTokens(tail) <= Math.max(SMALLEST_EXCHANGE, freeRoom(room) - inRecap)) return kept;
  // Something in it can never be sent, and only the user's newest message may not be given up.
  const typed = tail.findLastIndex(isFromUser);
  return typed < 0 || tail.slice(typed).some(({ role }) => role !== 'user') ? 0 : kept - typed;
}

function isFromUser({ role, content }: Message): boolean {
  return role === 'user' && content.some((block) => block.type !== 'text' || !block.hidden);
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
