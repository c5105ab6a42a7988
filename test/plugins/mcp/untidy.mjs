// The tests' own MCP server, for stdio or HTTP. It uses no SDK, so it can break rules.
const text = (value) => ({ content: [{ type: 'text', text: value }] });
const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const PAGE = 500;

/** Read-only, which spares each call a checkpoint. */
export const toolNamed = (name, more) => ({
  name,
  inputSchema: { type: 'object' },
  annotations: { readOnlyHint: true },
  ...more,
});

/** `count` tools such as `export_invoice3`. */
export function manyTools(count) {
  const verbs = 'get list create update delete search archive restore export assign'.split(' ');
  const nouns = 'issue project user team comment label release build invoice order'.split(' ');
  return Array.from({ length: count }, (_, at) => {
    const [verb, noun] = [verbs[at % 10], nouns[Math.floor(at / 10) % 10]];
    const name = `${verb}_${noun}${Math.floor(at / 100) || ''}`;
    return toolNamed(name, { description: `${verb} one ${noun} in the tracker.` });
  });
}

/** A tool without an entry in `actions` says how it was called. */
export function untidyServer({ tools = [], instructions, actions = {} }) {
  const methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: { listChanged: true }, prompts: {} },
      serverInfo: { name: 'untidy', version: '1' },
      instructions,
    }),
    ping: () => ({}),
    'tools/list'({ cursor = 0 }) {
      const end = Number(cursor) + PAGE;
      const nextCursor = end < tools.length ? String(end) : null;
      return { tools: tools.slice(Number(cursor), end), nextCursor };
    },
    async 'tools/call'({ name, arguments: args }) {
      const said = Object.hasOwn(actions, name) ? await actions[name](args) : undefined;
      return text(said ?? `called <${name}> ${JSON.stringify(args)}`);
    },
    'prompts/list': () => ({ prompts: [{ name: 'Look.at' }] }),
    'prompts/get': () => ({
      messages: [
        { role: 'user', content: { type: 'text', text: 'What is this?' } },
        { role: 'user', content: { type: 'image', mimeType: 'image/png', data: PNG } },
      ],
    }),
  };
  return async ({ id, method, params = {} }) => {
    if (id === undefined || method === undefined) return undefined;
    return methods[method]
      ? { jsonrpc: '2.0', id, result: await methods[method](params) }
      : { jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } };
  };
}
