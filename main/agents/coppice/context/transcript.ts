// A conversation as plain text, for a model to summarise.
import { textOf, type Message } from '../../../core/messages';
import { clipped, sum, textTokens } from '../../../providers/tokens';

/** Tried in turn until the transcript fits. A result or a call gets this much, a reply twice. */
const DETAIL_TOKENS = [2000, 500, 120, 40];
const LONGEST_USER_MESSAGE = 4000;

/** In as much detail as fits `room`. If the least does not, it comes in several parts that each do. */
export function transcriptParts(messages: readonly Message[], room: number): string[] {
  let lines: string[] = [];
  for (const detail of DETAIL_TOKENS) {
    lines = messages.flatMap((message) => linesOf(message, detail));
    if (sum(lines.map(lineTokens)) <= room) break;
  }
  const parts: string[][] = [];
  let left = 0;
  for (const line of lines.map((each) => clipped(each, room * 0.9))) {
    if (lineTokens(line) > left) {
      parts.push([]);
      left = room;
    }
    parts.at(-1)?.push(line);
    left -= lineTokens(line);
  }
  return parts.map((part) => part.join('\n'));
}

/** The latest steps that fit, without their results: what stands in for a summary that failed. */
export function latestSteps(messages: readonly Message[], room: number): string {
  const lines = messages.flatMap((message) =>
    // One long message must not crowd out all that came before it.
    message.role === 'tool' ? [] : linesOf(message, 40).map((line) => clipped(line, room / 3)),
  );
  let left = room;
  const firstOmitted = lines.findLastIndex((line) => (left -= lineTokens(line)) < 0);
  return lines.slice(firstOmitted + 1).join('\n');
}

function lineTokens(line: string): number {
  return textTokens(line) + 1;
}

function linesOf(message: Message, detail: number): string[] {
  if (message.role === 'tool') {
    const label = message.isError ? 'Failed' : 'Result';
    return [`[${label}: ${message.name}] ${clipped(textOf(message.content), detail)}`];
  }
  return message.content.flatMap((block) => {
    if (block.type === 'thinking') return [];
    if (block.type === 'image') return '[User] (an image)';
    if (block.type === 'tool_call')
      return `[Call: ${block.name}] ${clipped(block.arguments, detail)}`;
    if (message.role === 'assistant') return `[Agent] ${clipped(block.text, 2 * detail)}`;
    return block.hidden
      ? `[Attached] ${clipped(block.text, detail)}`
      : `[User] ${clipped(block.text, LONGEST_USER_MESSAGE)}`;
  });
}
