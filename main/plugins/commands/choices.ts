import type { Command, CommandResult, PluginApi } from '../../core/plugin';
import { PhrasedError } from '../../core/text/phrase';
import { messages } from './messages';

/** Given no argument, a command has the composer offer its choices. */
export function offerChoices(name: string): CommandResult {
  return { action: { type: 'compose', text: `/${name} ` } };
}

export function choiceCommands({ experimental }: PluginApi): Command[] {
  const marked = (values: readonly string[], current: string | undefined) =>
    values.map((value) => ({
      value,
      description: value === current ? messages.current : undefined,
    }));
  return [
    {
      name: 'effort',
      description: messages.effort,
      argumentHint: '[level]',
      complete: (_typed, { session }) =>
        marked(experimental.thinkingLevels, session.info().thinking),
      async run(level, { session }) {
        if (!level) return offerChoices('effort');
        await session.choose({ thinking: oneOf(experimental.thinkingLevels, level) });
      },
    },
  ];
}

function oneOf<Option extends string>(options: readonly Option[], given: string): Option {
  const option = options.find((each) => each === given.toLowerCase());
  if (!option) throw new PhrasedError(messages.notOneOf(given, options));
  return option;
}
