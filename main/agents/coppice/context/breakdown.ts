// What fills a session's window.
import type { Content, Message, ReplyBlock } from '../../../core/messages';
import { contextBudget, type Model } from '../../../core/models';
import type { View } from '../../../core/views';
import type { SessionProjection } from '../../../engine/log/projection';
import { blockTokens, sum, textTokens, toolTokens } from '../../../providers/tokens';
import { gaugeOf } from './gauge';
import { strings } from './messages';
import { THRESHOLD } from './plan';

type Part = keyof typeof strings.parts;

export function breakdown(reading: SessionProjection, model: Model): View {
  const { epoch, messages, compaction } = reading;
  if (!epoch) return { type: 'text', text: strings.nothingSent(model.contextWindow) };
  const { scale, used } = gaugeOf(epoch, reading, model);
  const tokens = new Map<Part, number>([
    ['prompt', sum(epoch.system.map(textTokens))],
    ['tools', toolTokens(epoch.tools)],
  ]);
  for (const [index, message] of messages.entries()) {
    for (const block of message.content) {
      const part = compaction && index === 0 ? 'summary' : partOf(message, block);
      tokens.set(part, (tokens.get(part) ?? 0) + blockTokens(block));
    }
  }
  // The frames around the messages belong to no part, and are spread over all.
  const factor = Math.max(scale, used / sum([...tokens.values()]));
  const parts = Object.entries(strings.parts).flatMap(([part, label]) => {
    const value = Math.round((tokens.get(part as Part) ?? 0) * factor);
    return value > 0 ? { label, value } : [];
  });
  const budget = contextBudget(model);
  return {
    type: 'shares',
    title: strings.title(used, model.contextWindow),
    total: model.contextWindow,
    parts,
    note: strings.note(Math.round(THRESHOLD * budget), model.contextWindow - budget),
  };
}

function partOf({ role }: Message, block: Content | ReplyBlock): Part {
  if (role === 'tool') return 'results';
  if (block.type === 'thinking') return 'thinking';
  if (block.type === 'tool_call') return 'calls';
  if (role === 'assistant') return 'replies';
  return block.type === 'text' && block.hidden ? 'attached' : 'messages';
}
