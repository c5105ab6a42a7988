import type OpenAI from 'openai';
import {
  isMedia,
  NO_USAGE,
  textOf,
  type Content,
  type Message,
  type ReplyBlock,
  type StopReason,
} from '../core/messages';
import type { StreamEvent } from '../core/models';
import { remembered } from '../core/remembered';
import { msg } from '../core/text/phrase';
import type { Adapter, ModelCall } from './adapter';
import { HttpError } from './failures';
import { cacheHeaders, connect, dataUrl, effortOf, fileOf, usageOf } from './openai-client';
import { listModels } from './openai-list';

type End = Extract<StreamEvent, { type: 'end' }>;
type InputItem = OpenAI.Responses.ResponseInputItem;

export const openaiResponses: Adapter = {
  async *stream(call) {
    const { endpoint, signal } = call;
    const options = { signal, headers: cacheHeaders(call) };
    // Raw events, because the SDK's stream helper throws on what compatible servers send.
    yield* translate(await connect(endpoint).responses.create(requestOf(call), options));
  },
  list: listModels,
};

const knownItems = remembered(itemsOf);

function requestOf(call: ModelCall): OpenAI.Responses.ResponseCreateParamsStreaming {
  const { model, request } = call;
  const { send } = call.dialect;
  const { thinking } = request;
  // Unless told otherwise, the service may make optional parameters required.
  const tools = request.tools.map((tool) => ({
    type: 'function' as const,
    ...tool,
    strict: false,
  }));
  return {
    model: model.id,
    stream: true,
    store: false,
    instructions: request.system.join('\n\n'),
    input: request.messages.flatMap(knownItems),
    ...(send.prompt_cache_key && { prompt_cache_key: request.cacheKey }),
    ...(tools.length > 0 && { tools }),
    ...(thinking && {
      reasoning: { effort: effortOf(thinking), ...(send.reasoning_summary && { summary: 'auto' }) },
      ...(send.include && { include: ['reasoning.encrypted_content'] }),
    }),
    ...(request.searchesWeb && {
      tools: [{ type: 'web_search' }],
      ...(send.include && { include: ['web_search_call.action.sources'] }),
    }),
  };
}

function itemsOf(message: Message): InputItem[] {
  if (message.role === 'assistant') return replyItems(message.content);
  const { content } = message;
  const body = content.some(isMedia) ? content.map(partOf) : textOf(content);
  if (message.role === 'user') return [{ role: 'user', content: body }];
  return [{ type: 'function_call_output', call_id: message.callId, output: body }];
}

function partOf(block: Content) {
  if (block.type === 'text' && block.document)
    return { type: 'input_file', ...fileOf(block.document) } as const;
  return block.type === 'text'
    ? ({ type: 'input_text', text: block.text } as const)
    : ({ type: 'input_image', image_url: dataUrl(block), detail: 'auto' } as const);
}

function replyItems(blocks: ReplyBlock[]): InputItem[] {
  // An item's id ties it to the reasoning before it, so ids go only where that reasoning goes.
  const hasReasoning = blocks.some((block) => block.type === 'thinking' && block.sealed);
  return blocks.flatMap((block): InputItem[] => {
    if (block.type === 'thinking') {
      return block.sealed
        ? [block.native as unknown as OpenAI.Responses.ResponseReasoningItem]
        : [];
    }
    const native = (block.native ?? {}) as { id?: string; phase?: 'commentary' | 'final_answer' };
    const id = hasReasoning ? native.id : undefined;
    if (block.type === 'tool_call') {
      const { name, arguments: text } = block;
      return [{ type: 'function_call', id, call_id: block.id, name, arguments: text }];
    }
    const { phase } = native;
    if (!id) return [{ role: 'assistant', content: block.text, phase }];
    const content = [{ type: 'output_text' as const, text: block.text, annotations: [] }];
    return [{ type: 'message', role: 'assistant', status: 'completed', id, content, phase }];
  });
}

