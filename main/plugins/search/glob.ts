import type { Tool } from '../../core/plugin';
import { globMatcher, ripgrep, shownPath } from './ripgrep';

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
    const onRecord = (file: string) =>
      !matches(file) || found.push(shownPath(file, context)) < MOST_COUNTED;
    const search = { args: ['--files', '--null'], path, separator: '\0', onRecord };
    const note = await ripgrep(search, context);

    const lines = found.length > 0 ? found.sort().slice(0, MOST_SHOWN) : ['No files match.'];
    if (found.length > MOST_SHOWN) {
      const total = found.length < MOST_COUNTED ? found.length : `over ${MOST_COUNTED}`;
      lines.push(`[${MOST_SHOWN} of ${total} files. Narrow the pattern to see the rest.]`);
    }
    return { content: [{ type: 'text', text: [...lines, note].filter(Boolean).join('\n') }] };
  },
};
