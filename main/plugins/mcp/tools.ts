// A server's tools and resources, as tools of ours.
import { isObject, type JsonObject, type Tool } from '../../core/plugin';
import { textResult } from '../../core/text/results';
import type { RemoteTool } from './catalogue';
import { resourceLine, resourceResultOf, toolResultOf } from './content';
import { toolNames } from './names';
import type { Server } from './server';
import { clip } from './text';

const [LIST, READ] = ['resources/list', 'resources/read'];

export function toolsOf(server: Server, prefix: string, alwaysLoad: boolean | string[]): Tool[] {
  const { tools, hasResources } = server.catalogue;
  const own = tools.map((tool) => remoteTool(server, tool));
  const forResources = (hasResources ? resourceTools(server) : []).filter(
    ({ name }) => !own.some((tool) => tool.name === name),
  );
  const all = [...own, ...forResources];
  const given = all.map(({ name }) => name);
  const names = toolNames(prefix, given);
  return all.map((tool) => {
    const name = names.get(tool.name) ?? tool.name;
    const isTelling = name === prefix + tool.name.replace(/[ ./:]/g, '_');
    return {
      ...tool,
      name,
      description: isTelling ? tool.description : `(${clip(tool.name, 200)}) ${tool.description}`,
      alwaysLoad: Array.isArray(alwaysLoad) ? alwaysLoad.includes(tool.name) : alwaysLoad,
    };
  });
}

function remoteTool(server: Server, tool: RemoteTool): Tool {
  const { name, description, parameters, renamed, isReadOnly } = tool;
  const theirs = (args: JsonObject) =>
    Object.fromEntries(
      Object.entries(args).map(([key, value]) => [renamed.get(key) ?? key, value]),
    );
  return {
    name,
    description,
    parameters,
    kind: isReadOnly ? 'read' : 'other',
    preview: (args) => ({ type: 'text', text: JSON.stringify(theirs(args), null, 2) }),
    async execute(args, context) {
      const result = await server.request('tools/call', { name, arguments: theirs(args) }, context);
      // A call that unlocks tools should have them in the very next request.
      await server.listed;
      return toolResultOf(result);
    },
  };
}

function resourceTools(server: Server): Tool[] {
  const { name } = server.launch;
  return [
    {
      name: LIST,
      description: `List the resources (documents and data) of ${clip(name, 100)}.`,
      parameters: { type: 'object', properties: {} },
      kind: 'read',
      summary: () => name,
      async execute(_args, context) {
        const lists = await server.use(context, (connection) =>
          Promise.all([
            connection.list(LIST, 'resources', context),
            connection.list('resources/templates/list', 'resourceTemplates', context),
          ]),
        );
        const text = lists.flat().filter(isObject).map(resourceLine).join('\n');
        return textResult(text || 'It has no resources.');
      },
    },
    {
      name: READ,
      description: `Read a resource of ${clip(name, 100)} by its URI.`,
      parameters: {
        type: 'object',
        properties: { uri: { type: 'string', description: 'As the list of resources gives it' } },
        required: ['uri'],
      },
      kind: 'read',
      subject: ({ uri }) => String(uri),
      summary: ({ uri }) => String(uri),
      execute: async ({ uri }, context) =>
        resourceResultOf(await server.request(READ, { uri }, context)),
    },
  ];
}
