// Anthropic Messages: POST /v1/messages.
import { TOOL_NAME, argsValue, sign, sse, textOf, textsOf } from './common.mjs';

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
const event = (type, fields) => sse({ type, ...fields }, type);

/** The service reads consecutive messages of one role as a single turn. */
function turnsOf(messages) {
  const turns = [];
  messages.forEach(({ role, content }, index) => {
    if (turns.at(-1)?.role !== role) turns.push({ role, index, blocks: [] });
    turns.at(-1).blocks.push(...blocksOf(content));
  });
  return turns;
}

function checkFields(body) {
  const missing = ['model', 'max_tokens', 'messages'].find((key) => body[key] === undefined);
  if (missing) return `${missing}: Field required`;
  if (body.messages.length === 0) return 'messages: at least one message is required';
  const names = (body.tools ?? []).map((tool) => tool.name ?? '');
  const bad = names.findIndex((name) => !TOOL_NAME.test(name));
  if (bad >= 0)
    return `tools.${bad}.custom.name: String should match pattern '${TOOL_NAME.source}'`;
  if (new Set(names).size < names.length) return 'tools: Tool names must be unique.';
}

function checkContent({ system, messages }) {
  if (Array.isArray(system) && system.some((block) => !block.text))
    return 'system: text content blocks must be non-empty';
  const ids = new Set();
  for (const [i, { role, content }] of messages.entries()) {
    if (!content?.length) {
      if (role === 'assistant' && i === messages.length - 1) continue;
      return `messages.${i}: all messages must have non-empty content except for the optional final assistant message`;
    }
    for (const [j, block] of blocksOf(content).entries()) {
      const path = `messages.${i}.content.${j}`;
      for (const part of Array.isArray(block.content) ? block.content : [block]) {
        if (part.type === 'document' && !atob(part.source.data).startsWith('%PDF-'))
          return `${path}.pdf.source.base64.data: The PDF specified was not valid.`;
        if (part.type !== 'text') continue;
        if (!part.text) return 'messages: text content blocks must be non-empty';
        if (!part.text.trim())
          return 'messages: text content blocks must contain non-whitespace text';
      }
      if (block.type === 'thinking' && block.signature !== sign(block.thinking)) {
        return `${path}: Invalid \`signature\` in \`thinking\` block`;
      }
      if (block.type !== 'tool_use') continue;
      if (block.input?.constructor !== Object)
        return `${path}.tool_use.input: Input should be a valid dictionary`;
      if (ids.has(block.id)) return `${path}: \`tool_use\` ids must be unique`;
      ids.add(block.id);
    }
  }
}

function checkPairs({ messages }) {
  let open = new Set();
  // The empty last turn catches calls that end the history.
  for (const { index, blocks } of [...turnsOf(messages), { index: messages.length, blocks: [] }]) {
    let leading = true; // results count only when they come before any other block
    for (const [j, block] of blocks.entries()) {
      if (block.type !== 'tool_result') leading = false;
      else if (!leading && open.size > 0) break;
      else if (!open.delete(block.tool_use_id)) {
        return (
          `messages.${index}.content.${j}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${block.tool_use_id}. ` +
          'Each `tool_result` block must have a corresponding `tool_use` block in the previous message.'
        );
      }
    }
    if (open.size > 0) {
      return (
        `messages.${index - 1}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${[...open].join(', ')}. ` +
        'Each `tool_use` block must have a corresponding `tool_result` block in the next message.'
      );
    }
    open = new Set(blocks.filter((block) => block.type === 'tool_use').map((block) => block.id));
  }
}

function checkCacheMarks(body) {
  const blocks = body.messages.flatMap((message) => blocksOf(message.content));
  const nested = blocks.flatMap((block) => blocksOf(block.content));
  const holders = [body, ...(body.tools ?? []), ...blocksOf(body.system), ...blocks, ...nested];
  const marks = holders.filter((holder) => holder.cache_control).length;
  if (marks > 4) return `A maximum of 4 blocks with cache_control may be provided. Found ${marks}.`;
}

