// A workspace's way to other hosts: sandbox-runtime's proxy, with Coppice deciding.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage } from 'node:http';
import { createServer, type Server, type Socket } from 'node:net';
import { pipeline, type Duplex } from 'node:stream';
import type { RequestDecision } from '@anthropic-ai/sandbox-runtime';
import type { Environment } from '../config/home';
import type { Variables } from '../config/keys';
import { boundPort } from '../network/loopback';
import { proxiesIn } from '../network/network';
import { makeAuthority, writeTrust, type Authority, type TrustFiles } from './authority';
import { withSecrets, type Credential } from './credentials';
import { REGISTRIES } from './registries';
import { runtimeFile } from './runtime-file';
import type { SandboxFolder } from './sandbox-folder';

/** What one running command may do through the proxy. */
export interface Pass {
  /** As in `sandbox.allowedDomains`. */
  readonly domains: string[];
  mayReach(host: string, port: number): Promise<boolean>;
  /** The credentials that it may sign in to that host with. */
  lentFor(host: string): Credential[];
}

export class Proxy {
  readonly #token = randomBytes(16).toString('hex');
  /** By the name with which the command signs in to the proxy. */
  readonly #passes = new Map<string, Pass>();
  readonly #sockets = new Set<Socket>();
  #server: Promise<Server> | undefined;
  #relay: Promise<Server> | undefined;
  #listener: Promise<Server> | undefined;
  #trust: { files: Promise<TrustFiles>; generation: number } | undefined;
  #making: Promise<Authority> | undefined;
  #authority: Authority | undefined;

  constructor(
    private readonly folder: SandboxFolder,
    private readonly source: () => { environment: Environment; variables: Variables },
  ) {}

  /** `needsTrust` if a credential may come to be put into its requests. */
  admit(pass: Pass, needsTrust: boolean) {
    const name = randomBytes(12).toString('hex');
    this.#passes.set(name, pass);
    return {
      variables: (port: number) => this.#variables(name, port, needsTrust),
      revoke: () => void this.#passes.delete(name),
    };
  }

