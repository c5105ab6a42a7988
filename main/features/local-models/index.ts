import { CoppiceError, msg } from '../../core/text/phrase';
import {
  opening,
  refreshWatchedSessions,
  type EngineApi,
  type Feature,
} from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { saveSetting } from '../../platform/config/settings-file';
import { ollamaAddress } from '../../providers/ollama-address';
import type { Terminals } from '../terminals';
import { Activity } from './activity';
import { localCommands, localTopics } from './contract';
import { modelsDisk } from './disk';
import { named, setupFindings, stallFindings } from './findings';
import { oneLine, restartSteps } from './installation';
import { prove, type Trial } from './prove';
import { newPull, pullModel } from './pull';
import { findServer, installedModels, isOnThisComputer } from './server';
import { findSite } from './site';
import { survey } from './survey';

export function createLocalModels(
  engine: EngineApi,
  { terminals, openEngine }: { terminals: Terminals } & Pick<Trial, 'openEngine'>,
): Feature {
  const { home, models, sessions } = engine;
  const activity = new Activity(terminals);
  const siteOf = (sessionId?: string) => findSite(engine, activity, sessionId);

  const commands = commandRoutes(localCommands, {
    async 'local/find'({ sessionId }) {
      const { endpoint, installation } = await siteOf(sessionId);
      return findServer(endpoint, installation);
    },

    async 'local/survey'({ sessionId }) {
      const found = await survey(await siteOf(sessionId));
      return { ...found, findings: setupFindings(found) };
    },

    async 'local/connect'({ sessionId, address }) {
      const { endpoint, installation } = await siteOf(sessionId);
      const baseUrl = ollamaAddress(address);
      if (!address.trim() || !URL.canParse(baseUrl))
        throw CoppiceError.usage`"${address}" is not an address. Write HOST or HOST:PORT.`;
      const server = await findServer({ ...endpoint, baseUrl }, installation);
      const { version, state, problem = '' } = server;
      if (version === undefined) {
        const silence = msg`Nothing answers at ${baseUrl}.`;
        throw new CoppiceError('failed', state === 'unreachable' ? problem : silence);
      }
      await saveSetting(home.settingsFile, ['providers', endpoint.name, 'baseUrl'], baseUrl);
      refreshWatchedSessions(engine);
    },

    async 'local/run'({ sessionId, action }) {
      const site = await siteOf(sessionId);
      const { server, tuning } = await survey(site);
      const { manager, platform } = site.installation;
      const command =
        action === 'tune' ? tuning && oneLine(tuning.steps, platform) : server.command;
      if (!command) throw CoppiceError.usage`There is nothing to run. Check again.`;
      const isServer =
        manager === 'terminal' && (action === 'tune' || server.state === 'not_running');
      if (isServer && server.version !== undefined && !activity.hasServer) {
        const remedy = msg`Stop it where it was started, then run this again.`;
        throw CoppiceError.usage`Ollama was started outside Coppice. ${remedy}`;
      }
      // In the session's folder, a server that goes on running has a tab in the terminal pane.
      const session = sessionId === undefined ? undefined : await sessions.get(sessionId);
      const cwd = session?.workspace.cwd ?? home.userFolder;
      const environment = {
        ...engine.environment,
        // Without `CI`, Ollama asks the terminal for its colours, and waits five seconds for an answer
        // that comes only if the terminal is already on show.
        ...(isServer && { OLLAMA_HOST: server.address, CI: '1' }),
      };
      await activity.run({ cwd, environment }, { action, command, isServer });
    },

    async 'local/pull'({ sessionId, model, force }) {
      const first = newPull(model);
      const site = await siteOf(sessionId);
      const { endpoint, machine, installation } = site;
      const checksDisk = !force && isOnThisComputer(endpoint.baseUrl ?? '');
      const disk = checksDisk
        ? await modelsDisk(machine, installation, await site.readLog())
        : undefined;
      activity.startPull(first, async function* (signal) {
        for await (const pull of pullModel(endpoint, first, disk, signal)) {
          // The list of models that was fetched before lacks this one.
          if (pull.state === 'done') await models.status(endpoint);
          yield pull;
        }
      });
    },

    'local/cancelPull': () => activity.cancelPull(),

    'local/forgetPull': () => activity.forgetPull(),

    async 'local/prove'({ sessionId, model, window }) {
      const site = await siteOf(sessionId);
      return activity.prove((report, signal) =>
        prove(engine, { site, model, window, signal, openEngine }, report),
      );
    },

    'local/stopProof': () => activity.stopProof(),

    async 'local/use'({ sessionId, model, window }) {
      const { endpoint } = await siteOf(sessionId);
      const installed = named(await installedModels(endpoint), model);
      if (!installed) throw CoppiceError.usage`${model} is not installed. Download it first.`;
      const name = `${endpoint.name}/${model}`;
      const { settingsFile } = home;
      const allowed = Math.min(window, installed.longestWindow ?? Infinity);
      await saveSetting(settingsFile, ['modelOverrides', name, 'contextWindow'], allowed);
      await saveSetting(settingsFile, ['model'], name);
      if (sessionId) await (await sessions.get(sessionId)).handle.choose({ model: name });
      refreshWatchedSessions(engine);
    },

    async 'local/diagnose'({ sessionId }) {
      const site = await siteOf(sessionId);
      const found = await survey(site);
      return stallFindings(found, found.server.isLocal ? restartSteps(site.installation) : []);
    },
  });

  const topics = topicRoutes(localTopics, {
    'local/activity': (_params, emit) => activity.watch(emit),
  });

  return {
    name: 'local-models',
    commands,
    topics,
    plugin: (api) =>
      api.registerCommand(opening('setup', 'setup', msg`Set up a model on this computer`)),
  };
}
