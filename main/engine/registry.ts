import type { Command } from '../core/commands';
import type { Dispose } from '../core/emitter';
import { messageOf } from '../core/errors';
import { HookRunner } from '../core/hook-runner';
import { PLUGIN_API_VERSION, type Plugin, type PluginApi } from '../core/plugin';
import type { Tool } from '../core/tools';

// The strictest of the providers' rules.
const TOOL_NAME = /^[\w-]{1,64}$/;

/** The part of the API that is the workspace's to give. */
type Given = Pick<PluginApi, 'cwd' | 'experimental' | 'settings'>;

/** Things by name. A later one hides an earlier one of the same name until it is removed. */
class Shelf<Item extends { name: string }> {
  #items: Item[] = [];

  get byName(): Map<string, Item> {
    return new Map(this.#items.map((item) => [item.name, item]));
  }

  add(item: Item): Dispose {
    this.#items.push(item);
    return () => void (this.#items = this.#items.filter((other) => other !== item));
  }
}

/** What the plugins of one workspace have registered. */
export class Registry {
  readonly tools = new Shelf<Tool>();
  readonly commands = new Shelf<Command>();
  readonly hooks = new HookRunner();
  readonly problems: string[] = [];

  /** A plugin that fails is reported and leaves nothing behind. */
  async setUp(name: string, plugin: Plugin, given: Given) {
    const registered: Dispose[] = [];
    const own = (dispose: Dispose) => {
      registered.push(dispose);
      return dispose;
    };
    const api: PluginApi = {
      version: PLUGIN_API_VERSION,
      ...given,
      registerTool: (tool) => own(this.tools.add(checked(tool as unknown as Tool))),
      registerCommand: (command) => own(this.commands.add(command)),
      on: (hook, handler) => own(this.hooks.add(name, hook, handler)),
    };
    try {
      await plugin(api);
    } catch (error) {
      for (const dispose of registered) dispose();
      this.problems.push(`The plugin "${name}" failed to start: ${messageOf(error)}`);
    }
  }
}

/** One bad tool would have every request refused. */
function checked(tool: Tool): Tool {
  if (!TOOL_NAME.test(tool.name)) {
    throw new Error(`"${tool.name}" is no tool name: use up to 64 letters, digits, _ and -.`);
  }
  if (tool.parameters.type !== 'object') {
    throw new Error(`The parameters of ${tool.name} must be a JSON Schema of type "object".`);
  }
  return tool;
}