  /** Its code is loaded for the first connection, since most commands make none. */
  async accept(socket: Socket): Promise<void> {
    this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)));
    try {
      (await (this.#server ??= this.#createServer())).emit('connection', socket);
    } catch {
      socket.destroy();
    }
  }

  /** A port of the user's loopback, for systems on which commands share that. */
  async port(): Promise<number> {
    const accept = (socket: Socket) => void this.accept(socket.on('error', () => undefined));
    this.#listener ??= listening(createServer({ allowHalfOpen: true }, accept));
    return boundPort(await this.#listener);
  }

  async close(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    for (const server of [this.#listener, this.#relay]) (await server)?.close();
  }

  async #variables(name: string, port: number, needsTrust: boolean): Promise<Environment> {
    const { generateProxyEnvVars } =
      await import('@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js');
    const trust = needsTrust ? await this.#trustFiles() : undefined;
    const assignments = generateProxyEnvVars(port, port, trust?.bundle, this.#token, true, name);
    const java = [
      `-javaagent:${runtimeFile('vendor', 'java-proxy-agent', 'srt-proxy-agent.jar')}`,
      // Maven 3.9 would pay no heed to the proxy that the agent sets.
      '-Daether.connector.http.useSystemProperties=true',
      ...(trust ? [`-Djavax.net.ssl.trustStore=${trust.keyStore}`] : []),
    ];
    const usual = Object.fromEntries(
      assignments.map((each) => each.split(/=(.*)/s, 2) as [string, string]),
    );
    return {
      ...usual,
      // Yarn 2 and later read only their own.
      YARN_HTTP_PROXY: usual.HTTP_PROXY,
      YARN_HTTPS_PROXY: usual.HTTPS_PROXY,
      // Node's own fetch would not go through the proxy otherwise.
      NODE_USE_ENV_PROXY: '1',
      JAVA_TOOL_OPTIONS: java.map((option) => `"${option}"`).join(' '),
    };
  }

  async #trustFiles(): Promise<TrustFiles> {
    this.#authority = await (this.#making ??= makeAuthority(this.source().environment));
    const { generation, shown } = this.folder;
    if (this.#trust?.generation !== generation)
      this.#trust = { files: writeTrust(this.#authority, shown), generation };
    return this.#trust.files;
  }

  async #createServer(): Promise<Server> {
    const [{ createHttpProxyServer }, parents, { createResolvedAddressGuard }] = await Promise.all([
      import('@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js'),
      import('@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js'),
      import('@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js'),
    ]);
    const passOf = (name = '') => this.#passes.get(name);
    const authority = () => this.#authority;
    const parentProxy = () => parents.resolveParentProxy(proxiesIn(this.source().variables));
    const parentToSignIn = (host: string) => {
      const parent = this.#lentFor(host).length > 0 && parentProxy();
      if (!parent || parents.shouldBypassParentProxy(parent, host)) return undefined;
      return parents.selectParentProxyUrl(parent, { isHttps: true });
    };
    const serverWith = (parentTunnel?: { url: URL }) =>
      createHttpProxyServer({
        parentTunnel,
        proxyAuthToken: this.#token,
        filter: (port, host, _socket, name) => passOf(name)?.mayReach(host, port) ?? false,
        // An allowed name must not lead to the user's own servers.
        lookupFor: (port, name) =>
          createResolvedAddressGuard({ allowedDomains: passOf(name)?.domains }).lookupFor(port),
        shouldTerminateTLS: (host) => this.#lentFor(host).length > 0,
        filterRequest: (request) => Promise.resolve(this.#signIn(request)),
        ambiguousRequestTarget: 'asSpelled',
        plaintextHeaderSet: true,
        get mitmCA() {
          return authority()?.signer;
        },
        get tlsTerminateUpstreamCA() {
          return authority()?.bundle;
        },
        get parentProxy() {
          return parentProxy();
        },
      });
    const direct = serverWith();
    let relayed: Promise<Server> | undefined;
    const relayedServer = async () => {
      const relay = await (this.#relay = openParentRelay(parentToSignIn));
      return serverWith({ url: new URL(`http://127.0.0.1:${boundPort(relay)}`) });
    };
    const connect = async (request: IncomingMessage, socket: Socket, head: Buffer) => {
      this.#vouchFor(request);
      const needsRelay = parentToSignIn(request.url?.replace(/:\d+$/, '') ?? '');
      const server = needsRelay ? await (relayed ??= relayedServer()) : direct;
      server.emit('connect', request, socket, head);
    };
    return serverWith()
      .removeAllListeners('connect')
      .on('connect', (request, socket: Socket, head) => {
        socket.on('error', () => undefined);
        connect(request, socket, head).catch(() => socket.destroy());
      });
  }

  /**
   * Maven and Gradle take a proxy's password only from their own settings, so they send none. Their
   * connection counts as the latest command's. At a port that any program here can reach, it gets
   * no further than a public registry.
   */
  #vouchFor({ url = '', headers }: IncomingMessage): void {
    const host = url.replace(/:\d+$/, '');
    if (this.#listener && (!REGISTRIES.includes(host) || this.#lentFor(host).length > 0)) return;
    const name = [...this.#passes.keys()].at(-1);
    if (name) headers['proxy-authorization'] ??= `Basic ${btoa(`srt.${name}:${this.#token}`)}`;
  }

  #lentFor(host: string): Credential[] {
    return [...this.#passes.values()].flatMap((pass) => pass.lentFor(host.toLowerCase()));
  }

  /** Only downloads are signed, so a command can neither publish nor push in the user's name. */
  #signIn({ url, method, headers }: Request): RequestDecision {
    const { hostname, port, protocol, pathname } = new URL(url);
    const isDownload = /^(?:GET|HEAD)$/.test(method) || pathname.endsWith('/git-upload-pack');
    const lent = this.#lentFor(hostname).filter(
      (each) =>
        isDownload &&
        each.ports.includes(Number(port || 443)) &&
        (protocol === 'https:' || each.isSentInTheClear),
    );
    const setHeaders = [...headers].flatMap(([name, value]): [string, string][] => {
      // A server may repeat other headers in its answer.
      const signed = /^(?:authorization|[\w-]*-(?:token|key|api))$/.test(name)
        ? withSecrets(value, lent)
        : value;
      return signed === value ? [] : [[name, signed]];
    });
    return { action: 'allow', ...(setHeaders.length > 0 && { setHeaders }) };
  }
}

/**
 * Where sandbox-runtime ends TLS, it takes no heed of the user's own proxy. It can be given a tunnel
 * instead, but only for all hosts and with no password. This relay is that tunnel. `parentFor` gives
 * the user's proxy for a host that is signed in to. No other host is reached.
 */
async function openParentRelay(parentFor: (host: string) => URL | undefined): Promise<Server> {
  const { connectViaParentProxy } =
    await import('@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js');
  const relay = async ({ url = '' }: IncomingMessage, socket: Duplex) => {
    const [, host = '', port] = /^(.*):(\d+)$/.exec(url) ?? [];
    const parent = parentFor(host);
    socket.on('error', () => undefined);
    const onward =
      parent && (await connectViaParentProxy(parent, host, Number(port)).catch(() => undefined));
    if (!onward) return void socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, onward, socket, () => undefined);
  };
  const server = createHttpServer((_request, response) => response.writeHead(405).end());
  return listening(server.on('connect', (request, socket) => void relay(request, socket)));
}

async function listening(server: Server): Promise<Server> {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return server;
}
