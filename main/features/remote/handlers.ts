import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import type { remoteCommands, remoteTopics } from './contract';
import { configuredHosts } from './ssh-config';

export const remoteHandlers: CommandHandlers<typeof remoteCommands> = {
  'remote/connect': async ({ address, command }, { hosts }) => ({
    hostId: await hosts.connect(address.trim(), command?.trim()),
  }),
  'remote/disconnect': ({ hostId }, { hosts }) => hosts.get(hostId).disconnect(),
  'remote/forget': ({ hostId }, { hosts }) => hosts.forget(hostId),
  'remote/stop': ({ hostId }, { hosts }) => hosts.get(hostId).relay.stopEngine(),
  'remote/answer': ({ hostId, questionId, answer }, { hosts }) =>
    hosts.get(hostId).answer(questionId, answer),
  'remote/suggest': (_params, { home, environment }) => configuredHosts(home, environment),
  'remote/call': ({ hostId, name, params }, { hosts }) =>
    hosts.get(hostId).relay.call(name, params),
};

export const remoteFeeds: TopicHandlers<typeof remoteTopics> = {
  hosts: (_params, emit, { hosts }) =>
    hosts.watch((views) => emit({ type: 'snapshot', hosts: views })),
  'remote/topic': async ({ hostId, name, params }, emit, { hosts }) => {
    // After a restart, a page renews this together with `hosts`.
    await hosts.load();
    return hosts.get(hostId).relay.subscribe(name, params, emit);
  },
};
