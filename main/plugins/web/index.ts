import type { Plugin } from '../../core/plugin';
import { textResult } from '../../core/text/results';
import { findBrowsr, searchBrowsr } from './browsr';
import { registerFetch } from './fetch';
import { searchProvider } from './provider-search';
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
  api.registerTool<{ query: string }>({
    name: 'web_search',
    description: 'Search the web.',
    parameters: {
      type: 'object',
      properties: { query: { type: 'string', description: 'What to search for' } },
      required: ['query'],
    },
    summary: ({ query }) => query,
    // A tool that cannot work is not offered.
    availableTo: (session) =>
      Boolean(searxng() ?? browsr) || api.experimental.canSearchWeb(session),
    async execute({ query }, context) {
      if (!query.trim()) throw new Error('The query is empty.');
      const address = searxng();
      let text;
      if (address) text = await searchSearxng(address, query, api.host, context.signal);
      else if (browsr) text = await searchBrowsr(browsr, query, api, context.signal);
      else text = await searchProvider(query, api, context);
      return textResult(text || 'Nothing was found.');
    },
  });
};

export default web;
