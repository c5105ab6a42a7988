// OpenAI Chat Completions: POST /v1/chat/completions.
import { TOOL_NAME, promptTokens, sse, textOf, textsOf } from './common.mjs';

/**
 * The error body of both OpenAI formats.
 * @type {import('./common.mjs').Format['errorBody']}
 */
export function errorBody(status, { message, param, code }) {
  const type = status >= 500 ? 'server_error' : status === 429 ? 'tokens' : 'invalid_request_error';
  return {
    error: {
      message,
      type,
      param: param ?? null,
      code: code ?? (status === 429 ? 'rate_limit_exceeded' : null),
    },
  };
}

/** @param {string} param Path of the offending tool name. */
export const badName = (param) => ({
  message: `Invalid '${param}': string does not match pattern. Expected a string that matches the pattern '${TOOL_NAME.source}'.`,
  param,
  code: 'invalid_value',
});

/** @param {string} param */
export const missing = (param) => ({
  message: `Missing required parameter: '${param}'.`,
  param,
  code: 'missing_required_parameter',
});

const toolNames = (body) =>
  (body.tools ?? []).map((tool) => (tool.function ?? tool.custom)?.name ?? '');

function checkPairs(messages) {
  let open = new Set();
  // The empty last message catches calls that end the history.
  for (const [i, message] of [...messages, {}].entries()) {
    const param = `messages.[${i}].role`;
    if (message.role === 'tool') {
      if (open.delete(message.tool_call_id)) continue;
      // "preceeding" is the service's spelling.
      return {
        message:
          "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with 'tool_calls'.",
        param,
      };
    }
    if (open.size > 0) {
      return {
        message:
          "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. " +
          `The following tool_call_ids did not have response messages: ${[...open].join(', ')}`,
        param,
      };
    }
    open = new Set((message.tool_calls ?? []).map((call) => call.id));
  }
}

const finishReason = (reply) =>
  reply.truncated ? 'length' : reply.calls.length > 0 ? 'tool_calls' : 'stop';
const envelope = (reply, object) => ({
  id: `chatcmpl-${reply.id}`,
  object,
  created: Math.floor(Date.now() / 1000),
  model: reply.model,
});
const usageOf = ({ usage }) => ({
  prompt_tokens: promptTokens(usage),
  completion_tokens: usage.output,
  total_tokens: promptTokens(usage) + usage.output,
  prompt_tokens_details: { cached_tokens: usage.cacheRead },
});

/** @type {import('./common.mjs').Format} */
export const chat = {
  name: 'chat',
  streamType: 'text/event-stream',
  callPrefix: 'call_',
  wantsStream: (body) => body.stream === true,

  summarise(body) {
    const from = (...roles) =>
      (body.messages ?? []).filter((message) => roles.includes(message.role));
    return {
      system: from('system', 'developer')
        .map((message) => textOf(message.content))
        .join('\n'),
      toolNames: toolNames(body),
      toolResults: from('tool').map((message) => ({
        id: message.tool_call_id,
        text: textOf(message.content),
        isError: false,
      })),
      userTexts: from('user').flatMap((message) => textsOf(message.content)),
    };
  },

  validate(body) {
    if (!body.model) return missing('model');
    if (!body.messages?.length) return missing('messages');
    const bad = toolNames(body).findIndex((name) => !TOOL_NAME.test(name));
    return bad >= 0 ? badName(`tools[${bad}].function.name`) : checkPairs(body.messages);
  },

  overflow: (tokens, window) => ({
    message:
      `This model's maximum context length is ${window} tokens. However, your messages resulted in ${tokens} tokens. ` +
      'Please reduce the length of the messages.',
    param: 'messages',
    code: 'context_length_exceeded',
  }),
  errorBody,
  errorChunk: (body) => sse(body),

  whole(reply) {
    const calls = reply.calls.map(({ id, name, args }) => ({
      id,
      type: 'function',
      function: { name, arguments: args },
    }));
    const message = {
      role: 'assistant',
      content: reply.text || (calls.length > 0 ? null : ''),
      refusal: null,
      reasoning_content: reply.thinking || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    };
    return {
      ...envelope(reply, 'chat.completion'),
      choices: [{ index: 0, message, logprobs: null, finish_reason: finishReason(reply) }],
      usage: usageOf(reply),
    };
  },

  *chunks(reply, body) {
    const head = envelope(reply, 'chat.completion.chunk');
    const chunk = (delta, finish = null) =>
      sse({ ...head, choices: [{ index: 0, delta, logprobs: null, finish_reason: finish }] });
    yield chunk({ role: 'assistant', content: '' });
    for (const piece of reply.split(reply.thinking)) yield chunk({ reasoning_content: piece });
    for (const piece of reply.split(reply.text)) yield chunk({ content: piece });
    for (const [index, { id, name, args }] of reply.calls.entries()) {
      yield chunk({
        tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }],
      });
      for (const piece of reply.split(args))
        yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
    yield chunk({}, finishReason(reply));
    if (body.stream_options?.include_usage)
      yield sse({ ...head, choices: [], usage: usageOf(reply) });
    yield 'data: [DONE]\n\n';
  },
};
