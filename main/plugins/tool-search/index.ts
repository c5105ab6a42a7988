import type { Plugin } from '../../core/plugin';

const MOST_LOADED = 5;
const NAME_WEIGHT = 3;

/** The engine offers this tool only while others are deferred. */
const toolSearch: Plugin = (api) =>
  api.registerTool<{ query: string }>({
    name: 'tool_search',
    description: 'Find and load more tools by keywords.',
    parameters: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
    kind: 'read',
    alwaysLoad: true,
    summary: ({ query }) => query,

    execute({ query }, { session }) {
      const words = query.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [];
      const hits = (text: string) =>
        words.filter((word) => text.toLowerCase().includes(word)).length;
      const found = api.experimental
        .listTools(session)
        .filter((tool) => tool.deferred)
        .map((tool) => ({ ...tool, score: NAME_WEIGHT * hits(tool.name) + hits(tool.description) }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .slice(0, MOST_LOADED);
      api.experimental.loadTools(
        session,
        found.map(({ name }) => name),
      );
      const text = found
        .map(({ name, description }) => `Loaded ${name}: ${description}`)
        .join('\n');
      return { content: [{ type: 'text', text: text || 'No tool matches. Try other words.' }] };
    },
  });

export default toolSearch;
