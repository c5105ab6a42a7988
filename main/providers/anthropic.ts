import Anthropic from '@anthropic-ai/sdk';
import { NO_USAGE, type StopReason, type Usage } from '../core/messages';
import { ModelError, type StreamEvent, type WebSource } from '../core/models';
import { remembered } from '../core/remembered';
import { msg } from '../core/text/phrase';
import { withoutEnvironmentHeaders, type Adapter, type Endpoint, type ModelFacts } from './adapter';
import { anthropicRequest } from './anthropic-request';

const STOP_REASONS: Partial<Record<Anthropic.StopReason, StopReason>> = {
  max_tokens: 'length',
  refusal: 'refusal',
  pause_turn: 'paused',
  model_context_window_exceeded: 'context_limit',
};

export const anthropic: Adapter = {
  async *stream(call) {
    const { endpoint, signal } = call;
    yield* translate(await connect(endpoint).messages.create(anthropicRequest(call), { signal }));
  },

  async list(endpoint, signal) {
    const page = await connect(endpoint).models.list({ limit: 1000 }, { signal });
    return page.data.filter((model) => model.lifecycle !== 'retired').map(factsOf);
  },
};

const connect = remembered(createClient);

function createClient({ baseUrl, key, headers, official, fetch }: Endpoint): Anthropic {
  const common = { baseURL: baseUrl, fetch, maxRetries: 0, logLevel: 'off' } as const;
  // Given no key, the SDK looks for its own login.
  if (official) return new Anthropic({ ...common, apiKey: key, defaultHeaders: headers });
  return new Anthropic({
    ...common,
    // Any key at all keeps the SDK from sending the user's Anthropic login to another service.
    apiKey: key ?? 'none',
    defaultHeaders: {
      ...withoutEnvironmentHeaders('ANTHROPIC_CUSTOM_HEADERS'),
      // Gateways that predate bearer keys read `x-api-key`.
      ...(key ? { 'x-api-key': key } : { authorization: null }),
      ...headers,
    },
  });
}

async function* translate(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
): AsyncGenerator<StreamEvent> {
  let usage = NO_USAGE;
  let stop: Anthropic.StopReason | null = null;
  let block: Anthropic.ContentBlock | undefined;
  // A call's arguments, or a thinking block's signature.
  let collected = '';
  const sources: WebSource[] = [];

  for await (const event of events) {
    switch (event.type) {
      case 'message_start':
        usage = updated(usage, event.message.usage);
        break;
      case 'content_block_start':
        block = event.content_block;
        collected = '';
        if (block.type === 'web_search_tool_result' && Array.isArray(block.content))
          sources.push(...block.content.map(({ url, title }) => ({ url, title })));
        yield* opening(block);
        break;
      case 'content_block_delta': {
        const { delta } = event;
        if (delta.type === 'text_delta') yield { type: 'text', text: delta.text };
        else if (delta.type === 'thinking_delta') yield { type: 'thinking', text: delta.thinking };
        else if (delta.type === 'signature_delta') collected += delta.signature;
        else if (delta.type === 'input_json_delta') collected += delta.partial_json;
        break;
      }
      case 'content_block_stop':
        if (block) yield closing(block, collected);
        break;
      case 'message_delta':
        stop = event.delta.stop_reason;
        usage = updated(usage, event.usage);
        break;
      case 'message_stop':
        if (stop === 'schema_enforcement_failed') {
          throw new ModelError(
            'transient',
            msg`The model wrote a call that does not fit its tool.`,
          );
        }
        yield {
          type: 'end',
          stop: (stop && STOP_REASONS[stop]) ?? 'end',
          usage,
          ...(sources.length > 0 && { sources }),
        };
    }
  }
}

function opening(block: Anthropic.ContentBlock): StreamEvent[] {
  if (block.type === 'text') return [{ type: 'text', text: block.text }];
  if (block.type === 'thinking') return [{ type: 'thinking', text: block.thinking }];
  if (block.type === 'redacted_thinking') return [{ type: 'thinking', text: '' }];
  if (block.type === 'web_search_tool_result' && !Array.isArray(block.content))
    return [{ type: 'text', text: `[A search failed: ${block.content.error_code}.]\n` }];
  return block.type === 'tool_use' ? [{ type: 'call_start', name: block.name }] : [];
}

function closing(block: Anthropic.ContentBlock, collected: string): StreamEvent {
  if (block.type === 'tool_use') {
    const { id, name, input } = block;
    return { type: 'tool_call', id, name, arguments: collected || JSON.stringify(input) };
  }
  if (block.type === 'redacted_thinking') {
    return { type: 'block_end', native: { redacted: block.data }, sealed: true };
  }
  const signature = block.type === 'thinking' && (collected || block.signature);
  return signature
    ? { type: 'block_end', native: { signature }, sealed: true }
    : { type: 'block_end' };
}

/** The counts are running totals, and any of them may be absent. */
function updated(usage: Usage, counts?: Partial<Anthropic.MessageDeltaUsage>): Usage {
  const searches = counts?.server_tool_use?.web_search_requests ?? usage.searches;
  return {
    input: counts?.input_tokens ?? usage.input,
    output: counts?.output_tokens ?? usage.output,
    cacheRead: counts?.cache_read_input_tokens ?? usage.cacheRead,
    cacheWrite: counts?.cache_creation_input_tokens ?? usage.cacheWrite,
    ...(searches && { searches }),
  };
}

function factsOf(model: Anthropic.ModelInfo): ModelFacts {
  const limits = {
    id: model.id,
    contextWindow: model.max_input_tokens ?? undefined,
    maxOutputTokens: model.max_tokens ?? undefined,
  };
  if (!model.capabilities) return limits;
  const { thinking, effort, image_input, pdf_input } = model.capabilities;
  const takes = (type: keyof Anthropic.ThinkingTypes) =>
    (thinking.types[type] as Anthropic.CapabilitySupport | undefined)?.supported === true;
  const efforts = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
  return {
    ...limits,
    images: image_input.supported,
    documents: (pdf_input as Anthropic.CapabilitySupport | undefined)?.supported,
    searchesWeb: (model.capabilities as Partial<Anthropic.ModelCapabilities>).server_tools
      ?.web_search?.supported,
    thinking: takes('adaptive') ? 'levels' : takes('enabled') ? 'budget' : 'none',
    efforts: efforts.filter((level) => effort[level]?.supported),
    lowestThinking: (['disabled', 'between_tools'] as const).find(takes),
  };
}
