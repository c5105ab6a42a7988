import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { remoteCommands, remoteTopics } from './contract';
import { RemoteMachines } from './machines';
import { configuredHosts } from './ssh-config';

export function createRemote(engine: EngineApi): Feature {
  const { home, environment } = engine;
  const machines = new RemoteMachines(home, environment);

  const commands = commandRoutes(remoteCommands, {
    'remote/connect': async ({ address, command }) => ({
      hostId: await machines.connect(address.trim(), command?.trim()),
    }),
    'remote/disconnect': ({ hostId }) => machines.get(hostId).disconnect(),
    'remote/forget': ({ hostId }) => machines.forget(hostId),
    'remote/stop': ({ hostId }) => machines.get(hostId).relay.stopEngine(),
    'remote/answer': ({ hostId, questionId, answer }) =>
      machines.get(hostId).answer(questionId, answer),
    'remote/suggest': () => configuredHosts(home, environment),
    'remote/call': ({ hostId, name, params }) => machines.get(hostId).relay.call(name, params),
  });

  const topics = topicRoutes(remoteTopics, {
    hosts: (_params, emit) => machines.watch((views) => emit({ type: 'snapshot', hosts: views })),
    'remote/topic': async ({ hostId, name, params }, emit) => {
      // After a restart, a page renews this together with `hosts`.
      await machines.load();
      return machines.get(hostId).relay.subscribe(name, params, emit);
    },
  });

  return { name: 'remote', commands, topics, close: () => machines.close() };
}
