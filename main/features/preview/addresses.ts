import { isIP } from 'node:net';
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CoppiceError } from '../../core/text/phrase';
import { LONGEST_ADDRESS } from './contract';

/** Where a connection goes. An IPv6 address is in brackets. */
export interface Endpoint {
  hostname: string;
  port: number;
}

const SCHEME = /^[a-z][\w+.-]*:(?!\d)/i;

/** Takes what a person would type. A path is one on `base`, the page that is open. */
export function parseAddress(given: string, base?: string): URL {
  const text = given.trim();
  const url = text && text.length <= LONGEST_ADDRESS ? spelledOut(text, base) : null;
  if (!url || !/^(https?|file):$/.test(url.protocol) || (url.protocol === 'file:' && url.host))
    throw CoppiceError.usage`That is no http://, https:// or file:// address of up to ${LONGEST_ADDRESS} characters.`;
  if (url.username || url.password)
    throw CoppiceError.usage`An address may not hold a name or password.`;
  return url;
}

function spelledOut(text: string, base: string | undefined): URL | null {
  if (/^[/?#]/.test(text) && base) return URL.parse(text, base);
  if (isAbsolute(text)) return pathToFileURL(text);
  if (SCHEME.test(text)) return URL.parse(text);
  const plain = URL.parse(`http://${text.replace(/^:?(?=\d+(\/|$))/, 'localhost:')}`);
  const isNear = plain && (plain.port !== '' || isLocal(plain) || isIP(bare(plain)) !== 0);
  return isNear ? plain : URL.parse(`https://${text}`);
}

export function endpointOf({ hostname, port, protocol }: URL): Endpoint {
  // With its final dot, a name would pass a rule that refuses it.
  return {
    hostname: hostname.replace(/\.$/, ''),
    port: Number(port) || (/^(https|wss):$/.test(protocol) ? 443 : 80),
  };
}

/** As rules name it. */
export function hostOf({ hostname, port }: Endpoint): string {
  return port === 80 || port === 443 ? hostname : `${hostname}:${port}`;
}

export function bare({ hostname }: Pick<Endpoint, 'hostname'>): string {
  return hostname.replace(/^\[|\]$/g, '');
}

/** Whether it is a name under which a dev server is opened on this machine. */
export function isLocal({ hostname }: Pick<Endpoint, 'hostname'>): boolean {
  return /^(localhost|.+\.localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}
