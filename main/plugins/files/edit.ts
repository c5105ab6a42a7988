import { changeTool, readExactly } from './change';

interface EditArgs {
  path: string;
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

export const edit = changeTool<EditArgs>(
  {
    name: 'edit',
    description:
      'Replace exact text in a file that you have read. old_string must match once, unless ' +
      'replace_all is set. Leave out the line numbers.',
    parameters: {
      type: 'object',
      properties: {
        path: { type: 'string' },
        old_string: { type: 'string' },
        new_string: { type: 'string' },
        replace_all: { type: 'boolean' },
      },
      required: ['path', 'old_string', 'new_string'],
    },
  },
  async ({ path, old_string, new_string, replace_all }, context) => {
    if (old_string === '') throw new Error('old_string is empty. To create a file, use write.');
    if (old_string === new_string) throw new Error('old_string and new_string are the same.');
    const before = await readExactly(path, context);
    // The model sees every line end as a line feed.
    const usesCrlf = before.includes('\r\n') && !/(?<!\r)\n/.test(before);
    const styled = (text: string) => (usesCrlf ? text.replace(/\r?\n/g, '\r\n') : text);

    const pieces = before.split(styled(old_string));
    const matches = pieces.length - 1;
    if (matches === 0) {
      throw new Error(`old_string is not in ${path}. Read the file again, and copy it exactly.`);
    }
    if (matches > 1 && !replace_all) {
      const remedy = 'Quote more context to pick one, or set replace_all.';
      throw new Error(`old_string is in ${path} ${matches} times. ${remedy}`);
    }
    const report = `Edited ${path}${matches > 1 ? ` in ${matches} places` : ''}.`;
    return { before, after: pieces.join(styled(new_string)), report };
  },
);
