import type { Command, CommandResult, PluginApi } from '../../core/plugin';
import { msg, type Words } from '../../core/text/phrase';

const number = (value = 0) => value.toLocaleString();

function table(title: Words, rows: Words[][]): CommandResult {
  return { view: { type: 'table', title, rows } };
}

export function reportCommands({ experimental }: PluginApi): Command[] {
  return [
    {
      name: 'help',
      description: msg`List the commands`,
      run() {
        const rows = experimental
          .listCommands()
          .map((each) => [`/${each.name} ${each.argumentHint ?? ''}`.trim(), each.label]);
        return table(msg`Commands`, rows);
      },
    },
    {
      name: 'session',
      description: msg`Show this session's id, log file and size`,
      run(_argument, { session }) {
        const { title, path } = session.info();
        const rows = [
          [msg`Id`, session.id],
          [msg`Title`, title || msg`none`],
          [msg`Folder`, session.cwd],
          [msg`Log`, path ?? msg`not saved`],
          [msg`Messages`, number(session.messages().length)],
        ];
        return table(msg`Session`, rows);
      },
    },
    {
      name: 'status',
      description: msg`Show the model, mode, context and tokens`,
      run(_argument, { session }) {
        const { model, thinking, mode, usage, contextTokens, contextWindow } = session.info();
        const { input, output, cacheRead, cacheWrite } = usage;
        const tokens = msg`${number(input)} in, ${number(output)} out, ${number(cacheRead)} read from the cache, ${number(cacheWrite)} written to it`;
        const context = msg`${number(contextTokens)} of ${number(contextWindow)} tokens`;
        const rows = [
          [msg`Model`, model ?? msg`none`],
          [msg`Effort`, thinking],
          [msg`Mode`, mode],
          [msg`Folder`, session.cwd],
          [msg`Context`, contextWindow ? context : msg`none`],
          [msg`Tokens`, tokens],
        ];
        return table(msg`Status`, rows);
      },
    },
    {
      name: 'tools',
      description: msg`List the tools that the model can call`,
      run(_argument, { session }) {
        const rows = experimental
          .listTools(session)
          .map((tool) => [
            tool.name,
            tool.deferred ? msg`loaded on demand` : tool.kind,
            tool.description,
          ]);
        return table(msg`Tools`, rows);
      },
    },
  ];
}
