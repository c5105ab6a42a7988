// What follows from the address that a server is asked to listen on.
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { CoppiceError, msg } from '../../core/text/phrase';
import type { Address } from '../../features/sharing/record';
import { isLoopback, networkAddresses } from '../../platform/network/network';
import type { Credentials } from './certificate';

export function isLocal(host: string): boolean {
  return URL.canParse(originOf('http', host, 1)) && isLoopback(new URL(originOf('http', host, 1)));
}

export function isEveryAddress(host: string): boolean {
  return host === '0.0.0.0' || host === '::';
}

export function usesTls({ host, tls, certificateFile, keyFile, proxyUrl }: Address): boolean {
  return Boolean(tls || certificateFile || keyFile) || !(isLocal(host) || proxyUrl);
}

export function originOf(scheme: string, host: string, port: number): string {
  return `${scheme}://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The page asks for `/ws` and its files from the root, so a proxy cannot put it under a path. */
export function proxyOriginOf({ proxyUrl }: Address): string | undefined {
  if (proxyUrl === undefined) return undefined;
  const url = URL.canParse(proxyUrl) ? new URL(proxyUrl) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  const remedy = msg`Give its address without a path, such as https://coppice.example.com.`;
  throw CoppiceError.usage`"${proxyUrl}" cannot be the proxy. ${remedy}`;
}

/** What guests are to call the server: a name that the user's certificate vouches for, if any. */
export function publicHostOf(host: string, credentials: Credentials | undefined): string {
  const given = credentials?.isGenerated === false ? credentials.certificate : undefined;
  const isVouchedFor = isIP(host) ? given?.checkIP(host) : given?.checkHost(host);
  const named = /(?:^|, )DNS:([\w.-]+)(?:,|$)/.exec(given?.subjectAltName ?? '')?.[1];
  if (named && !isVouchedFor) return named;
  return isEveryAddress(host) ? (networkAddresses()[0] ?? hostname()) : host;
}
