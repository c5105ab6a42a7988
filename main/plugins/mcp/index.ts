import { isDeepStrictEqual } from 'node:util';
import type { Plugin } from '../../core/plugin';
import { Attachment } from './attachment';
import { mcpCommand } from './command';
import { passOnInstructions } from './instructions';
import { serverPrefixes } from './names';
import { PromptImages } from './prompt-images';
import { configuredServers } from './settings';

/** Gives the workspace the tools, prompts and resources of the servers in `mcpServers`. */
const mcp: Plugin = (api) => {
  const images = new PromptImages(api);
  const attached = new Map<string, Attachment>();
  let isOccupied = false;
  let detaching: Promise<unknown> = Promise.resolve();

  function detach(name: string): void {
    detaching = Promise.allSettled([detaching, attached.get(name)?.detach()]);
    attached.delete(name);
  }

  function followSettings(): void {
    const servers = isOccupied ? configuredServers(api) : [];
    const prefixes = serverPrefixes(servers.map(({ name }) => name));
    for (const [name, { configured, prefix }] of attached) {
      const stays = servers.some((each) => isDeepStrictEqual(each, configured));
      if (!stays || prefix !== prefixes.get(name)) detach(name);
    }
    for (const each of servers.filter(({ name }) => !attached.has(name))) {
      const prefix = prefixes.get(each.name) ?? '';
      attached.set(each.name, new Attachment(api, each, prefix, images));
    }
  }

  const stopFollowing = api.experimental.onOccupancy((now) => {
    isOccupied = now;
    followSettings();
  });
  api.host.onSettingsRead(followSettings);
  api.registerCommand(mcpCommand(api, attached));
  passOnInstructions(api, attached);
  // What was missing may be there by now: a network, a dependency, a sign-in in another process.
  api.on('session_start', () => {
    for (const { server } of attached.values())
      if (server?.state === 'failed' || server?.state === 'needs_sign_in') void server.settle();
  });
  api.onClose(() => {
    stopFollowing();
    for (const name of attached.keys()) detach(name);
    return detaching;
  });
};

export default mcp;
