import { createHash } from 'node:crypto';
import { bodyUpTo } from '../../core/text/body';
import { CoppiceError } from '../../core/text/phrase';
import type { Fetch } from './network';

export async function download(
  fetch: Fetch,
  address: string,
  { megabytes, timeoutMs }: { megabytes: number; timeoutMs: number },
): Promise<Buffer> {
  const response = await fetch(address, { signal: AbortSignal.timeout(timeoutMs) });
  const { host, pathname } = new URL(address);
  if (!response.ok) {
    await response.body?.cancel();
    throw CoppiceError.failed`${host} answered ${response.status} for ${pathname}.`;
  }
  const { bytes, isCut } = await bodyUpTo(response, megabytes * 2 ** 20);
  if (isCut) throw CoppiceError.failed`${pathname} is over ${megabytes} MB.`;
  return bytes;
}

/** In the form that npm writes it. */
export function integrityOf(bytes: Buffer): string {
  return `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
}
