// A loopback server that plays a model from a script, in all four formats, and refuses what real
// services refuse: unpaired calls, altered signatures, lone surrogates, a prompt over the window.
// common.mjs describes the steps of a script and the recorded requests.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { anthropic } from './anthropic.mjs';
import { chat } from './chat.mjs';
import { tokensIn } from './common.mjs';
import { ollama, ollamaDiscovery } from './ollama.mjs';
import { responses } from './responses.mjs';

/** @typedef {import('./common.mjs').Format} Format */
/** @typedef {import('./common.mjs').ModelRequest} ModelRequest */
/** @typedef {import('./common.mjs').Step} Step */
/** @typedef {import('node:http').ServerResponse} Response */

/** @type {Record<string, Format>} */
const FORMATS = {
  'POST /v1/messages': anthropic,
  'POST /v1/chat/completions': chat,
  'POST /v1/responses': responses,
  'POST /api/chat': ollama,
};

const noContent = () => ({
  body: undefined,
  system: '',
  toolNames: [],
  toolResults: [],
  userTexts: [],
});
const randomId = () => randomBytes(12).toString('hex');

/**
 * @param {object} [options]
 * @param {Step[] | ((request: ModelRequest, index: number) => Step | undefined | Promise<Step | undefined>)} [options.script]
 * @param {number} [options.contextWindow] Reject prompts over this many tokens, at 4 bytes of body a token.
 * @param {boolean} [options.keepBodies] When false, only the newest request keeps its body and texts.
 * @param {string[]} [options.models] Names in the model lists. Requests may name any model.
 * @param {number} [options.port]
 * @returns {Promise<{ url: string, requests: ModelRequest[], close(): Promise<void> }>}
 */
