// Sizes in tokens. No tokenizer fits every model, so they are estimated, and then corrected by what
// the provider has counted.
import type { Content, Message, ReplyBlock } from '../core/messages';
import type { ToolSpec } from '../core/models';

export const CHARACTERS_PER_TOKEN = 4;
const IMAGE_TOKENS = 1600;
/** Roles, ids and the like. */
const FRAME_TOKENS = 20;

const sizes = new WeakMap<object, number>();

/** Japanese and Chinese take about a token for each character, which is three bytes long. */
export function textTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil((text.length + extraBytes * 1.5) / CHARACTERS_PER_TOKEN);
}

export function blockTokens(block: Content | ReplyBlock): number {
  if (block.type === 'image') return IMAGE_TOKENS;
  return block.type === 'tool_call'
    ? textTokens(block.arguments) + FRAME_TOKENS
    : textTokens(block.text);
}

export function messageTokens(message: Message): number {
  return remembered(message, () => sum(message.content.map(blockTokens)) + FRAME_TOKENS);
}

export function historyTokens(messages: readonly Message[]): number {
  return sum(messages.map(messageTokens));
}

export function toolTokens(tools: readonly ToolSpec[]): number {
  return remembered(tools, () => textTokens(JSON.stringify(tools)));
}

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

function remembered(thing: object, measure: () => number): number {
  const size = sizes.get(thing) ?? measure();
  sizes.set(thing, size);
  return size;
}
