import type { Tool } from '../../core/plugin';
import { textResult } from '../../core/text/results';
import { ripgrep } from '../../core/text/search/ripgrep';
import { globMatcher, leftOutNote, shownPath } from './paths';

const MOST_SHOWN = 500;
const MOST_COUNTED = 20_000;

export const glob: Tool<{ pattern: string; path?: string }> = {
  name: 'glob',
  description: 'List the files that match a glob. Skips ignored files.',
  parameters: {
    type: 'object',
    properties: {
      pattern: { type: 'string', description: 'Such as src/**/*.ts', minLength: 1 },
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
    const onRecords = (records: string[]) => found.push(...records.filter(matches)) < MOST_COUNTED;
    const search = { args: ['--files', '--null'], within: path, separator: '\0', onRecords };
    const note = await ripgrep(search, context);

    // Asking about a file follows its links, so only those that would be shown are asked about.
    const unasked = found.toSorted();
    const shown: string[] = [];
    let leftOut = 0;
    while (unasked.length > 0 && shown.length < MOST_SHOWN) {
      const files = unasked.splice(0, MOST_SHOWN - shown.length);
      const allowed = await Promise.all(files.map((file) => context.files.mayRead(file)));
      shown.push(...files.filter((_file, index) => allowed[index]));
      leftOut += allowed.filter((each) => !each).length;
    }

    const lines =
      shown.length > 0 ? shown.map((file) => shownPath(file, context)) : ['No files match.'];
    if (unasked.length > 0) {
      const total = found.length < MOST_COUNTED ? found.length - leftOut : `over ${MOST_COUNTED}`;
      lines.push(`[${MOST_SHOWN} of ${total} files. Narrow the pattern to see the rest.]`);
    }
    return textResult([...lines, leftOutNote(leftOut), note].filter(Boolean).join('\n'));
  },
};
