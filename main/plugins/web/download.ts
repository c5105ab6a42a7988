import type { PluginHost } from '../../core/plugin';
import { bodyUpTo } from '../../core/text/body';

export interface Download {
  url: URL;
  /** The whole of the header. */
  type: string;
  bytes: Buffer;
  isCut: boolean;
}

export const LARGEST_MB = 5;
const LONGEST_SECONDS = 30;
const MOST_REDIRECTS = 10;
const ACCEPT = 'text/markdown, text/html;q=0.9, application/json;q=0.9, */*;q=0.5';

/** Follows redirects within the host. One to another host is returned, for the caller to ask about. */
export async function download(
  start: URL,
  { fetch }: Pick<PluginHost, 'fetch'>,
  stop: AbortSignal,
  mayConnect?: (address: string) => boolean,
): Promise<Download | { movedTo: URL }> {
  const timeout = AbortSignal.timeout(LONGEST_SECONDS * 1000);
  const signal = AbortSignal.any([stop, timeout]);
  const init = {
    signal,
    mayConnect,
    redirect: 'manual',
    headers: { accept: ACCEPT, 'user-agent': 'Coppice' },
  } as const;
  try {
    for (let [url, redirects] = [start, 0]; redirects <= MOST_REDIRECTS; redirects++) {
      const response = await fetch(url, init);
      const type = response.headers.get('content-type') ?? '';
      if (response.ok) return { url, type, ...(await bodyUpTo(response, LARGEST_MB * 2 ** 20)) };
      await response.body?.cancel();
      const location = response.status < 400 && response.headers.get('location');
      if (!location) throw new Error(`${url.host} answered with ${response.status}.`);
      url = new URL(location, url);
      if (url.host !== start.host || !/^https?:$/.test(url.protocol)) return { movedTo: url };
    }
    throw new Error(`It redirects more than ${MOST_REDIRECTS} times.`);
  } catch (error) {
    throw timeout.aborted ? new Error(`${start.host} took over ${LONGEST_SECONDS} s.`) : error;
  }
}
