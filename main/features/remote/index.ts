import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { remoteCommands, remoteTopics } from './contract';
import { RemoteMachines } from './machines';
import { configuredHosts } from './ssh-config';
import { Tunnels } from './tunnels';

/** For features that work across the link to another machine. */
export interface Links {
  call(hostId: string, name: string, params: unknown): Promise<unknown>;
  /** The port here that leads to `portThere`, which is asked for each connection. */
  forward(hostId: string, name: string, portThere: () => Promise<number> | number): Promise<number>;
}

export function createRemote(engine: EngineApi): Feature & { links: Links } {
  const { home, environment } = engine;
  const machines = new RemoteMachines(home, environment);

  const tunnels = new Tunnels();
  const links: Links = {
    call: (hostId, name, params) => machines.get(hostId).relay.call(name, params),
    forward: (hostId, ...forward) => machines.get(hostId).forwards.open(...forward),
  };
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
    'remote/call': ({ hostId, name, params }) => links.call(hostId, name, params),
    'remote/forward': ({ hostId, port }) => links.forward(hostId, String(port), () => port),
    'tunnel/open': ({ port }) => tunnels.open(port),
    'tunnel/read': ({ tunnelId }) => tunnels.read(tunnelId),
    'tunnel/write': ({ tunnelId, data }) => tunnels.write(tunnelId, data),
    'tunnel/close': ({ tunnelId }) => tunnels.close(tunnelId),
  });

  const topics = topicRoutes(remoteTopics, {
    hosts: (_params, emit) => machines.watch((views) => emit({ type: 'snapshot', hosts: views })),
    'remote/topic': async ({ hostId, name, params }, emit) => {
      // After a restart, a page renews this together with `hosts`.
      await machines.load();
      return machines.get(hostId).relay.subscribe(name, params, emit);
    },
  });

  function close() {
    tunnels.closeAll();
    return machines.close();
  }
  return { name: 'remote', commands, topics, links, close };
}
