import { CoppiceError } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { diagnostics } from '../../platform/diagnostics/report';
import { appCommands } from './contract';

export function createApp(engine: EngineApi): Feature {
  const { home, host, log, environment, sandboxAvailability } = engine;

  const commands = commandRoutes(appCommands, {
    'app/installCommand'() {
      if (!host.installCommand) throw CoppiceError.usage`This copy has no command.`;
      return host.installCommand();
    },

    'app/diagnostics': () => diagnostics({ home, environment, log, sandbox: sandboxAvailability }),

    'app/log': ({ text }) => log.write('error', `In the window: ${text}`),
  });

  return { name: 'app', commands };
}
