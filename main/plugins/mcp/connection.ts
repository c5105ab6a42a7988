// One session with a server. The SDK is slow to load, so this file is imported on first use.
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import * as protocol from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../../package.json';
import type { JsonObject, LongProcesses, PluginHost, SessionHandle } from '../../core/plugin';
import { isPhrase, msg, PhrasedError, sentences, type Words } from '../../core/text/phrase';
import { allPages, promptsFrom, toolsFrom, type Catalogue } from './catalogue';
import { fillForm } from './elicitation';
import { SessionExpired, SignInNeeded } from './errors';
import type { Launch } from './settings';
import { StdioTransport } from './stdio';
import { clip, messageOf, problemOf } from './text';

export interface Caller {
  session: SessionHandle;
  signal?: AbortSignal;
  progress?: (text: string) => void;
}

export interface Owner {
  processes: LongProcesses;
  fetch: (url: string | URL, init?: RequestInit) => ReturnType<PluginHost['fetch']>;
  log: (line: Words) => void;
  onListChanged(): void;
  onLost(reason: Words): void;
}

const { ConnectionClosed, MethodNotFound, RequestTimeout } = protocol.ErrorCode;
/** The error's code. Over HTTP the SDK leaves it in the text of the answer. */
const UNSUPPORTED_VERSION = /^MCP error -32022:|"code": ?-32022\b/;
const HTTP_PREAMBLE = /^Streamable HTTP error: (Error POSTing to endpoint: )?/;
const FAREWELL_MS = 1000;
const LONGEST_INSTRUCTIONS = 1500;

const hasCode = (error: unknown, code: number) =>
  error instanceof protocol.McpError && error.code === code;

export class Connection {
  readonly #client: Client;
  readonly #transport: Transport;
  readonly #callers = new Set<Caller>();
  #isOpen = false;
  #isProbing = false;
  #lostBecause: Words | undefined;

