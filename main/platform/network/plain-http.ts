// `fetch` on Node's own HTTP client, for requests that need no proxy and follow no redirect. It spares
// every start the loading of undici, and every request a few milliseconds.
import type { Agent, ClientRequest, IncomingMessage, RequestOptions } from 'node:http';
import type { SecureContext } from 'node:tls';
import { msg, PhrasedError } from '../../core/text/phrase';
import { codeOf } from '../files/entries';

export interface Limits {
  /** 0 for none. */
  headersTimeout: number;
  bodyTimeout: number;
}

type Send = (url: URL, options: RequestOptions) => ClientRequest;

/** Also how long a connection that is not in use is kept. */
const CONNECT_TIMEOUT_MS = 10_000;
const WITHOUT_BODY = [204, 205, 304];

export class PlainHttp {
  private constructor(
    private readonly send: Send,
    private readonly agent: Agent,
    private readonly limits: Limits,
  ) {}

  /** Without a context, https trusts Node's own authorities. */
  static async create(isSecure: boolean, secureContext: SecureContext | undefined, limits: Limits) {
    const { Agent, request } = await (isSecure ? import('node:https') : import('node:http'));
    const options = { keepAlive: true, noDelay: true, timeout: CONNECT_TIMEOUT_MS, secureContext };
    return new PlainHttp(request, new Agent(options), limits);
  }

  /** The body, if there is one, is a text. */
  async fetch(url: URL, init: RequestInit = {}): Promise<Response> {
    const message = await this.#exchange(url, init);
    const { statusCode: status = 0, statusMessage: statusText, headersDistinct } = message;
    const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
      values.map((value): [string, string] => [name, value]),
    );
    const isEmpty = WITHOUT_BODY.includes(status);
    if (isEmpty) message.resume();
    return new Response(isEmpty ? null : streamOf(message), { status, statusText, headers });
  }

  destroy(): void {
    this.agent.destroy();
  }

  #exchange(url: URL, init: RequestInit): Promise<IncomingMessage> {
    const { method, signal } = init;
    const { headersTimeout, bodyTimeout } = this.limits;
    signal?.throwIfAborted();
    const given = init.headers instanceof Headers ? init.headers : new Headers(init.headers);
    // Without this header a server may compress as it likes.
    const headers = { ...Object.fromEntries(given), 'accept-encoding': 'identity' };
    return new Promise((resolve, reject) => {
      const request = this.send(url, { method, headers, agent: this.agent });
      let answer: IncomingMessage | undefined;
      const end = (error: Error) => (answer ?? request).destroy(error);
      const abort = () => end(signal?.reason as Error);
      signal?.addEventListener('abort', abort);
      request
        .on('close', () => signal?.removeEventListener('abort', abort))
        .setTimeout(headersTimeout, () => {
          const code = request.socket?.connecting ? 'CONNECT_TIMEOUT' : 'ETIMEDOUT';
          end(Object.assign(new PhrasedError(msg`the server fell silent`), { code }));
        })
        .on('response', (message) => {
          request.setTimeout(bodyTimeout);
          resolve((answer = message));
        })
        .on('error', (error) => {
          // The server had closed a connection that was kept, just as it was used again.
          const wasStale = request.reusedSocket && codeOf(error) === 'ECONNRESET' && !answer;
          if (wasStale && !signal?.aborted) resolve(this.#exchange(url, init));
          else reject(error);
        })
        .end(init.body ?? undefined);
    });
  }
}

/** What had arrived is read before a failure is, and a slow reader slows the server. */
function streamOf(message: IncomingMessage): ReadableStream<Uint8Array> {
  let failure: Error | undefined;
  let isCancelled = false;
  return new ReadableStream<Uint8Array>({
    start(stream) {
      message
        .on('data', (chunk: Buffer) => {
          if (isCancelled) return;
          stream.enqueue(chunk);
          if ((stream.desiredSize ?? 0) < 0) message.pause();
        })
        .on('end', () => isCancelled || stream.close())
        .on('error', (error) => {
          failure = error;
          if ((stream.desiredSize ?? 0) > 0) stream.error(error);
        });
    },
    pull(stream) {
      if (failure) stream.error(failure);
      else message.resume();
    },
    cancel() {
      isCancelled = true;
      // A body that has arrived whole leaves its connection fit for the next request.
      if (message.complete) message.resume();
      else message.destroy();
    },
  });
}