export async function startScriptedModel({
  script = [],
  contextWindow,
  keepBodies = true,
  models = ['scripted'],
  port = 0,
} = {}) {
  /** @type {ModelRequest[]} */
  const requests = [];
  const discovery = {
    'GET /v1/models': modelList(models),
    ...ollamaDiscovery(models, contextWindow ?? 131072),
  };
  let played = 0;

  /** @type {(req: import('node:http').IncomingMessage, res: Response) => Promise<void>} */
  async function handle(req, res) {
    const parts = [];
    for await (const part of req) parts.push(part);
    const at = performance.now();
    const route = `${req.method} ${req.url?.split('?')[0]}`;
    if (route in discovery) return sendJson(res, 200, discovery[route]);
    const format = FORMATS[route];
    if (!format)
      return sendJson(res, 404, {
        error: { type: 'not_found_error', message: `No route for ${route}` },
      });

    const payload = Buffer.concat(parts);
    /** @type {ModelRequest} */
    const request = {
      at,
      format: format.name,
      headers: req.headers,
      bytes: payload.length,
      ...noContent(),
    };
    if (!keepBodies && requests.length > 0)
      requests.push({ .../** @type {ModelRequest} */ (requests.pop()), ...noContent() });
    requests.push(request);
    const position = requests.length - 1;
    const markDone = () => void (requests[position].doneAt ??= performance.now());
    res.once('finish', markDone).once('close', markDone);

    const problem = inspect(request, payload, format, contextWindow);
    if (problem) {
      request.rejected = problem.message;
      return sendJson(res, 400, format.errorBody(400, problem));
    }
    const index = played++;
    const step = typeof script === 'function' ? await script(request, index) : script[index];
    await play(step ?? { text: 'done' }, request, format, res);
  }

  const server = createServer({ keepAliveTimeout: 120_000 }, (req, res) => {
    handle(req, res).catch((error) => {
      if (res.headersSent) res.destroy();
      else
        sendJson(res, 500, {
          error: { type: 'script_error', message: String(error?.stack ?? error) },
        });
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/**
 * Fills in the request's body and summary, and says why a real service would refuse it.
 * @param {ModelRequest} request
 * @param {Buffer} payload
 * @param {Format} format
 * @param {number} [contextWindow]
 */
function inspect(request, payload, format, contextWindow = Infinity) {
  try {
    request.body = parseStrictly(payload);
  } catch (error) {
    return { message: `The request body is not valid JSON: ${error.message}` };
  }
  try {
    Object.assign(request, format.summarise(request.body));
    const tokens = tokensIn(request.bytes);
    return (
      format.validate(request.body) ??
      (tokens > contextWindow ? format.overflow(tokens, contextWindow) : undefined)
    );
  } catch (error) {
    return { message: `The request body has the wrong shape: ${error.message}` };
  }
}

/** `JSON.parse` that also refuses invalid UTF-8 and lone surrogates. */
function parseStrictly(payload) {
  const text = new TextDecoder('utf-8', { fatal: true }).decode(payload);
  if (!/\\ud[89a-f]/i.test(text)) return JSON.parse(text);
  return JSON.parse(text, (key, value) => {
    if (!key.isWellFormed() || (typeof value === 'string' && !value.isWellFormed()))
      throw new Error('no low surrogate in string');
    return value;
  });
}

/** @type {(step: Step, request: ModelRequest, format: Format, res: Response) => Promise<void>} */
async function play(step, request, format, res) {
  if (step.hang && step.dropAfterChunks === undefined) return;
  const { status, type, chunks } = render(step, request, format);
  res.statusCode = status;
  for (const [name, value] of Object.entries({ 'content-type': type, ...step.headers }))
    res.setHeader(name, value);
  for (const [i, chunk] of chunks.slice(0, step.dropAfterChunks).entries()) {
    if (i > 0 && step.chunkDelayMs) await sleep(step.chunkDelayMs);
    if (step.beforeChunk) await step.beforeChunk(i);
    if (res.destroyed) return;
    res.write(chunk);
  }
  if (step.dropAfterChunks === undefined) return void res.end();
  res.flushHeaders();
  if (!step.hang) res.socket?.end(); // delivers what was written, but never ends the HTTP body
}

/** @type {(step: Step, request: ModelRequest, format: Format) => { status: number, type: string, chunks: string[] }} */
function render(step, request, format) {
  const streaming = format.wantsStream(request.body);
  const json = (status, body) => ({
    status,
    type: 'application/json',
    chunks: [JSON.stringify(body)],
  });
  const status = step.status ?? (step.error && !streaming ? 500 : 200);
  const error =
    typeof step.error === 'object'
      ? step.error
      : format.errorBody(step.status ?? 500, { message: step.error ?? `HTTP ${status}` });
  if (step.raw)
    return {
      status,
      type: streaming && status < 400 ? format.streamType : 'application/json',
      chunks: step.raw,
    };
  if (status >= 400) return json(status, error);

  const reply = toReply(step, request, format);
  if (!streaming) return json(status, format.whole(reply, request.body));
  const chunks = [...format.chunks(reply, request.body)];
  if (step.error) chunks.splice(Math.floor(chunks.length / 2), Infinity, format.errorChunk(error));
  return { status, type: format.streamType, chunks };
}

/** @type {(step: Step, request: ModelRequest, format: Format) => import('./common.mjs').Reply} */
function toReply(
  { text = '', thinking = '', toolCalls = [], searches = [], chunkChars, stop, usage },
  request,
  format,
) {
  const calls = toolCalls.map(({ name, args = {}, id = format.callPrefix + randomId() }) => ({
    id,
    name,
    args: typeof args === 'string' ? args : JSON.stringify(args),
  }));
  const output = tokensIn(
    Buffer.byteLength(thinking + text + calls.map((call) => call.args).join('')),
  );
  const delta = new RegExp(`.{1,${chunkChars || 1}}`, 'gsu'); // by code point, so surrogate pairs stay whole
  return {
    id: randomId(),
    model: request.body.model,
    text,
    thinking,
    calls,
    searches: request.body.tools?.some(({ type }) => /^web_search(_\d+)?$/.test(type))
      ? searches
      : [],
    truncated: stop === 'length',
    usage: { input: tokensIn(request.bytes), output, cacheRead: 0, cacheWrite: 0, ...usage },
    split: (value) => (chunkChars ? (value.match(delta) ?? []) : value ? [value] : []),
  };
}

/** One body with the fields that OpenAI's and Anthropic's clients each expect. */
function modelList(models) {
  const data = models.map((id) => ({
    id,
    object: 'model',
    created: 0,
    owned_by: 'scripted',
    type: 'model',
    display_name: id,
    created_at: '2025-01-01T00:00:00Z',
  }));
  return { object: 'list', data, has_more: false, first_id: models[0], last_id: models.at(-1) };
}

function sendJson(res, status, body) {
  res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
