// What the proxy and the harnesses must know of each API. Replies are read with no code of Coppice's.

const bearer = (key) => ({ authorization: `Bearer ${key}` });

/** `route` follows an address that ends in the version. `input` includes the cached tokens. */
export const APIS = {
  'openai-chat': {
    route: '/chat/completions',
    sign: bearer,
    replyLimits: ['max_tokens', 'max_completion_tokens'],
    tokens: (usage) => ({
      input: usage.prompt_tokens,
      cached: usage.prompt_tokens_details?.cached_tokens,
      output: usage.completion_tokens,
    }),
    written({ choices }) {
      const { content, tool_calls: calls } = choices?.[0]?.delta ?? choices?.[0]?.message ?? {};
      const call = ({ function: { name, arguments: args } = {} }) =>
        (name ? `\n→ ${name} ` : '') + (args ?? '');
      return (typeof content === 'string' ? content : '') + (calls ?? []).map(call).join('');
    },
  },

  'openai-responses': {
    route: '/responses',
    sign: bearer,
    replyLimits: ['max_output_tokens'],
    tokens: (usage) => ({
      input: usage.input_tokens,
      cached: usage.input_tokens_details?.cached_tokens,
      output: usage.output_tokens,
    }),
    written: ({ type, item, delta }) =>
      type === 'response.output_item.added' && item.name ? `\n→ ${item.name} ` : (delta ?? ''),
  },

  anthropic: {
    route: '/messages',
    sign: (key) => ({ 'x-api-key': key }),
    replyLimits: ['max_tokens'],
    tokens: ({ input_tokens: fresh, output_tokens: output, ...cache }) => ({
      input:
        fresh + (cache.cache_read_input_tokens ?? 0) + (cache.cache_creation_input_tokens ?? 0),
      cached: cache.cache_read_input_tokens,
      output,
    }),
    written: ({ content_block: block, delta }) =>
      block?.name ? `\n→ ${block.name} ` : (delta?.text ?? delta?.partial_json ?? ''),
  },
};

/** Of a stream or a whole answer: what the model wrote, and the tokens if the server told them. */
export function readReply(api, body) {
  const pieces = [...body.matchAll(/^data: ?(\{.*\})\r?$/gm)].map(([, json]) => json);
  const events = (pieces.length > 0 ? pieces : [body]).flatMap((json) => parseJson(json) ?? []);
  const counts = events
    .flatMap((event) => event.usage ?? event.message?.usage ?? event.response?.usage ?? [])
    .flatMap(Object.entries)
    .filter(([, value]) => value !== null);
  return {
    text: events.map(APIS[api].written).join('').trim(),
    tokens: counts.length > 0 ? APIS[api].tokens(Object.fromEntries(counts)) : undefined,
    timings: events.findLast(({ timings }) => timings)?.timings,
  };
}

/** Undefined for what is not JSON, such as a line that was cut off. */
export function parseJson(text) {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
