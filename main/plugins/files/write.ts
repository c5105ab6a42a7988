import { changeTool, readExactly } from './change';

export const write = changeTool<{ path: string; content: string }>(
  {
    name: 'write',
    description: 'Create a file, or replace all of one. To change part of a file, use edit.',
    parameters: {
      type: 'object',
      properties: { path: { type: 'string' }, content: { type: 'string' } },
      required: ['path', 'content'],
    },
  },
  async ({ path, content }, context) => {
    const exists = await context.files.stat(path);
    const before = exists ? await readExactly(path, context) : '';
    return { before, after: content, report: `${exists ? 'Replaced' : 'Created'} ${path}.` };
  },
);
