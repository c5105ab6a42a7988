// Ollama: POST /api/chat, streamed as one JSON object a line, and its discovery routes.
import { TOOL_NAME, argsValue, promptTokens, sign } from './common.mjs';

const line = (value) => `${JSON.stringify(value)}\n`;
const toolNames = (body) => (body.tools ?? []).map((tool) => tool.function?.name ?? '');
const callsOf = (reply) =>
  reply.calls.map(({ id, name, args }, index) => ({
    id,
    function: { index, name, arguments: argsValue(args) },
  }));

/** Ids are optional in this format, so calls and results are matched by count. */
function checkPairs(messages) {
  let open = 0;
  // The empty last message catches calls that end the history.
  for (const [i, message] of [...messages, {}].entries()) {
    if (message.role === 'tool') {
      if (open-- === 0) return `message ${i}: tool result without a preceding tool call`;
      continue;
    }
    if (open > 0) return `message ${i}: expected a tool result for the preceding tool call`;
    const calls = message.tool_calls ?? [];
    if (calls.some((call) => typeof call.function.arguments === 'string'))
      return `message ${i}: tool call arguments must be an object`;
    open = calls.length;
  }
}

const frame = (reply, message) => ({
  model: reply.model,
  created_at: new Date().toISOString(),
  message: { role: 'assistant', content: '', ...message },
  done: false,
});

const ending = (reply) => ({
  done: true,
  done_reason: reply.truncated ? 'length' : 'stop',
  total_duration: 3e6,
  load_duration: 1e6,
  prompt_eval_count: promptTokens(reply.usage),
  prompt_eval_duration: 1e6,
  eval_count: reply.usage.output,
  eval_duration: 1e6,
});

/** @type {import('./common.mjs').Format} */
export const ollama = {
  name: 'ollama',
  streamType: 'application/x-ndjson',
  callPrefix: 'call_',
  wantsStream: (body) => body.stream !== false,

  summarise(body) {
    const from = (role) => (body.messages ?? []).filter((message) => message.role === role);
    return {
      system: from('system')
        .map((message) => message.content)
        .join('\n'),
      toolNames: toolNames(body),
      toolResults: from('tool').map((message) => ({
        id: message.tool_call_id ?? message.tool_name ?? '',
        text: message.content,
        isError: false,
      })),
      userTexts: from('user').map((message) => message.content),
    };
  },

  validate(body) {
    if (!body.model) return { message: 'model is required' };
    const bad = toolNames(body).find((name) => !TOOL_NAME.test(name));
    const message =
      bad === undefined ? checkPairs(body.messages ?? []) : `invalid tool name "${bad}"`;
    return message ? { message } : undefined;
  },

  overflow: () => ({ message: 'the input length exceeds the context length' }),
  errorBody: (_status, { message }) => ({ error: message }),
  errorChunk: line,

  whole(reply) {
    const tool_calls = reply.calls.length > 0 ? callsOf(reply) : undefined;
    return {
      ...frame(reply, { content: reply.text, thinking: reply.thinking || undefined, tool_calls }),
      ...ending(reply),
    };
  },

  *chunks(reply) {
    for (const thinking of reply.split(reply.thinking)) yield line(frame(reply, { thinking }));
    for (const content of reply.split(reply.text)) yield line(frame(reply, { content }));
    for (const call of callsOf(reply)) yield line(frame(reply, { tool_calls: [call] }));
    yield line({ ...frame(reply), ...ending(reply) });
  },
};

/**
 * Bodies of the discovery routes, by "METHOD path".
 * @param {string[]} models
 * @param {number} contextLength
 */
export function ollamaDiscovery(models, contextLength) {
  const modified_at = '2025-01-01T00:00:00Z';
  const details = {
    format: 'gguf',
    family: 'llama',
    families: ['llama'],
    parameter_size: '8B',
    quantization_level: 'Q4_K_M',
  };
  const listed = models.map((name) => ({
    name,
    model: name,
    size: 1,
    digest: Buffer.from(sign(name), 'base64').toString('hex'),
    details,
  }));
  return {
    'GET /api/version': { version: '0.13.0' },
    'GET /api/tags': { models: listed.map((model) => ({ ...model, modified_at })) },
    'GET /api/ps': {
      models: listed.map((model) => ({
        ...model,
        size_vram: 1,
        expires_at: '2100-01-01T00:00:00Z',
        context_length: contextLength,
      })),
    },
    'POST /api/show': {
      modified_at,
      details,
      capabilities: ['completion', 'tools', 'thinking'],
      model_info: { 'general.architecture': 'llama', 'llama.context_length': contextLength },
    },
  };
}
