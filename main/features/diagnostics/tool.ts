import { textResult } from '../../core/text/results';
import type { Tool } from '../../core/tools';
import type { Servers } from './servers';

const ACTIONS = ['diagnostics', 'definition', 'references', 'symbols', 'hover'] as const;

export interface CodeArgs {
  action: (typeof ACTIONS)[number];
  path?: string;
  line?: number;
  name?: string;
}

export function codeTool(servers: () => Promise<Servers>): Tool<CodeArgs> {
  return {
    name: 'code',
    description:
      "Ask a language server (LSP) for errors and warnings, a symbol's definition, references " +
      'or type, or the symbols of a file or the project.',
    parameters: {
      type: 'object',
      properties: {
        action: { type: 'string', enum: ACTIONS, description: 'What to find. hover gives a type' },
        path: { type: 'string', description: 'A file or folder. Default: the whole project' },
        line: { type: 'integer', description: 'The line that the name is on' },
        name: { type: 'string', description: 'The symbol. For symbols, a part of its name' },
      },
      required: ['action'],
    },
    kind: 'read',
    seldomUsed: true,
    paths: ({ path }) => [path || '.'],
    summary: ({ action, path, line, name }) =>
      [action, name, path && line ? `${path}:${line}` : path].filter(Boolean).join(' '),
    async execute(args, { signal }) {
      const { answer } = await import('./answers');
      return textResult(await answer(await servers(), args, signal));
    },
  };
}
