import { CoppiceError, msg } from '../../core/text/phrase';
import { configurationFor, type EngineApi } from '../../engine/api/feature';
import type { Configuration } from '../../platform/config/configuration';
import { addressFor } from '../../providers/detection';
import type { Models } from '../../providers/models';
import type { Activity } from './activity';
import { findInstallation } from './installation';
import { thisMachine } from './machine';
import { parseServerLog, readServerLog } from './server-log';
import type { Site } from './survey';

const BUILT_IN = 'ollama';

/** The server of the model in use if that is an Ollama, else the built-in provider's. */
export async function findSite(
  engine: EngineApi,
  activity: Activity,
  sessionId?: string,
): Promise<Site> {
  const { home, environment, models, sessions } = engine;
  const session = sessionId === undefined ? undefined : await sessions.get(sessionId);
  const configuration = await configurationFor({ sessionId }, engine);
  const { settings } = configuration;
  const given = session?.journal.projection.choices.model ?? settings.model;
  const named = given ? await models.fullName(given, configuration) : '';
  const inUse = await ollamaBehind(named, configuration, models);
  const endpoint = inUse ?? models.endpoint(BUILT_IN, configuration);
  if (endpoint.api !== 'ollama')
    throw CoppiceError.settings`Set "providers.${endpoint.name}.api" to "ollama" first.`;
  const address = endpoint.baseUrl ?? '';
  const machine = thisMachine(environment, home.userFolder);
  const installation = await findInstallation(machine, address);
  return {
    endpoint,
    settings,
    model: inUse && named.slice(inUse.name.length + 1),
    machine,
    installation,
    readLog: async () =>
      parseServerLog(activity.serverOutput, msg`its terminal`, address) ??
      readServerLog(machine, installation, address),
  };
}

async function ollamaBehind(model: string, configuration: Configuration, models: Models) {
  const endpoint = models.endpoints(configuration).find(({ name }) => model.startsWith(`${name}/`));
  if (endpoint?.api === 'ollama') return endpoint;
  if (!endpoint?.needsDetection || !endpoint.baseUrl) return undefined;
  const resolved = await models.resolve(model, configuration).catch(() => undefined);
  if (resolved?.api !== 'ollama') return undefined;
  return endpoint.speaking(addressFor('ollama', endpoint.baseUrl));
}