  constructor(
    private readonly launch: Launch,
    private readonly owner: Owner,
  ) {
    const { name, root } = launch;
    const capabilities = { elicitation: { form: {} }, ...(root && { roots: {} }) };
    const client = (this.#client = new Client({ name: 'coppice', version }, { capabilities }));
    this.#transport = transportTo(launch, owner);
    client.onclose = () => this.#lose(msg`It closed the connection.`);
    client.onerror = (error) => {
      if (!this.#isOpen) return;
      owner.log(error.message);
      if (launch.target.type !== 'stdio') void this.#probe();
    };
    client.fallbackNotificationHandler = ({ method, params }) => {
      if (/^notifications\/(tools|prompts)\/list_changed$/.test(method)) owner.onListChanged();
      if (method === 'notifications/message')
        owner.log(`${String(params?.level)}: ${JSON.stringify(params?.data)}`);
      return Promise.resolve();
    };
    client.setRequestHandler(protocol.ElicitRequestSchema, ({ params }, { signal }) => {
      // A request does not say which call it belongs to.
      const caller = [...this.#callers].at(-1);
      if (!caller) return { action: 'decline' };
      const either = AbortSignal.any([signal, caller.signal ?? signal]);
      return fillForm(name, params, caller.session, either);
    });
    if (root) {
      const roots = [{ uri: pathToFileURL(root).href, name: basename(root) }];
      client.setRequestHandler(protocol.ListRootsRequestSchema, () => ({ roots }));
    }
  }

  async open(): Promise<void> {
    try {
      await this.#client.connect(this.#transport, { timeout: this.launch.connectMs * 2 });
      this.#isOpen = true;
    } catch (error) {
      throw this.#explained(error, this.launch.connectMs);
    }
  }

  async catalogue(): Promise<Catalogue> {
    const { log } = this.owner;
    const offers = this.#client.getServerCapabilities() ?? {};
    const [tools, prompts] = await Promise.all([
      // Some servers have tools without saying so.
      (offers.tools ?? !(offers.prompts ?? offers.resources))
        ? this.list('tools/list', 'tools')
        : [],
      offers.prompts &&
        this.list('prompts/list', 'prompts').catch((error: unknown) =>
          log(msg`Its prompts are left out: ${problemOf(error)}`),
        ),
    ]);
    return {
      tools: await toolsFrom(tools, log),
      prompts: promptsFrom(prompts ?? [], log),
      hasResources: offers.resources !== undefined,
      instructions: clip(this.#client.getInstructions(), LONGEST_INSTRUCTIONS).trim(),
    };
  }

  /** Empty if the server does not know the method. */
  async list(method: string, key: string, caller?: Caller): Promise<unknown[]> {
    try {
      return await allPages((params) => this.request(method, params, caller), key, this.owner.log);
    } catch (error) {
      if (error instanceof Error && hasCode(error.cause, MethodNotFound)) return [];
      throw error;
    }
  }

  /** The result is not checked against the protocol, which few servers keep to the letter. */
  async request(method: string, params: JsonObject, caller?: Caller): Promise<JsonObject> {
    const timeout = method === 'tools/call' ? this.launch.callMs : this.launch.connectMs;
    // The SDK never lets go of a signal, and would cancel the request long after its answer.
    const own = new AbortController();
    const stop = () => own.abort('The user stopped it.');
    caller?.signal?.throwIfAborted();
    caller?.signal?.addEventListener('abort', stop);
    if (caller) this.#callers.add(caller);
    try {
      return await this.#client.request({ method, params }, protocol.ResultSchema, {
        timeout,
        signal: own.signal,
        resetTimeoutOnProgress: true,
        onprogress:
          caller?.progress &&
          (({ message, progress, total }) =>
            caller.progress?.(`${message ?? [progress, total ?? []].flat().join(' of ')}\n`)),
      });
    } catch (error) {
      caller?.signal?.throwIfAborted();
      const explained = this.#explained(error, timeout);
      if (explained instanceof SessionExpired) this.#lose(explained.message);
      throw explained;
    } finally {
      caller?.signal?.removeEventListener('abort', stop);
      if (caller) this.#callers.delete(caller);
    }
  }

  throwIfLost(): void {
    if (this.#lostBecause !== undefined) throw new PhrasedError(this.#lostBecause);
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    const wasOpen = this.#isOpen;
    this.#isOpen = false;
    if (wasOpen && transport instanceof StreamableHTTPClientTransport) {
      const limit = delay(FAREWELL_MS, undefined, { ref: false });
      await Promise.race([transport.terminateSession().catch(() => undefined), limit]);
    }
    await transport.close();
  }

  /** Over HTTP nothing says that a server has gone, and its calls would wait to their limit. */
  async #probe(): Promise<void> {
    if (this.#isProbing) return;
    this.#isProbing = true;
    try {
      await this.#client.ping({ timeout: this.launch.connectMs });
    } catch (error) {
      const isThere = error instanceof protocol.McpError || error instanceof SignInNeeded;
      if (!isThere) this.#lose(this.#explained(error, this.launch.connectMs).message);
    } finally {
      this.#isProbing = false;
    }
  }

  #lose(reason: Words): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#lostBecause = this.#ending ?? reason;
    this.owner.onLost(this.#lostBecause);
  }

  get #ending(): Words | undefined {
    return this.#transport instanceof StdioTransport ? this.#transport.ending : this.#lostBecause;
  }

  #explained(error: unknown, limitMs: number): Error {
    if (error instanceof SignInNeeded) return error;
    const because = (text: Words) => new PhrasedError(text, { cause: error });
    if (UNSUPPORTED_VERSION.test(String(messageOf(error)))) {
      return because(
        msg`It takes only a newer version of the protocol. Coppice speaks those up to ${protocol.LATEST_PROTOCOL_VERSION}, so set the server to serve them too.`,
      );
    }
    if (hasCode(error, ConnectionClosed) && this.#ending) return because(this.#ending);
    if (hasCode(error, RequestTimeout) && String(messageOf(error)).endsWith('Request timed out'))
      return because(msg`It did not answer within ${limitMs / 1000} s.`);
    if (!(error instanceof StreamableHTTPError)) {
      const words = messageOf(error);
      return because(isPhrase(words) ? words : clip(words, 4000));
    }
    // The protocol says 404, and many servers say 400.
    const isForgotten =
      error.code === 404 || (error.code === 400 && /session/i.test(error.message));
    if (isForgotten && this.#transport.sessionId) return new SessionExpired();
    const said = error.message.replace(HTTP_PREAMBLE, '').replace(/\s+/g, ' ').trim();
    return because(sentences(msg`It answered with HTTP ${error.code}.`, clip(said, 300)));
  }
}

function transportTo({ target }: Launch, { processes, fetch, log }: Owner): Transport {
  if (target.type === 'stdio') return new StdioTransport(target, processes, log);
  const options = { fetch, requestInit: { headers: target.headers } };
  const url = new URL(target.url);
  return target.type === 'sse'
    ? new SSEClientTransport(url, options)
    : new StreamableHTTPClientTransport(url, options);
}
