// One server in one workspace: keeps the workspace's tools, commands and warning in step with it.
import type { Dispose, PluginApi } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import type { Catalogue } from './catalogue';
import { lease, type Lease } from './pool';
import type { PromptImages } from './prompt-images';
import { commandsOf } from './prompts';
import type { Server } from './server';
import type { Configured } from './settings';
import { toolsOf } from './tools';

export class Attachment {
  readonly #lease: Lease | undefined;
  #registered: Dispose[] = [];
  #shown: Catalogue | undefined;

  constructor(
    private readonly api: PluginApi,
    readonly configured: Configured,
    readonly prefix: string,
    private readonly images: PromptImages,
    onChange: () => void,
  ) {
    const { name, launch, problem } = configured;
    api.warn(`settings ${name}`, problem ?? null);
    if (!launch) return;
    const engine = { host: api.host, experimental: api.experimental };
    this.#lease = lease(launch, engine, () => {
      this.#show();
      onChange();
    });
    api.waitFor(this.#lease.started);
    this.#show();
  }

  get server(): Server | undefined {
    return this.#lease?.server;
  }

  async detach(): Promise<void> {
    const { name } = this.configured;
    for (const dispose of this.#registered) dispose();
    this.api.warn(`settings ${name}`, null);
    this.api.warn(`state ${name}`, null);
    this.api.setStatus(name, null);
    await this.#lease?.release();
  }

  #show(): void {
    const { api, server, prefix } = this;
    if (!server) return;
    const { name, alwaysLoad = false } = this.configured;
    const { state, problem, catalogue } = server;
    const remedy = String(problem).includes('/mcp ') ? '' : msg` See /mcp.`;
    const warning = problem && msg`The MCP server "${name}" is not connected. ${problem}${remedy}`;
    api.warn(`state ${name}`, warning ?? null);
    api.setStatus(name, state === 'connecting' && !problem ? msg`Connecting to ${name}` : null);
    if (catalogue === this.#shown) return;
    this.#shown = catalogue;
    for (const dispose of this.#registered) dispose();
    this.#registered = [
      ...toolsOf(server, prefix, alwaysLoad).map((tool) => api.registerTool(tool)),
      ...commandsOf(server, prefix, this.images).map((command) => api.registerCommand(command)),
    ];
  }
}
