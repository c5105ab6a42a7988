// Who may talk to the server.
import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';

const PROTOCOL_PREFIX = 'coppice.';

/** How a server is addressed. */
export interface Site {
  scheme: 'http' | 'https';
  /** Whether a host name is one of its own. */
  isNamed(name: string): boolean;
  proxyOrigin?: string;
}

/**
 * A foreign page can have its own name resolve to this machine, and would then count as the same
 * origin. So a name is accepted only if it is `localhost` or one that was asked for.
 */
export function isOwnHost(host: string | undefined, site: Site): boolean {
  if (!host || !URL.canParse(`http://${host}`)) return false;
  const name = new URL(`http://${host}`).hostname.replace(/^\[|\]$/g, '');
  return name === 'localhost' || isIP(name) !== 0 || site.isNamed(name);
}

/** Browsers always send an origin. A script that has the token need not. */
export function isOwnOrigin({ origin, host }: IncomingHttpHeaders, site: Site): boolean {
  return [undefined, `${site.scheme}://${host}`, site.proxyOrigin].includes(origin);
}

/** The offered subprotocol that carries a token. */
export function protocolWithToken(offered: Iterable<string>): string | undefined {
  return [...offered].map((each) => each.trim()).find((each) => each.startsWith(PROTOCOL_PREFIX));
}

/** From the socket's subprotocol, or from the request with which a page asks why it was refused. */
export function tokenIn(headers: IncomingHttpHeaders): string {
  const protocol = protocolWithToken(headers['sec-websocket-protocol']?.split(',') ?? []);
  const bearer = /^Bearer (.+)$/.exec(headers.authorization ?? '')?.[1];
  return protocol?.slice(PROTOCOL_PREFIX.length) ?? bearer ?? '';
}
