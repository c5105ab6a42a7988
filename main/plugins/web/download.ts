import type { PluginHost } from '../../core/plugin';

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
      if (response.ok)
        return {
          url,
          type: response.headers.get('content-type') ?? '',
          ...(await bodyOf(response)),
        };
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

async function bodyOf(response: Response) {
  const largest = LARGEST_MB * 2 ** 20;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    if ((size += chunk.length) > largest) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, largest)), isCut: size > largest };
}
