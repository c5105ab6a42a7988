import type { Command, CommandResult, Plugin, PluginApi } from '../../core/plugin';
import { msg, PhrasedError } from '../../core/text/phrase';
import { reportCommands } from './reports';

const SHORT_ID = 8;

const commands: Plugin = (api) => {
  for (const command of [...actionCommands(api), ...reportCommands(api)])
    api.registerCommand(command);
};

function actionCommands({ experimental }: PluginApi): Command[] {
  const levels = experimental.thinkingLevels;
  const otherThan = async (id: string) =>
    (await experimental.listSessions()).filter((saved) => saved.id !== id);
  return [
    {
      name: 'effort',
      description: msg`Change how hard the model thinks`,
      argumentHint: '[level]',
      complete: (_typed, { session }) =>
        levels.map((value) => ({
          value,
          description: value === session.info().thinking ? msg`current` : undefined,
        })),
      async run(given, { session }) {
        if (!given) return offerChoices('effort');
        const thinking = levels.find((level) => level === given.toLowerCase());
        if (!thinking) throw new PhrasedError(msg`"${given}" is not one of ${levels.join(', ')}.`);
        await session.choose({ thinking });
      },
    },
    {
      name: 'clear',
      description: msg`Start a new session. This one stays saved`,
      run: () => ({ action: { type: 'new_session' } }),
    },
    ...['exit', 'quit'].map((name): Command => ({
      name,
      description: msg`Close Coppice`,
      run: () => ({ action: { type: 'exit' } }),
    })),
    {
      name: 'resume',
      description: msg`Open an earlier session of this project`,
      argumentHint: '[id]',
      complete: async (_typed, { session }) =>
        (await otherThan(session.id)).map(({ id, title, updatedAt }) => ({
          value: id.slice(0, SHORT_ID),
          label: title,
          description: new Date(updatedAt).toLocaleString(),
        })),
      async run(prefix, { session }) {
        if (!prefix) {
          if ((await otherThan(session.id)).length === 0)
            throw new PhrasedError(msg`This project has no other session.`);
          return offerChoices('resume');
        }
        const saved = await experimental.listSessions();
        const [match, second] = saved.filter(({ id }) => id.startsWith(prefix));
        if (!match) throw new PhrasedError(msg`This project has no session "${prefix}".`);
        if (second)
          throw new PhrasedError(
            msg`Several sessions start with "${prefix}". Give more of the id.`,
          );
        return { action: { type: 'open_session', sessionId: match.id } };
      },
    },
    {
      name: 'copy',
      description: msg`Copy the last reply`,
      run(_argument, { session }) {
        const replies = session.messages().filter((message) => message.role === 'assistant');
        const text = replies
          .map(({ content }) =>
            content.flatMap((block) => (block.type === 'text' ? block.text : [])),
          )
          .findLast((texts) => texts.length > 0);
        if (!text) throw new PhrasedError(msg`There is no reply to copy yet.`);
        return { action: { type: 'copy', text: text.join('\n\n') } };
      },
    },
  ];
}

/** Given no argument, a command has the composer offer its choices. */
function offerChoices(name: string): CommandResult {
  return { action: { type: 'compose', text: `/${name} ` } };
}

export default commands;
