import type { Dispose, Plugin } from '../../core/plugin';
import { textResult } from '../../core/text/results';
import { findBrowsr, searchBrowsr } from './browsr';
import { registerFetch } from './fetch';
import { searchSearxng } from './searxng';

const web: Plugin = async (api) => {
  api.registerSettings({
    searxng: {
      type: 'string',
      pattern: '^https?://[^/]',
      description: 'The address of a SearXNG, for web_search',
    },
  });
  registerFetch(api);

  const browsr = await findBrowsr(api);
  const searxng = () => api.settings().searxng as string | undefined;
  const registerSearch = () =>
    api.registerTool<{ query: string }>({
      name: 'web_search',
      description: 'Search the web.',
      parameters: {
        type: 'object',
        properties: { query: { type: 'string' } },
        required: ['query'],
      },
      summary: ({ query }) => query,
      async execute({ query }, { signal }) {
        const address = searxng();
        const text = await (address
          ? searchSearxng(address, query, api.host, signal)
          : searchBrowsr(browsr ?? '', query, api, signal));
        return textResult(text || 'Nothing was found.');
      },
    });

  // A tool that cannot work is not offered.
  let unregister: Dispose | undefined;
  const follow = () => {
    if (browsr ?? searxng()) unregister ??= registerSearch();
    else unregister = void unregister?.();
  };
  follow();
  api.host.onSettingsRead(follow);
};

export default web;
