// The only way out of a jail. It holds the key, sets the limits and records every exchange.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { EnvHttpProxyAgent, request } from 'undici';
import { APIS, parseJson, readReply } from './apis.js';

const PASSED_ON = /^(accept|user-agent|anthropic-(version|beta)|openai-beta)$/;
const PASSED_BACK = /^(content-type|retry-after(-ms)?)$/;
/** Left to the server, so that they are the same for every harness. */
const SAMPLING = ['temperature', 'top_p', 'top_k', 'seed'];
const THINKING = ['reasoning_effort', 'reasoning', 'thinking', 'output_config'];

// A model on a CPU may read for many minutes before it answers.
const dispatcher = new EnvHttpProxyAgent({
  headersTimeout: 0,
  bodyTimeout: 0,
  noProxy: `${process.env.no_proxy ?? process.env.NO_PROXY ?? ''},localhost,127.0.0.1,[::1]`,
});

/** `onLimit` is called for a request past the limit, which is not sent. */
export async function startProxy(socket, { upstream, limits, onLimit }) {
  const exchanges = [];
  const relays = [];
  const server = createServer(async (message, response) => {
    const body = parseJson(await text(message).catch(() => ''));
    const [path] = message.url.split('?');
    if (message.method !== 'POST' || path !== `/v1${APIS[upstream.api].route}` || !body)
      return refuse(response, 404, 'Only requests for a reply are served here.');
    if (exchanges.length >= limits.requests) {
      onLimit();
      return refuse(response, 400, 'The limit on requests is reached.');
    }
    const exchange = { request: levelled(body, upstream, limits) };
    exchanges.push(exchange);
    relays.push(relay(exchange, upstream, message.headers, response));
  });
  await once(server.listen(socket), 'listening');
  return {
    exchanges,
    async close() {
      server.close();
      server.closeAllConnections();
      await Promise.all(relays);
    },
  };
}

function levelled(body, { api, model }, { replyTokens }) {
  const { replyLimits } = APIS[api];
  const field = replyLimits.find((name) => name in body) ?? replyLimits[0];
  const kept = Object.entries(body).filter(([name]) => ![...SAMPLING, ...THINKING].includes(name));
  const limit = Math.min(body[field] ?? Infinity, replyTokens);
  return { ...Object.fromEntries(kept), model, [field]: limit };
}

async function relay(exchange, { api, url, key }, headers, response) {
  const left = new AbortController();
  response.on('close', () => left.abort());
  const chunks = [];
  try {
    const answer = await request(url + APIS[api].route, {
      method: 'POST',
      headers: {
        ...only(PASSED_ON, headers),
        ...(key && APIS[api].sign(key)),
        'content-type': 'application/json',
      },
      body: JSON.stringify(exchange.request),
      signal: left.signal,
      dispatcher,
    });
    exchange.status = answer.statusCode;
    response.writeHead(answer.statusCode, only(PASSED_BACK, answer.headers));
    if (answer.statusCode >= 300) {
      // A refusal may quote the key.
      const refusal = await answer.body.text();
      exchange.error = key ? refusal.replaceAll(key, '[key]') : refusal;
      return void response.end(exchange.error);
    }
    for await (const chunk of answer.body) {
      chunks.push(chunk);
      response.write(chunk);
    }
    response.end();
  } catch (error) {
    if (!left.signal.aborted) {
      Object.assign(exchange, { status: 502, error: error.message || error.code });
      if (response.headersSent) response.destroy();
      else refuse(response, 502, exchange.error);
    }
  }
  Object.assign(exchange, readReply(api, Buffer.concat(chunks).toString()));
}

const only = (names, headers) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => names.test(name)));

function refuse(response, status, message) {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ error: { message } }));
}
