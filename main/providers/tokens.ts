// Sizes in tokens. No tokenizer fits every model, so they are estimated, and then corrected by what
// the provider has counted.
import type { Content, Message, ReplyBlock } from '../core/messages';
import type { ToolSpec } from '../core/models';
import { remembered } from '../core/remembered';

export const CHARACTERS_PER_TOKEN = 4;
export const IMAGE_TOKENS = 1600;
/** Roles, ids and the like. */
const FRAME_TOKENS = 20;

/** Japanese and Chinese take about a token for each character, which is three bytes long. */
export function textTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil((text.length + extraBytes * 1.5) / CHARACTERS_PER_TOKEN);
}

export function blockTokens(block: Content | ReplyBlock): number {
  if (block.type === 'image') return IMAGE_TOKENS;
  if (block.type === 'text' && block.document)
    return textTokens(block.text) + block.document.pages * IMAGE_TOKENS;
  return block.type === 'tool_call'
    ? textTokens(block.arguments) + FRAME_TOKENS
    : textTokens(block.text);
}

export const messageTokens = remembered(
  (message: Message) => sum(message.content.map(blockTokens)) + FRAME_TOKENS,
);

export function historyTokens(messages: readonly Message[]): number {
  return messages.reduce((total, message) => total + messageTokens(message), 0);
}

export const toolTokens = remembered((tools: readonly ToolSpec[]) =>
  textTokens(JSON.stringify(tools)),
);

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

/** The start and the end of a text, within about that many tokens. */
export function clipped(text: string, tokens: number): string {
  const size = textTokens(text);
  if (size <= tokens) return text;
  const half = Math.max(1, Math.floor((text.length * tokens) / size / 2));
  return `${text.slice(0, half)} […] ${text.slice(-half)}`.toWellFormed();
}
