import { isDeepStrictEqual } from 'node:util';
import type { ListedServer, Plugin, PluginApi } from '../../core/plugin';
import { withTexts } from '../../core/text/results';
import { Attachment } from './attachment';
import { mcpCommand } from './command';
import { serverPrefixes } from './names';
import { PromptImages } from './prompt-images';
import type { Server } from './server';
import { configuredServers, type Configured, type GivenServers } from './settings';

/** Gives the workspace the tools, prompts and resources of the servers in `mcpServers`. */
function attachServers(api: PluginApi, given?: GivenServers): void {
  const images = new PromptImages(api);
  const attached = new Map<string, Attachment>();
  let configured: Configured[] = [];
  let isOccupied = false;
  let detaching: Promise<unknown> = Promise.resolve();

  function detach(name: string): void {
    detaching = Promise.allSettled([detaching, attached.get(name)?.detach()]);
    attached.delete(name);
  }

  function list(): void {
    const listed = configured.map((each) => listingOf(each, attached.get(each.name)?.server));
    api.experimental.setListing('servers', listed);
  }

  function followSettings(): void {
    configured = configuredServers(api, given);
    const servers = isOccupied ? configured : [];
    const prefixes = serverPrefixes(servers.map(({ name }) => name));
    for (const [name, { configured: before, prefix }] of attached) {
      const stays = servers.some((each) => isDeepStrictEqual(each, before));
      if (!stays || prefix !== prefixes.get(name)) detach(name);
    }
    for (const each of servers.filter(({ name }) => !attached.has(name))) {
      const prefix = prefixes.get(each.name) ?? '';
      attached.set(each.name, new Attachment(api, each, prefix, images, list));
    }
    list();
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
}

function listingOf(
  { name, file, line, launch, problem }: Configured,
  server?: Server,
): ListedServer {
  return {
    name,
    file,
    detail: line,
    state: server?.state ?? (launch ? 'idle' : problem ? 'left_out' : 'off'),
    tools: server?.catalogue.tools.length ?? 0,
    problem: server?.problem ?? problem,
  };
}

/** What a server says about using its tools reaches the model together with those tools. */
function passOnInstructions(api: PluginApi, attached: ReadonlyMap<string, Attachment>) {
  const notes = () =>
    [...attached].flatMap(([name, { server, prefix }]) => {
      const said = server?.catalogue.instructions;
      return said ? { prefix, text: `The MCP server ${name} says of its tools:\n${said}` } : [];
    });

  api.on('system_prompt', ({ prompt }, { session }) => {
    const all = notes();
    if (all.length === 0) return undefined;
    const offered = api.experimental.listTools(session).filter(({ deferred }) => !deferred);
    const texts = all
      .filter(({ prefix }) => offered.some(({ name }) => name.startsWith(prefix)))
      .map(({ text }) => text);
    return { prompt: [prompt, ...texts].join('\n\n') };
  });

  api.on('tool_result', ({ name, result }, { session }) => {
    if (name !== 'tool_search') return undefined;
    const holds = (content: readonly { type: string; text?: string }[], part: string) =>
      content.some(({ text }) => text?.includes(part));
    const added = notes()
      .filter(({ prefix }) => holds(result.content, `Loaded ${prefix}`))
      .filter(({ text }) => !session.messages().some(({ content }) => holds(content, text)))
      .map(({ text }) => text);
    return { result: withTexts(result, added) };
  });
}

/** The plugin, with servers beside those of the settings. */
export function mcpWith(given: GivenServers): Plugin {
  return (api) => attachServers(api, given);
}

const mcp: Plugin = (api) => attachServers(api);

export default mcp;
