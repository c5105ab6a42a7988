import { agentsIn, Hindrance, launchOf } from '../../agents/catalogue';
import type { Configuration } from '../../platform/config/configuration';
import type { ListedAgent } from './contract';

export function listAgents(configuration: Configuration): Promise<ListedAgent[]> {
  const listed = agentsIn(configuration).map(async (entry) => {
    const { name, title, kind } = entry;
    const obstacle = await launchOf(entry, configuration, configuration.variables.environment).then(
      () => null,
      (error: unknown) => {
        if (error instanceof Hindrance) return error.obstacle;
        throw error;
      },
    );
    return {
      name,
      title,
      kind,
      isSetUp: Object.hasOwn(configuration.settings.agents ?? {}, name),
      obstacle,
    };
  });
  return Promise.all(listed);
}
