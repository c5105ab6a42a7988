import { CoppiceError } from '../../core/errors';
import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { diagnostics } from '../../platform/diagnostics/report';
import type { appCommands, appTopics } from './contract';

export const appHandlers: CommandHandlers<typeof appCommands> = {
  'update/check': (_params, { updates }) => updates.check(),
  'update/install': (_params, { updates }) => updates.install(),
  'update/dismiss': ({ version }, { updates }) => updates.dismiss(version),

  'language/choose': ({ language }, request) => request.language.choose(language),

  'app/installCommand'(_params, { host }) {
    if (!host.installCommand) throw new CoppiceError('usage', 'This copy has no command.');
    return host.installCommand();
  },

  'app/diagnostics': (_params, { home, environment, log, sandboxAvailability }) =>
    diagnostics({ home, environment, log, sandbox: sandboxAvailability }),

  'app/log': ({ text }, { log }) => log.write('error', `In the window: ${text}`),
};

export const appFeeds: TopicHandlers<typeof appTopics> = {
  update: (_params, emit, { updates }) => updates.follow(emit),
  language: (_params, emit, { language }) => language.follow(emit),
};