async function* translate(
  events: AsyncIterable<OpenAI.Responses.ResponseStreamEvent>,
): AsyncGenerator<StreamEvent> {
  let refused = false;
  let isCut = false;
  const items: OpenAI.Responses.ResponseOutputItem[] = [];
  for await (const event of events) {
    if (event.type === 'response.output_text.delta' || event.type === 'response.refusal.delta') {
      refused ||= event.type === 'response.refusal.delta';
      yield { type: 'text', text: event.delta };
    } else if (
      event.type === 'response.reasoning_summary_text.delta' ||
      event.type === 'response.reasoning_text.delta'
    ) {
      yield { type: 'thinking', text: event.delta };
    } else if (event.type === 'response.reasoning_summary_part.added' && event.summary_index > 0) {
      yield { type: 'thinking', text: '\n\n' };
    } else if (event.type === 'response.output_item.added' && event.item.type === 'function_call') {
      yield { type: 'call_start', name: event.item.name };
    } else if (event.type === 'response.output_item.done') {
      // Compatible servers may say so here alone, and end the response as completed.
      isCut ||= event.item.type === 'function_call' && event.item.status === 'incomplete';
      items.push(event.item);
      yield* finished(event.item);
    } else if (event.type === 'response.completed' || event.type === 'response.incomplete') {
      const cut = isCut || event.type === 'response.incomplete';
      yield withSearches(ending(event.response, refused, cut), items);
    } else if (event.type === 'response.failed' || event.type === 'error') {
      const { code, message } = (event.type === 'error' ? event : event.response.error) ?? {};
      throw Object.assign(new HttpError(undefined, message ?? msg`The response failed`), { code });
    }
  }
}

function* finished(item: OpenAI.Responses.ResponseOutputItem): Generator<StreamEvent> {
  if (item.type === 'function_call') {
    const { id, call_id, name, arguments: text } = item;
    yield { type: 'tool_call', id: call_id, name, arguments: text, native: { id } };
  } else if (item.type === 'message') {
    yield { type: 'block_end', native: { id: item.id, phase: item.phase ?? undefined } };
  } else if (item.type === 'reasoning' && item.encrypted_content) {
    const { id, type, summary, encrypted_content } = item;
    yield { type: 'thinking', text: '' };
    yield { type: 'block_end', native: { id, type, summary, encrypted_content }, sealed: true };
  }
}

function ending(response: OpenAI.Responses.Response, refused: boolean, cut: boolean): End {
  const { usage, incomplete_details: incomplete } = response;
  const declined = refused || incomplete?.reason === 'content_filter';
  const stop: StopReason = declined ? 'refusal' : cut || incomplete?.reason ? 'length' : 'end';
  if (!usage) return { type: 'end', stop };
  const { input_tokens: input, output_tokens: output, input_tokens_details: details } = usage;
  return { type: 'end', stop, usage: usageOf(input, output, details, usage) };
}

/** Opening a page, or looking in one, is free. The pages that the answer cites come first. */
function withSearches(end: End, items: OpenAI.Responses.ResponseOutputItem[]): End {
  const searches = items.flatMap((item) =>
    item.type === 'web_search_call' && item.action?.type === 'search' ? item.action : [],
  );
  if (searches.length === 0) return end;
  const cited = items
    .flatMap((item) => (item.type === 'message' ? item.content : []))
    .flatMap((part) => (part.type === 'output_text' ? part.annotations : []))
    .flatMap((each) => (each.type === 'url_citation' ? { url: each.url, title: each.title } : []));
  const seen = searches
    .flatMap(({ sources }) => sources ?? [])
    .flatMap(({ url }) => (url ? { url } : []));
  const usage = { ...(end.usage ?? NO_USAGE), searches: searches.length };
  return { ...end, usage, sources: [...cited, ...seen] };
}
