import { changeTool, openForChange } from './change';
import { alignLines, rewrite } from './rewrite';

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
    if (!(await context.files.stat(path))) {
      if (/[\\/]$/.test(path)) throw new Error(`${path} names a folder. Give the path of a file.`);
      const after = content.replaceAll('\r\n', '\n');
      const report = `Created ${path}.`;
      return { oldBytes: null, newBytes: Buffer.from(content), before: '', after, report };
    }
    const { file, change } = await openForChange(path, context);
    const report = `Replaced ${path}.`;
    if (!file.hasEnds) return change([{ start: 0, end: file.raw.length, text: content }], report);
    const lines = await alignLines(file.plain.split('\n'), file.toPlain(content).split('\n'));
    return change(rewrite(file, { start: 0, end: file.plain.length }, lines), report);
  },
);
