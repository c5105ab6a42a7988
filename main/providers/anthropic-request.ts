import type Anthropic from '@anthropic-ai/sdk';
import type { Content, Message, ReplyBlock } from '../core/messages';
import { THINKING_LEVELS, type ThinkingLevel } from '../core/models';
import { remembered } from '../core/remembered';
import type { ModelCall } from './adapter';

type Turn = { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] };
type Thinking = Pick<Anthropic.MessageCreateParams, 'thinking' | 'output_config'>;
type Effort = Exclude<ThinkingLevel, 'off'>;

const CACHE_MARK = { type: 'ephemeral' } as const;
/** The version that every model takes. */
const WEB_SEARCH = { type: 'web_search_20250305', name: 'web_search', max_uses: 3 } as const;
const SMALLEST_BUDGET = 1024;
const BUDGETS = { low: 2048, medium: 8192, high: 16_384, xhigh: 24_576, max: 32_768 };

export function anthropicRequest(call: ModelCall): Anthropic.MessageCreateParamsStreaming {
  const { model, request, dialect } = call;
  const tools = request.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: parameters as Anthropic.Tool.InputSchema,
    ...(dialect.send.eager_input_streaming && { eager_input_streaming: true }),
  }));
  return {
    model: model.id,
    max_tokens: model.maxOutputTokens,
    stream: true,
    // The first block is the same in every session, so its cache entry is shared between them.
    system: request.system.map((text, index) => ({
      type: 'text',
      text,
      ...((index === 0 || index === request.system.length - 1) && { cache_control: CACHE_MARK }),
    })),
    ...(tools.length > 0 && { tools }),
    ...(request.searchesWeb && { tools: [WEB_SEARCH] }),
    messages: withCacheMarks(turnsOf(request.messages)),
    ...thinkingParameters(call),
  };
}

function thinkingParameters({ model, request }: ModelCall): Thinking {
  const level = request.thinking;
  if (level === undefined || model.thinking === 'none') return {};
  if (model.thinking === 'budget') {
    const budget = level === 'off' ? 0 : Math.min(BUDGETS[level], model.maxOutputTokens >> 1);
    return budget < SMALLEST_BUDGET ? {} : { thinking: { type: 'enabled', budget_tokens: budget } };
  }
  if (level === 'off' && model.lowestThinking) return { thinking: { type: model.lowestThinking } };
  if (level === 'off' && model.thinking === undefined) return {};
  const effort = supportedEffort(level === 'off' ? 'low' : level, model.efforts);
  return {
    thinking: { type: 'adaptive', display: 'summarized' },
    ...(effort && { output_config: { effort } }),
  };
}

/** The highest level that the model takes, up to the one wanted. */
function supportedEffort(wanted: Effort, efforts: ThinkingLevel[] | undefined): Effort | undefined {
  const upToWanted = THINKING_LEVELS.slice(1, THINKING_LEVELS.indexOf(wanted) + 1) as Effort[];
  return efforts ? upToWanted.findLast((level) => efforts.includes(level)) : wanted;
}

const knownBlocks = remembered(blocksOf);

function turnsOf(messages: Message[]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...knownBlocks(message));
    else turns.push({ role, content: [...knownBlocks(message)] });
  }
  return turns;
}

/**
 * Marks the end of this request and the end of the one before. A mark looks back only 20 blocks,
 * which one reply with many calls can exceed.
 */
function withCacheMarks(turns: Turn[]): Turn[] {
  for (const turn of turns.filter(({ role }) => role === 'user').slice(-2)) {
    // On a copy, since the block is sent again later, without the mark.
    const last = turn.content.pop();
    if (last) turn.content.push({ ...last, cache_control: CACHE_MARK } as typeof last);
  }
  return turns;
}

function blocksOf(message: Message): Anthropic.ContentBlockParam[] {
  if (message.role === 'user') return message.content.map(contentBlock);
  if (message.role === 'assistant') return message.content.flatMap(replyBlock);
  return [
    {
      type: 'tool_result',
      tool_use_id: message.callId,
      content: message.content.map(contentBlock),
      ...(message.isError && { is_error: true }),
    },
  ];
}

function contentBlock(
  block: Content,
): Anthropic.TextBlockParam | Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam {
  if (block.type === 'text' && block.document) {
    const { name, data } = block.document;
    return {
      type: 'document',
      title: name,
      source: { type: 'base64', media_type: 'application/pdf', data },
    };
  }
  if (block.type === 'text') return { type: 'text', text: block.text };
  return {
    type: 'image',
    source: { type: 'base64', media_type: block.mediaType, data: block.data },
  };
}

function replyBlock(block: ReplyBlock): Anthropic.ContentBlockParam[] {
  if (block.type === 'text') return [{ type: 'text', text: block.text }];
  if (block.type === 'tool_call') {
    const input: unknown = JSON.parse(block.arguments);
    return [{ type: 'tool_use', id: block.id, name: block.name, input }];
  }
  const { signature, redacted } = block.native ?? {};
  if (typeof redacted === 'string') return [{ type: 'redacted_thinking', data: redacted }];
  return typeof signature === 'string'
    ? [{ type: 'thinking', thinking: block.text, signature }]
    : [];
}
