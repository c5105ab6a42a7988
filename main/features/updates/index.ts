import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { updateCommands, updateTopics } from './contract';
import { Updates } from './updates';

export function createUpdates(engine: EngineApi): Feature {
  const updates = new Updates(engine);
  const commands = commandRoutes(updateCommands, {
    'update/check': () => updates.check(),
    'update/install': () => updates.install(),
    'update/dismiss': ({ version }) => updates.dismiss(version),
  });
  const topics = topicRoutes(updateTopics, { update: (_params, emit) => updates.follow(emit) });
  return { name: 'updates', commands, topics, settingsSaved: () => updates.publish() };
}
