import { changeTool, openForChange } from './change';
import { alignLines, rewrite } from './rewrite';
import { unknownFile } from './seen';

export const write = changeTool<{ path: string; content: string; encoding?: string }>(
  {
    name: 'write',
    description: 'Create a new file, or replace ALL of one that you have read.',
    parameters: {
      type: 'object',
      properties: {
        path: { type: 'string', description: 'The file' },
        content: { type: 'string', description: 'Its whole text' },
        encoding: { type: 'string', description: 'If not UTF-8' },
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
      return { oldBytes: null, newBytes, before: '', after, report, known: 'all', encoding };
    }
    const { file, knowledge, change } = await openForChange(source, context);
    if (knowledge === 'none') {
      const problem = `${path} exists and you have not read it, so it was left alone: write would erase all that it holds.`;
      throw new Error(`${problem} Read it first, then change it with edit.`);
    }
    if (knowledge === 'outdated') throw unknownFile(path, knowledge);

    const report = `Replaced ${path}.`;
    if (!file.hasEnds)
      return change([{ start: 0, end: file.raw.length, text: content }], report, 'all');
    const lines = await alignLines(file.plain.split('\n'), file.toPlain(content).split('\n'));
    return change(rewrite(file, { start: 0, end: file.plain.length }, lines), report, 'all');
  },
);
