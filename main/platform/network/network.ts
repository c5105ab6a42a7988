// The one way out to the network.
import dns from 'node:dns';
import type { LookupFunction } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { RequestInit as UndiciRequestInit } from 'undici';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Configuration } from '../config/configuration';
import type { Variables } from '../config/keys';
import { trustedContext } from './certificates';
import { DebugLog } from './debug-log';
import { explainNetworkFailure, isUntrusted, NetworkError } from './failures';
import { PlainHttp } from './plain-http';

export type Fetch = (input: string | URL | Request, init?: Init) => Promise<Response>;

interface Init extends RequestInit {
  mayConnect?: (address: string) => boolean;
}

const HEADERS_TIMEOUT_MS = 10 * 60_000;
const SILENCE_TIMEOUT_MS = 5 * 60_000;

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(hostname);
}

/** The IPv4 addresses under which other computers may reach this one. */
export function networkAddresses(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => address);
}

export class Network {
  readonly #transports = new Map<string, Promise<Transport>>();
  /** The hosts whose certificates Node's own authorities do not vouch for. */
  readonly #uncommonHosts = new Set<string>();
  readonly #debugLog = new DebugLog();

  /**
   * A `patient` fetch never times out: a local model is silent for as long as it loads. A `plain` one
   * is for callers that follow redirects themselves, send only text and need no compression.
   */
  fetchFor(configuration: Configuration, { patient = false, plain = false } = {}): Fetch {
    const direct: Fetch = async (input, init) => {
      const url = new URL(input instanceof Request ? input.url : input);
      const route = { ...routeTo(url, configuration), patient, plain };
      try {
        return await this.#send(url, init, route);
      } catch (error) {
        if (init?.signal?.aborted || error instanceof NetworkError) throw error;
        throw explainNetworkFailure(error, url, route.proxy);
      }
    };
    const isDebugging = /^(1|true)$/i.test(configuration.variables.get('COPPICE_DEBUG') ?? '');
    return isDebugging ? this.#debugLog.watch(direct, configuration.home) : direct;
  }

  async close(): Promise<void> {
    const transports = [...this.#transports.values()];
    this.#transports.clear();
    await Promise.allSettled(transports.map(async (transport) => (await transport).destroy()));
    await this.#debugLog.flush();
  }

  /** Reading the system's certificates takes a tenth of a second, and few servers need them. */
  async #send(url: URL, init: Init | undefined, route: Route): Promise<Response> {
    if (init?.mayConnect) {
      // A connection that is kept from another request has passed no such check.
      const lookup = guardedLookup(init.mayConnect);
      const transport = await createTransport({ ...route, plain: false }, lookup);
      return transport.fetch(url, init).finally(() => void transport.close?.());
    }
    const through = async (taken: Route) => (await this.#transport(taken)).fetch(url, init);
    const mayBeCommon = route.plain && !route.proxy && route.caFiles?.length === 0;
    if (!mayBeCommon || this.#uncommonHosts.has(url.host)) return through(route);
    return through({ ...route, caFiles: undefined }).catch((error: unknown) => {
      if (!isUntrusted(error)) throw error;
      this.#uncommonHosts.add(url.host);
      return through(route);
    });
  }

  #transport(route: Route): Promise<Transport> {
    const key = JSON.stringify(route);
    let transport = this.#transports.get(key);
    if (!transport) {
      transport = createTransport(route);
      transport.catch(() => this.#transports.delete(key));
      this.#transports.set(key, transport);
    }
    return transport;
  }
}

interface Transport {
  fetch(url: URL, init?: RequestInit): Promise<Response>;
  destroy(): unknown;
  /** Once what is under way has ended. */
  close?(): unknown;
}

interface Route {
  secure: boolean;
  proxy: string | undefined;
  noProxy: string;
  /** `undefined` where no TLS is involved, which spares reading the system's certificates. */
  caFiles: string[] | undefined;
  patient: boolean;
  plain: boolean;
}

/** The user's own proxies, each empty if there is none. */
export function proxiesIn(variables: Variables) {
  const variable = (name: string) => variables.get(name.toLowerCase()) ?? variables.get(name);
  const http = variable('HTTP_PROXY') ?? '';
  return { http, https: variable('HTTPS_PROXY') ?? http, noProxy: variable('NO_PROXY') ?? '' };
}

function routeTo(url: URL, { settings, variables }: Configuration) {
  const { http, https, noProxy } = proxiesIn(variables);
  const secure = url.protocol === 'https:';
  const named = secure ? https : http;
  const proxy = isLoopback(url) || !named ? undefined : named.replace(/^(?!\w+:\/\/)/, 'http://');
  const given = [settings.network?.caFile, variables.get('NODE_EXTRA_CA_CERTS')];
  const usesTls = secure || proxy?.startsWith('https:');
  const caFiles = usesTls ? given.filter((file) => file !== undefined) : undefined;
  return { secure, proxy, noProxy, caFiles };
}

async function createTransport(route: Route, lookup?: LookupFunction): Promise<Transport> {
  const { secure, proxy, noProxy, caFiles, patient, plain } = route;
  const tls = caFiles ? { secureContext: await trustedContext(caFiles) } : {};
  const limits = {
    headersTimeout: patient ? 0 : HEADERS_TIMEOUT_MS,
    bodyTimeout: patient ? 0 : SILENCE_TIMEOUT_MS,
  };
  if (plain && !proxy) return PlainHttp.create(secure, tls.secureContext, limits);

  const { Agent, EnvHttpProxyAgent, fetch } = await import('undici');
  const options = { ...limits, connect: { ...tls, ...(lookup && { lookup }) } };
  const proxying = {
    httpProxy: proxy,
    httpsProxy: proxy,
    noProxy,
    proxyTls: tls,
    // Many company proxies allow tunnels to port 443 only, so plain HTTP is sent to them as is.
    proxyTunnel: false,
  };
  const dispatcher = proxy
    ? new EnvHttpProxyAgent({ ...options, ...proxying })
    : new Agent(options);
  return {
    fetch: async (url, init) =>
      (await fetch(url, { ...(init as UndiciRequestInit), dispatcher })) as unknown as Response,
    destroy: () => dispatcher.destroy(),
    close: () => dispatcher.close().catch(() => undefined),
  };
}

/** Judges the very answer that is connected to, since a name server may give each asker another. */
function guardedLookup(mayConnect: (address: string) => boolean): LookupFunction {
  return (hostname, options, done) =>
    dns.lookup(hostname, options, (error, found, family) => {
      const addresses = error ? [] : typeof found === 'string' ? [{ address: found }] : found;
      if (addresses.every(({ address }) => mayConnect(address))) done(error, found, family);
      else done(new PhrasedError(msg`${hostname} leads to an address that is not allowed.`), []);
    });
}
