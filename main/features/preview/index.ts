import { msg } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { previewCommands, previewTopics } from './contract';
import type { Neighbours, PageAddress, Previews } from './previews';
import { browserTool } from './tool';

export function createPreview(engine: EngineApi, neighbours: Neighbours): Feature {
  let loading: Promise<Previews> | undefined;
  const previews = () =>
    (loading ??= import('./previews').then(({ Previews }) => new Previews(engine, neighbours)));
  const tab = async (page: PageAddress) => (await previews()).tabAt(page);
  const site = async (sessionId: string) =>
    (await previews()).siteOf(await engine.sessions.getInFolder(sessionId));

  const commands = commandRoutes(previewCommands, {
    'preview/open': async ({ url, isChosen, ...page }) => (await tab(page)).show(url, isChosen),
    'preview/go': async ({ to, ...page }) => (await tab(page)).go(to),
    'preview/resize': async ({ size, ...page }) => (await tab(page)).resize(size),
    'preview/point': async (page) => (await tab(page)).point(),
    'preview/stopPointing': async (page) => (await tab(page)).stopPointing(),
    'preview/answer': async ({ text, ...page }) => (await tab(page)).answer(text),
    'preview/clear': async (page) => (await tab(page)).log.clear(),
    'preview/input': async ({ input, ...page }) => (await tab(page)).mirror.pass(input),
    'preview/allow': async ({ sessionId, host, always }) =>
      (await site(sessionId)).reach.allowBlocked(host, always),
    'preview/admit': async ({ sessionId, url, isChosen }) =>
      (await site(sessionId)).admit(url, isChosen),
    'preview/key': async ({ sessionId }) => (await site(sessionId)).key,
    'preview/gate': async ({ sessionId, password }) => (await site(sessionId)).proxyPort(password),
  });
  const topics = topicRoutes(previewTopics, {
    preview: async ({ sessionId }, emit) => (await site(sessionId)).follow(emit),
    'preview/page': async (page, emit) => (await tab(page)).follow(emit),
    'preview/console': async (page, emit) => (await tab(page)).log.follow(emit),
    'preview/picture': async (page, emit) => (await tab(page)).mirror.follow(emit),
  });

  return {
    name: 'preview',
    commands,
    topics,
    plugin(api, workspace) {
      const tool = browserTool(previews, engine.sessions);
      api.registerTool(tool);
      api.on('permission', async ({ name, callId, verdict }, { session }) => {
        if (name !== tool.name || verdict.decision !== 'allow') return;
        const host = (await loading)?.calls.privateHostOf(session, callId);
        if (!host) return;
        const reason = msg`${host} is a private address: this machine, or the network around it.`;
        return { verdict: { decision: 'ask', reason } };
      });
      api.on('tool_result', async ({ name, callId }, { session }) => {
        if (name === tool.name) (await loading)?.calls.forget(session, callId);
      });
      let wasOccupied = false;
      api.experimental.onOccupancy((isOccupied) => {
        // Its folder is about to be deleted. A host may have storage of it from an earlier run.
        if (wasOccupied && !isOccupied && (loading ?? engine.host.pages))
          api.waitFor(previews().then((all) => all.forget(workspace)));
        wasOccupied = isOccupied;
      });
    },
    close: async () => (await loading)?.close(),
  };
}
