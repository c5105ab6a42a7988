import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { isThere } from '../../platform/files/entries';
import { importCommands, importTopics } from './contract';
import { placesOf } from './places';
import { endOffer, nameUnusedSettings, readImportRecord, recordFile } from './record';

const importer = () => import('./importer');

export function createImport(engine: EngineApi): Feature {
  const { home, environment } = engine;
  const stopper = new AbortController();
  const { signal } = stopper;
  let running: Promise<unknown> = Promise.resolve();
  const commands = commandRoutes(importCommands, {
    'import/preview': async (scope) => (await importer()).preview(engine, scope, signal),
    'import/run'(order) {
      const work = importer().then(({ runImport }) => runImport(engine, order, signal));
      running = Promise.allSettled([running, work]);
      return work;
    },
    'import/putOff': () => endOffer(home),
  });
  async function isDue(): Promise<boolean> {
    if ((await readImportRecord(recordFile(home))).wasOffered) return false;
    const found = await Promise.all(Object.values(placesOf(home, environment)).map(isThere));
    if (!found.includes(true)) return false;
    const { items } = await (await importer()).preview(engine, { sessions: true }, signal);
    if (items.some(({ state }) => state === 'new')) return true;
    await endOffer(home);
    return false;
  }
  const topics = topicRoutes(importTopics, {
    async 'import/offer'(_params, emit) {
      emit({ isDue: await isDue() });
      return () => undefined;
    },
  });
  return {
    name: 'import',
    commands,
    topics,
    plugin: (api, workspace) =>
      api.on('session_start', (_event, { session }) =>
        api.experimental.agentOf(session) === 'claude-code'
          ? undefined
          : nameUnusedSettings(workspace, session),
      ),
    async stop() {
      stopper.abort();
      await running;
    },
  };
}
