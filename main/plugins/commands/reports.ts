import type { Command, CommandResult, PluginApi } from '../../core/plugin';
import { strings } from './messages';

const { labels } = strings;
const number = (value = 0) => value.toLocaleString();

function table(title: string, rows: string[][], verbatim?: string[]): CommandResult {
  return { view: { type: 'table', title, rows, verbatim } };
}

export function reportCommands({ experimental }: PluginApi): Command[] {
  return [
    {
      name: 'help',
      description: strings.help,
      run() {
        const rows = experimental
          .listCommands()
          .map((each) => [`/${each.name} ${each.argumentHint ?? ''}`.trim(), each.description]);
        return table(strings.helpTitle, rows);
      },
    },
    {
      name: 'session',
      description: strings.session,
      run(_argument, { session }) {
        const { title, path } = session.info();
        const rows = [
          [labels.id, session.id],
          [labels.title, title || strings.none],
          [labels.folder, session.cwd],
          [labels.log, path ?? strings.notSaved],
          [labels.messages, number(session.messages().length)],
        ];
        return table(labels.session, rows, [title]);
      },
    },
    {
      name: 'status',
      description: strings.status,
      run(_argument, { session }) {
        const { model, thinking, mode, usage, contextTokens, contextWindow } = session.info();
        const { input, output, cacheRead, cacheWrite } = usage;
        const tokens = [
          number(input),
          number(output),
          number(cacheRead),
          number(cacheWrite),
        ] as const;
        const context = strings.context(number(contextTokens), number(contextWindow));
        const rows = [
          [labels.model, model ?? strings.none],
          [labels.effort, thinking],
          [labels.mode, mode],
          [labels.folder, session.cwd],
          [labels.context, contextWindow ? context : strings.none],
          [labels.tokens, strings.tokens(...tokens)],
        ];
        return table(labels.status, rows, [thinking]);
      },
    },
    {
      name: 'tools',
      description: strings.tools,
      run(_argument, { session }) {
        const rows = experimental
          .listTools(session)
          .map((tool) => [
            tool.name,
            tool.deferred ? strings.deferred : tool.kind,
            tool.description,
          ]);
        return table(labels.tools, rows);
      },
    },
  ];
}