/** Each content block three ways: finished, as it opens a stream, and as deltas. */
function* partsOf({ thinking, text, calls, searches, split }) {
  for (const [index, { query, pages = [], error }] of searches.entries()) {
    const caller = { type: 'direct' };
    const use = { type: 'server_tool_use', id: `srvtoolu_${index}`, name: 'web_search', caller };
    yield {
      block: { ...use, input: { query } },
      start: { ...use, input: {} },
      deltas: [{ type: 'input_json_delta', partial_json: JSON.stringify({ query }) }],
    };
    const content = error
      ? { type: 'web_search_tool_result_error', error_code: error }
      : pages.map((page) => ({
          type: 'web_search_result',
          ...page,
          encrypted_content: sign(page.url),
          page_age: null,
        }));
    const block = { type: 'web_search_tool_result', tool_use_id: use.id, caller, content };
    yield { block, start: block, deltas: [] };
  }
  if (thinking) {
    const signature = sign(thinking);
    yield {
      block: { type: 'thinking', thinking, signature },
      start: { type: 'thinking', thinking: '', signature: '' },
      deltas: [
        ...split(thinking).map((piece) => ({ type: 'thinking_delta', thinking: piece })),
        { type: 'signature_delta', signature },
      ],
    };
  }
  if (text) {
    yield {
      block: { type: 'text', text },
      start: { type: 'text', text: '' },
      deltas: split(text).map((piece) => ({ type: 'text_delta', text: piece })),
    };
  }
  for (const { id, name, args } of calls) {
    yield {
      block: { type: 'tool_use', id, name, input: argsValue(args) },
      start: { type: 'tool_use', id, name, input: {} },
      deltas: split(args).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
    };
  }
}

function whole(reply) {
  const { input, output, cacheRead, cacheWrite } = reply.usage;
  return {
    id: `msg_${reply.id}`,
    type: 'message',
    role: 'assistant',
    model: reply.model,
    content: [...partsOf(reply)].map((part) => part.block),
    stop_reason: reply.truncated ? 'max_tokens' : reply.calls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: {
      input_tokens: input,
      output_tokens: output,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
      server_tool_use: {
        web_fetch_requests: 0,
        web_search_requests: reply.searches.filter(({ error }) => !error).length,
      },
    },
  };
}

/** @type {import('./common.mjs').Format} */
export const anthropic = {
  name: 'anthropic',
  streamType: 'text/event-stream',
  callPrefix: 'toolu_',
  wantsStream: (body) => body.stream === true,

  summarise({ system, tools, messages = [] }) {
    const fromUser = messages.filter((message) => message.role === 'user');
    return {
      system: textOf(system),
      toolNames: (tools ?? []).map((tool) => tool.name),
      toolResults: fromUser
        .flatMap((message) => blocksOf(message.content))
        .filter((block) => block.type === 'tool_result')
        .map((block) => ({
          id: block.tool_use_id,
          text: textOf(block.content),
          isError: block.is_error === true,
        })),
      userTexts: fromUser.flatMap((message) => textsOf(message.content)),
    };
  },

  validate(body) {
    const message =
      checkFields(body) ?? checkContent(body) ?? checkPairs(body) ?? checkCacheMarks(body);
    return message ? { message } : undefined;
  },

  overflow: (tokens, window) => ({
    message: `prompt is too long: ${tokens} tokens > ${window} maximum`,
  }),
  errorBody: (status, { message }) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'api_error', message },
  }),
  errorChunk: (body) => sse(body, 'error'),
  whole,

  *chunks(reply) {
    const message = whole(reply);
    const { stop_reason, usage } = message;
    yield event('message_start', {
      message: {
        ...message,
        content: [],
        stop_reason: null,
        usage: { ...usage, output_tokens: 1 },
      },
    });
    yield event('ping');
    for (const [index, { start, deltas }] of [...partsOf(reply)].entries()) {
      yield event('content_block_start', { index, content_block: start });
      for (const delta of deltas) yield event('content_block_delta', { index, delta });
      yield event('content_block_stop', { index });
    }
    yield event('message_delta', { delta: { stop_reason, stop_sequence: null }, usage });
    yield event('message_stop');
  },
};
