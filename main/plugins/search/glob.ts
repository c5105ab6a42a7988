import type { Tool } from '../../core/plugin';
import { globMatcher, leftOutNote, ripgrep, shownPath } from './ripgrep';

const MOST_SHOWN = 500;
const MOST_COUNTED = 20_000;

export const glob: Tool<{ pattern: string; path?: string }> = {
  name: 'glob',
  description: 'List the files that match a glob, such as src/**/*.ts. Skips ignored files.',
  parameters: {
    type: 'object',
    properties: {
      pattern: { type: 'string', minLength: 1 },
      path: { type: 'string', description: 'Folder to search' },
    },
    required: ['pattern'],
  },
  kind: 'read',
  alwaysLoad: true,
  paths: ({ path }) => [path || '.'],
  summary: ({ pattern }) => pattern,

  async execute({ pattern, path }, context) {
    const matches = globMatcher(pattern, path, context);
    const found: string[] = [];
    let leftOut = 0;
    const onRecords = async (records: string[]) => {
      const files = records.filter(matches);
      const allowed = await Promise.all(files.map((file) => context.files.mayRead(file)));
      for (const [index, file] of files.entries()) {
        if (allowed[index]) found.push(shownPath(file, context));
        else leftOut++;
      }
      return found.length < MOST_COUNTED;
    };
    const search = { args: ['--files', '--null'], within: path, separator: '\0', onRecords };
    const note = await ripgrep(search, context);

    const lines = found.length > 0 ? found.sort().slice(0, MOST_SHOWN) : ['No files match.'];
    if (found.length > MOST_SHOWN) {
      const total = found.length < MOST_COUNTED ? found.length : `over ${MOST_COUNTED}`;
      lines.push(`[${MOST_SHOWN} of ${total} files. Narrow the pattern to see the rest.]`);
    }
    return {
      content: [
        { type: 'text', text: [...lines, leftOutNote(leftOut), note].filter(Boolean).join('\n') },
      ],
    };
  },
};
