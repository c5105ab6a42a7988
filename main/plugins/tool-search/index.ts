import { isObject, type Plugin, type ToolListing } from '../../core/plugin';
import { textResult } from '../../core/text/results';

const MOST_FOUND = 5;
const MOST_NAMED = 20;
/** What scores less than this share of the best match would only take up room. */
const LEAST_SHARE = 0.4;
const LONGEST_DESCRIPTION = 160;

/** The engine offers this tool only while others are deferred. */
const toolSearch: Plugin = (api) => {
  const { experimental } = api;
  api.registerTool<{ query: string }>({
    name: 'tool_search',
    description: 'Find and load more tools by keywords.',
    parameters: {
      type: 'object',
      properties: { query: { type: 'string', description: 'Keywords, or tool names' } },
      required: ['query'],
    },
    kind: 'read',
    alwaysLoad: true,
    summary: ({ query }) => query,

    async execute({ query }, { session }) {
      const tools = experimental.listTools(session).filter(({ name }) => name !== 'tool_search');
      const found = named(query, tools) ?? (await bestMatches(query, tools));
      const names = found.map(({ name }) => name);
      experimental.loadTools(session, names);
      const waiting = experimental.listTools(session).filter(({ deferred }) => deferred);
      const lines = found.map((tool) => lineOn(tool, waiting));
      return textResult(lines.join('\n') || noMatch(waiting));
    },
  });

  // A model that has guessed the arguments wrongly needs to see the schema.
  api.on('tool_result', ({ name, result: { content }, ran }, { session }) => {
    const [first] = content;
    if (ran || first?.type !== 'text' || !first.text.startsWith('Wrong arguments')) return;
    if (experimental.listTools(session).some((tool) => tool.name === name && tool.deferred))
      experimental.loadTools(session, [name]);
  });
};

/** The tools that the query names, if it consists of nothing but their names. */
function named(query: string, tools: ToolListing[]): ToolListing[] | undefined {
  const names = query.replace(/^\s*select:/, '').match(/[^\s,]+/g) ?? [];
  if (names.length === 0 || names.length > MOST_NAMED) return undefined;
  const found = names.flatMap((name) => tools.find((tool) => tool.name === name) ?? []);
  // A plain word, such as "read", is a keyword even if a tool has that name.
  const areNames = found.length === names.length && names.every((name) => /[_-]/.test(name));
  return areNames ? found : undefined;
}

/** The best of the deferred, after any that are offered already and match still better. */
async function bestMatches(query: string, tools: ToolListing[]): Promise<ToolListing[]> {
  const ranked = (await import('./ranking')).rank(query, tools);
  const deferred = ranked.filter(({ tool }) => tool.deferred);
  const best = deferred[0]?.score ?? 0;
  return [
    ranked.filter(({ score }) => score > best),
    deferred.filter(({ score }) => score >= best * LEAST_SHARE),
  ].flatMap((matches) => matches.slice(0, MOST_FOUND).map(({ tool }) => tool));
}

function lineOn({ name, description, parameters, deferred }: ToolListing, waiting: ToolListing[]) {
  const stillWaits = waiting.some((tool) => tool.name === name);
  const brief = description.replace(/\s+/g, ' ').slice(0, LONGEST_DESCRIPTION).toWellFormed();
  if (!stillWaits) return deferred ? `Loaded ${name}: ${brief}` : `You have ${name} already.`;
  const names = Object.keys(isObject(parameters.properties) ? parameters.properties : {});
  const takes = names.slice(0, MOST_NAMED).join(', ');
  return `No room to load ${name}(${takes}), but you can call it: ${brief}`;
}

function noMatch(waiting: ToolListing[]): string {
  const step = Math.ceil(waiting.length / MOST_NAMED);
  const samples = waiting.filter((_tool, at) => at % step === 0).map(({ name }) => name);
  const among = samples.length > 0 ? ` Among the ${waiting.length}: ${samples.join(', ')}.` : '';
  return `No tool matches. Try other words.${among}`;
}

export default toolSearch;
