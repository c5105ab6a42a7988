import { msg } from '../core/text/phrase';
import { NetworkError } from '../platform/network/failures';
import type { Fetch } from '../platform/network/network';

const MOST_REDIRECTS = 5;

export const addressSetting = (provider: string) => `"providers.${provider}.baseUrl"`;

/**
 * Follows a redirect only within the provider's own server. Across servers `fetch` would drop
 * `authorization`, but pass on `x-api-key`, the user's headers and the conversation.
 */
export function withinProvider(fetch: Fetch, provider: string): Fetch {
  return async (input, init) => {
    let url = new URL(input instanceof Request ? input.url : input);
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const response = await fetch(url, { ...init, redirect: 'manual' });
      const location = response.headers.get('location');
      if (![301, 302, 303, 307, 308].includes(response.status) || !location) return response;
      await response.body?.cancel();
      const next = new URL(location, url);
      const isUpgrade = next.origin === `https://${url.host}`;
      if (next.origin !== url.origin && !isUpgrade) {
        throw new NetworkError(
          msg`${provider} redirects to ${next.origin}, which is not given its key. If that address is right, put it in ${addressSetting(provider)}.`,
        );
      }
      url = next;
    }
    throw new NetworkError(msg`${provider} redirects in a circle. Check its address.`);
  };
}
