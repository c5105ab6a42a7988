// Who may talk to the server.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';

const PROTOCOL_PREFIX = 'coppice.';

/**
 * A foreign page can have its own name resolve to this machine, and would then count as the same
 * origin. So a name is accepted only if it is `localhost` or the one that was asked for.
 */
export function isOwnHost(host: string | undefined, listeningHost: string): boolean {
  if (!host || !URL.canParse(`http://${host}`)) return false;
  const name = new URL(`http://${host}`).hostname.replace(/^\[|\]$/g, '');
  return name === 'localhost' || name === listeningHost.toLowerCase() || isIP(name) !== 0;
}

/** Browsers always send an origin. A script that has the token need not. */
export function isOwnOrigin({ origin, host }: IncomingHttpHeaders): boolean {
  return origin === undefined || origin === `http://${host}`;
}

/** The offered subprotocol that carries the token. */
export function protocolWithToken(offered: Iterable<string>, token: string): string | undefined {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  const expected = digest(PROTOCOL_PREFIX + token);
  return [...offered].find((protocol) => timingSafeEqual(digest(protocol.trim()), expected));
}
