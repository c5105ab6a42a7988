import { messageOf, msg, PhrasedError, type Words } from '../../core/text/phrase';
import { codeOf } from '../files/entries';

export class NetworkError extends PhrasedError {
  constructor(
    words: Words,
    /** `down`: nothing answers at that address. `passing`: worth another try. */
    readonly kind: 'down' | 'passing' | 'setup' = 'setup',
  ) {
    super(words);
  }
}

const DOWN =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|(UND_ERR_)?CONNECT_TIMEOUT)$/;
const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;

/** The error itself, then what caused it, and so on. */
export function causesOf(error: unknown): unknown[] {
  const causes = [error];
  for (let last = error; last instanceof Error && last.cause && causes.length < 10;) {
    causes.push((last = last.cause));
  }
  return causes;
}

export function isUntrusted(error: unknown): boolean {
  return causesOf(error).some((cause) => UNTRUSTED.test(codeOf(cause) ?? ''));
}

/** Turns what `fetch` throws into a message with its remedy. */
export function explainNetworkFailure(error: unknown, url: URL, proxy?: string): NetworkError {
  const causes = causesOf(error);
  const code = causes.map(codeOf).findLast(Boolean) ?? '';
  const detail = messageOf(causes.at(-1)) || code;
  // Only the host, since a proxy's address may hold a password.
  const proxyHost = proxy && new URL(proxy).host;

  if (isUntrusted(error)) {
    return new NetworkError(
      msg`The certificate of ${url.host} is not trusted (${detail}). If your company inspects traffic, put the path of its CA certificate in the setting "network.caFile".`,
    );
  }
  if (/^(ERR_SSL|EPROTO$)/.test(code)) {
    return new NetworkError(
      msg`TLS with ${url.host} failed (${code}). Should the address be http://?`,
    );
  }
  const status = /Proxy (?:response|Authentication Required) \((\d+)\)/.exec(detail)?.[1];
  if (proxyHost && status) {
    const remedy =
      status === '407'
        ? msg`Put your user name and password in HTTPS_PROXY, as http://user:password@host:port.`
        : msg`Ask for that host to be allowed, or list it in NO_PROXY.`;
    return new NetworkError(msg`The proxy ${proxyHost} refused ${url.host} (${status}). ${remedy}`);
  }
  if (DOWN.test(code) && proxyHost) {
    const remedy = msg`Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.`;
    return new NetworkError(
      msg`Cannot reach ${url.host} or the proxy ${proxyHost} (${code}). ${remedy}`,
    );
  }
  if (DOWN.test(code)) return new NetworkError(msg`Cannot reach ${url.origin} (${code}).`, 'down');
  // Without a system code the request itself was at fault, for instance a malformed header.
  if (!code) return new NetworkError(msg`Cannot send a request to ${url.origin}: ${detail}.`);
  return new NetworkError(msg`The connection to ${url.host} broke (${detail}).`, 'passing');
}
