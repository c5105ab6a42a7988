import type { Command, CommandResult, PluginApi } from '../../core/plugin';
import type { Words } from '../../core/text/phrase';
import { messages } from './messages';

const { labels } = messages;
const number = (value = 0) => value.toLocaleString();

function table(title: Words, rows: Words[][]): CommandResult {
  return { view: { type: 'table', title, rows } };
}

export function reportCommands({ experimental }: PluginApi): Command[] {
  return [
    {
      name: 'help',
      description: messages.help,
      run() {
        const rows = experimental
          .listCommands()
          .map((each) => [`/${each.name} ${each.argumentHint ?? ''}`.trim(), each.label]);
        return table(messages.helpTitle, rows);
      },
    },
    {
      name: 'session',
      description: messages.session,
      run(_argument, { session }) {
        const { title, path } = session.info();
        const rows = [
          [labels.id, session.id],
          [labels.title, title || messages.none],
          [labels.folder, session.cwd],
          [labels.log, path ?? messages.notSaved],
          [labels.messages, number(session.messages().length)],
        ];
        return table(labels.session, rows);
      },
    },
    {
      name: 'status',
      description: messages.status,
      run(_argument, { session }) {
        const { model, thinking, mode, usage, contextTokens, contextWindow } = session.info();
        const { input, output, cacheRead, cacheWrite } = usage;
        const tokens = [
          number(input),
          number(output),
          number(cacheRead),
          number(cacheWrite),
        ] as const;
        const context = messages.context(number(contextTokens), number(contextWindow));
        const rows = [
          [labels.model, model ?? messages.none],
          [labels.effort, thinking],
          [labels.mode, mode],
          [labels.folder, session.cwd],
          [labels.context, contextWindow ? context : messages.none],
          [labels.tokens, messages.tokens(...tokens)],
        ];
        return table(labels.status, rows);
      },
    },
    {
      name: 'tools',
      description: messages.tools,
      run(_argument, { session }) {
        const rows = experimental
          .listTools(session)
          .map((tool) => [
            tool.name,
            tool.deferred ? messages.deferred : tool.kind,
            tool.description,
          ]);
        return table(labels.tools, rows);
      },
    },
  ];
}
