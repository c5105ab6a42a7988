import { textResult } from '../../core/text/results';
import type { Tool } from '../../core/tools';
import { isGuest, nameOf } from '../../engine/log/authors';
import type { Sessions } from '../../engine/session/session';

const NAME = 'ask_user';
const LONGEST_QUESTION = 4000;
const LONGEST_OPTION = 500;
const MOST_OPTIONS = 20;
const CHOOSE = 'Choose what seems best, go on, and say in your reply what you chose.';
const WITHOUT_ANSWER = {
  unattended: `Nobody can answer in this run. ${CHOOSE}`,

  stopped: 'Not answered: the turn was stopped. If you go on and still need to know, ask again.',
};

type Args = { question: string; options?: string[]; multiple?: boolean };

export function askTool(sessions: Sessions): Tool<Args> {
  return {
    name: NAME,
    description: 'Ask the user what only they can decide, and wait for the answer.',
    parameters: {
      type: 'object',
      properties: {
        question: { type: 'string', description: 'One question' },
        options: {
          type: 'array',
          items: { type: 'string' },
          description: 'Answers to pick from. The user can also type one',
        },
        multiple: { type: 'boolean', description: 'Several may be picked' },
      },
      required: ['question'],
    },
    kind: 'read',
    summary: ({ question }) => question,

    async execute(args, { session: handle, callId, signal }) {
      const question = { ...questionIn(args), callId };
      const session = sessions.of(handle);
      const event = { callId, name: NAME, args, reason: question.text };
      const context = { session: handle, signal };
      void session.workspace.registry.hooks.run('approval_request', event, context);
      const outcome = await session.agentQuestions
        .ask(question, session, signal)
        .catch((error: unknown) => {
          if (!signal.aborted) throw error;
          return 'stopped' as const;
        });
      if (typeof outcome === 'string')
        return { ...textResult(WITHOUT_ANSWER[outcome]), isError: outcome === 'stopped' };
      const who = isGuest(outcome.author) ? String(nameOf(outcome.author)) : 'The user';
      return textResult(
        outcome.text ? `${who} answered: ${outcome.text}` : `${who} leaves this to you. ${CHOOSE}`,
      );
    },
  };
}

function questionIn({ question, options: given = [], multiple }: Args) {
  const text = question.trim();
  const options = [...new Set(given.map((option) => option.trim()).filter(Boolean))];
  if (!text) throw new Error('The question is empty.');
  if (text.length > LONGEST_QUESTION)
    throw new Error(`Keep the question within ${LONGEST_QUESTION} characters.`);
  if (options.length > MOST_OPTIONS || options.some(({ length }) => length > LONGEST_OPTION))
    throw new Error(`Give at most ${MOST_OPTIONS} options, of ${LONGEST_OPTION} characters each.`);
  return { text, options, multiple: multiple === true && options.length > 1 };
}
