import { CoppiceError } from '../../core/errors';
import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { saveSetting } from '../../platform/config/settings-file';
import { ollamaAddress } from '../../providers/ollama-address';
import { refreshWatchedSessions } from '../models/handlers';
import { Activity } from './activity';
import type { localCommands, localTopics } from './contract';
import { modelsDisk } from './disk';
import { named, setupFindings, stallFindings } from './findings';
import { oneLine, restartSteps } from './installation';
import { prove } from './prove';
import { newPull, pullModel } from './pull';
import { findServer, installedModels, isOnThisComputer } from './server';
import { siteOf } from './site';
import { survey } from './survey';

export const localHandlers: CommandHandlers<typeof localCommands> = {
  async 'local/find'({ sessionId }, request) {
    const { endpoint, installation } = await siteOf(request, sessionId);
    return findServer(endpoint, installation);
  },

  async 'local/survey'({ sessionId }, request) {
    const found = await survey(await siteOf(request, sessionId));
    return { ...found, findings: setupFindings(found) };
  },

  async 'local/connect'({ sessionId, address }, request) {
    const { endpoint, installation } = await siteOf(request, sessionId);
    const baseUrl = ollamaAddress(address);
    if (!address.trim() || !URL.canParse(baseUrl)) {
      throw new CoppiceError('usage', `"${address}" is not an address. Write HOST or HOST:PORT.`);
    }
    const {
      version,
      state,
      problem = '',
    } = await findServer({ ...endpoint, baseUrl }, installation);
    if (version === undefined) {
      const silence = `Nothing answers at ${baseUrl}.`;
      throw new CoppiceError('failed', state === 'unreachable' ? problem : silence);
    }
    await saveSetting(request.home.settingsFile, ['providers', endpoint.name, 'baseUrl'], baseUrl);
    refreshWatchedSessions(request);
  },

  async 'local/run'({ sessionId, action }, request) {
    const site = await siteOf(request, sessionId);
    const { server, tuning } = await survey(site);
    const { manager, platform } = site.installation;
    const activity = Activity.of(request);
    const command = action === 'tune' ? tuning && oneLine(tuning.steps, platform) : server.command;
    if (!command) throw new CoppiceError('usage', 'There is nothing to run. Check again.');
    const isServer =
      manager === 'terminal' && (action === 'tune' || server.state === 'not_running');
    if (isServer && server.version !== undefined && !activity.hasServer) {
      const remedy = 'Stop it where it was started, then run this again.';
      throw new CoppiceError('usage', `Ollama was started outside Coppice. ${remedy}`);
    }
    // In the session's folder, a server that goes on running has a tab in the terminal pane.
    const session = sessionId === undefined ? undefined : await request.sessions.get(sessionId);
    const cwd = session?.workspace.cwd ?? request.home.userFolder;
    const environment = {
      ...request.environment,
      // Without `CI`, Ollama asks the terminal for its colours, and waits five seconds for an answer
      // that comes only if the terminal is already on show.
      ...(isServer && { OLLAMA_HOST: server.address, CI: '1' }),
    };
    await activity.run({ cwd, environment }, { action, command, isServer });
  },

  async 'local/pull'({ sessionId, model, force }, request) {
    const first = newPull(model);
    const site = await siteOf(request, sessionId);
    const { endpoint, machine, installation } = site;
    const checksDisk = !force && isOnThisComputer(endpoint.baseUrl ?? '');
    const disk = checksDisk
      ? await modelsDisk(machine, installation, await site.readLog())
      : undefined;
    Activity.of(request).startPull(first, async function* (signal) {
      for await (const pull of pullModel(endpoint, first, disk, signal)) {
        // The list of models that was fetched before lacks this one.
        if (pull.state === 'done') await request.models.status(endpoint);
        yield pull;
      }
    });
  },

  'local/cancelPull': (_params, request) => Activity.of(request).cancelPull(),

  async 'local/prove'({ sessionId, model, window }, request) {
    const site = await siteOf(request, sessionId);
    return Activity.of(request).prove((report, signal) =>
      prove(request, { site, model, window, signal }, report),
    );
  },

  'local/stopProof': (_params, request) => Activity.of(request).stopProof(),

  async 'local/use'({ sessionId, model, window }, request) {
    const { endpoint } = await siteOf(request, sessionId);
    const installed = named(await installedModels(endpoint), model);
    if (!installed)
      throw new CoppiceError('usage', `${model} is not installed. Download it first.`);
    const name = `${endpoint.name}/${model}`;
    const { settingsFile } = request.home;
    const allowed = Math.min(window, installed.longestWindow ?? Infinity);
    await saveSetting(settingsFile, ['modelOverrides', name, 'contextWindow'], allowed);
    await saveSetting(settingsFile, ['model'], name);
    if (sessionId) await (await request.sessions.get(sessionId)).choose({ model: name });
    refreshWatchedSessions(request);
  },

  async 'local/diagnose'({ sessionId }, request) {
    const site = await siteOf(request, sessionId);
    const found = await survey(site);
    return stallFindings(found, found.server.isLocal ? restartSteps(site.installation) : []);
  },
};

export const localFeeds: TopicHandlers<typeof localTopics> = {
  'local/activity': (_params, emit, request) => Activity.of(request).watch(emit),
};
