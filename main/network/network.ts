// The one way out to the network.
import type { Dispatcher, RequestInit as UndiciRequestInit } from 'undici';
import type { Configuration } from '../config/configuration';
import { trustedContext } from './certificates';
import { DebugLog } from './debug-log';
import { explainNetworkFailure } from './failures';

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

const HEADERS_TIMEOUT_MS = 10 * 60_000;
const SILENCE_TIMEOUT_MS = 5 * 60_000;

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(hostname);
}

export class Network {
  readonly #dispatchers = new Map<string, Promise<Dispatcher>>();
  readonly #debugLog = new DebugLog();

  /** A `patient` fetch never times out: a local model is silent for as long as it loads. */
  fetchFor(configuration: Configuration, { patient = false } = {}): Fetch {
    const direct: Fetch = async (input, init) => {
      const url = new URL(input instanceof Request ? input.url : input);
      const route = routeTo(url, configuration, patient);
      const [{ fetch }, dispatcher] = await Promise.all([
        import('undici'),
        this.#dispatcher(route),
      ]);
      try {
        const response = await fetch(url, { ...(init as UndiciRequestInit), dispatcher });
        return response as unknown as Response;
      } catch (error) {
        if (init?.signal?.aborted) throw error;
        throw explainNetworkFailure(error, url, route.proxy);
      }
    };
    const isDebugging = /^(1|true)$/i.test(configuration.variables.get('COPPICE_DEBUG') ?? '');
    return isDebugging ? this.#debugLog.watch(direct, configuration.home) : direct;
  }

  async close(): Promise<void> {
    const dispatchers = [...this.#dispatchers.values()];
    this.#dispatchers.clear();
    await Promise.allSettled(dispatchers.map(async (dispatcher) => (await dispatcher).destroy()));
    await this.#debugLog.flush();
  }

  #dispatcher(route: Route): Promise<Dispatcher> {
    const key = JSON.stringify(route);
    let dispatcher = this.#dispatchers.get(key);
    if (!dispatcher) {
      dispatcher = createDispatcher(route);
      dispatcher.catch(() => this.#dispatchers.delete(key));
      this.#dispatchers.set(key, dispatcher);
    }
    return dispatcher;
  }
}

interface Route {
  proxy: string | undefined;
  noProxy: string;
  /** `undefined` where no TLS is involved, which spares reading the system's certificates. */
  caFiles: string[] | undefined;
  patient: boolean;
}

function routeTo(url: URL, { settings, variables }: Configuration, patient: boolean): Route {
  const variable = (name: string) => variables.get(name.toLowerCase()) ?? variables.get(name);
  const secure = url.protocol === 'https:';
  const named = (secure ? variable('HTTPS_PROXY') : undefined) ?? variable('HTTP_PROXY');
  const proxy = isLoopback(url) || !named ? undefined : named.replace(/^(?!\w+:\/\/)/, 'http://');
  const caFiles = [settings.network?.caFile, variables.get('NODE_EXTRA_CA_CERTS')];
  const usesTls = secure || proxy?.startsWith('https:');
  return {
    proxy,
    noProxy: variable('NO_PROXY') ?? '',
    caFiles: usesTls ? caFiles.filter((file) => file !== undefined) : undefined,
    patient,
  };
}

async function createDispatcher({ proxy, noProxy, caFiles, patient }: Route): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import('undici');
  const tls = caFiles ? { secureContext: await trustedContext(caFiles) } : {};
  const options = {
    headersTimeout: patient ? 0 : HEADERS_TIMEOUT_MS,
    bodyTimeout: patient ? 0 : SILENCE_TIMEOUT_MS,
    connect: tls,
  };
  if (!proxy) return new Agent(options);
  return new EnvHttpProxyAgent({
    ...options,
    httpProxy: proxy,
    httpsProxy: proxy,
    noProxy,
    proxyTls: tls,
    // Many company proxies allow tunnels to port 443 only, so plain HTTP is sent to them as is.
    proxyTunnel: false,
  });
}
