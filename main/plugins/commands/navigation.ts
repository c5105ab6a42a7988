import type { Command, PluginApi } from '../../core/plugin';
import { PhrasedError } from '../../core/text/phrase';
import { offerChoices } from './choices';
import { messages } from './messages';

const SHORT_ID = 8;

export function navigationCommands({ experimental }: PluginApi): Command[] {
  const otherThan = async (id: string) =>
    (await experimental.listSessions()).filter((saved) => saved.id !== id);
  return [
    { name: 'clear', description: messages.clear, run: () => ({ action: { type: 'new_session' } }) },
    { name: 'exit', description: messages.exit, run: () => ({ action: { type: 'exit' } }) },
    {
      name: 'resume',
      description: messages.resume,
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
            throw new PhrasedError(messages.noOtherSessions);
          return offerChoices('resume');
        }
        const saved = await experimental.listSessions();
        const [match, second] = saved.filter(({ id }) => id.startsWith(prefix));
        if (!match) throw new PhrasedError(messages.noSession(prefix));
        if (second) throw new PhrasedError(messages.manySessions(prefix));
        return { action: { type: 'open_session', sessionId: match.id } };
      },
    },
    {
      name: 'copy',
      description: messages.copy,
      run(_argument, { session }) {
        const replies = session.messages().filter((message) => message.role === 'assistant');
        const text = replies
          .map(({ content }) =>
            content.flatMap((block) => (block.type === 'text' ? block.text : [])),
          )
          .findLast((texts) => texts.length > 0);
        if (!text) throw new PhrasedError(messages.nothingToCopy);
        return { action: { type: 'copy', text: text.join('\n\n') } };
      },
    },
  ];
}
