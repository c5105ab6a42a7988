import { changeTool, openForChange } from './change';
import { alignLines, rewrite } from './rewrite';

export const write = changeTool<{ path: string; content: string; encoding?: string }>(
  {
    name: 'write',
    description: 'Create a file, or replace all of one. To change part of a file, use edit.',
    parameters: {
      type: 'object',
      properties: {
        path: { type: 'string' },
        content: { type: 'string' },
        encoding: { type: 'string' },
      },
      required: ['path', 'content'],
    },
  },
  async ({ path, content, encoding }, context) => {
    const source = { path, encoding, adding: content };
    if (!(await context.files.stat(path))) {
      if (/[\\/]$/.test(path)) throw new Error(`${path} names a folder. Give the path of a file.`);
      const after = content.replaceAll('\r\n', '\n');
      const report = `Created ${path}.`;
      const empty = await context.files.decode(new Uint8Array(), source);
      const newBytes =
        empty?.replace([{ start: 0, end: 0, text: content }]) ?? Buffer.from(content);
      return { oldBytes: null, newBytes, before: '', after, report, encoding };
    }
    const { file, change } = await openForChange(source, context);
    const report = `Replaced ${path}.`;
    if (!file.hasEnds) return change([{ start: 0, end: file.raw.length, text: content }], report);
    const lines = await alignLines(file.plain.split('\n'), file.toPlain(content).split('\n'));
    return change(rewrite(file, { start: 0, end: file.plain.length }, lines), report);
  },
);
