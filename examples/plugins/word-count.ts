// A tool with a setting of its own.
import type { Plugin } from 'coppice/plugin';

const wordCount: Plugin = (api) => {
  api.registerSettings({
    shortest: { type: 'integer', minimum: 1, default: 1, description: 'Letters in a word' },
  });
  api.registerTool<{ path: string }>({
    name: 'word_count',
    description: 'Count the words in a file.',
    parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
    kind: 'read',
    paths: ({ path }) => [path],
    summary: ({ path }) => path,
    async execute({ path }, { files }) {
      const decoded = await files.decode(await files.read(path));
      if (!decoded) throw new Error(`${path} is not text.`);
      const shortest = Number(api.settings().shortest);
      const count = decoded.text.split(/\s+/).filter(({ length }) => length >= shortest).length;
      return { content: [{ type: 'text', text: `${count} words` }] };
    },
  });
};

export default wordCount;
