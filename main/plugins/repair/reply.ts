// Takes out of a finished reply's text what belongs in blocks of its own.
import { madeUpId, type AssistantMessage, type ReplyBlock } from '../../core/plugin';
import { findCalls } from './printed';
import { splitThinking } from './thinking';

const PRINTED_NOTE = '[You printed this call as text. Use real tool calls.]';

export function mendReply(message: AssistantMessage, tools: string[]): AssistantMessage {
  const content = message.content.flatMap(withThinking);
  const wasCutShort = message.stop === 'aborted' || message.stop === 'stopped';
  // A model that makes real calls prints one only to show it.
  if (wasCutShort || content.some(({ type }) => type === 'tool_call')) {
    return { ...message, content };
  }
  const blocks = content.flatMap((block) => withCalls(block, tools));
  return { ...message, content: blocks };
}

function withThinking(block: ReplyBlock): ReplyBlock[] {
  const pieces = block.type === 'text' ? splitThinking(block.text) : undefined;
  if (!pieces) return [block];
  return pieces.map(({ kind, text }) => ({ type: kind === 'text' ? kind : 'thinking', text }));
}

function withCalls(block: ReplyBlock, tools: string[]): ReplyBlock[] {
  const parts = block.type === 'text' ? findCalls(block.text, tools) : undefined;
  if (!parts) return [block];
  return parts.map((part) => {
    if (typeof part === 'string') return { type: 'text', text: part };
    return { type: 'tool_call', id: madeUpId(), ...part, note: PRINTED_NOTE };
  });
}
