// The plugin API. Bundled plugins import this file and nothing else of Coppice.
import type { Command, CommandSpec } from './commands';
import type { Dispose } from './emitter';
import type { HookHandler, HookName } from './hooks';
import type { JsonObject } from './json';
import type { ThinkingLevel, ToolSpec } from './models';
import type { Mode } from './permissions';
import type { SessionHandle } from './session-handle';
import type { Tool, ToolKind } from './tools';

export type { Command, CommandResult, Completion } from './commands';
export type { HookContext, ReplyPiece, StreamFilter } from './hooks';
export type { JsonObject } from './json';
export type { AssistantMessage, ImageBlock, ReplyBlock, ToolCallBlock } from './messages';
export type { SessionHandle } from './session-handle';
export type {
  DecodedText,
  FileAccess,
  OutputCollector,
  Replacement,
  Tool,
  ToolContext,
  ToolResult,
} from './tools';
export type { View } from './views';

export { isObject } from './json';

export const PLUGIN_API_VERSION = '1.0';

export interface ToolListing extends ToolSpec {
  kind: ToolKind;
  /** Not offered to the model until it is loaded. */
  deferred: boolean;
}

/** May change in any release. */
export interface ExperimentalApi {
  readonly modes: readonly Mode[];
  readonly thinkingLevels: readonly ThinkingLevel[];
  listCommands(): CommandSpec[];
  /** `provider/model` for all that the usable providers offer. */
  listModels(): Promise<string[]>;
  /** The project's saved sessions, newest first. */
  listSessions(): Promise<{ id: string; title: string; updatedAt: number }[]>;
  listTools(session: SessionHandle): ToolListing[];
  /** Offers deferred tools from the next request on. */
  loadTools(session: SessionHandle, names: string[]): void;
}

/** One instance for each plugin and workspace. */
export interface PluginApi {
  /** `major.minor`. Within a major version the API only grows. */
  readonly version: string;
  /** The workspace's folder. */
  readonly cwd: string;
  readonly experimental: ExperimentalApi;
  /** What `plugins.settings` holds under the plugin's name, as of the latest run. Unchecked. */
  settings(): JsonObject;
  /** Replaces an earlier tool of the same name. */
  registerTool<Args = JsonObject>(tool: Tool<Args>): Dispose;
  /** Replaces an earlier command of the same name. */
  registerCommand(command: Command): Dispose;
  on<Name extends HookName>(name: Name, handler: HookHandler<Name>): Dispose;
}

export type Plugin = (api: PluginApi) => unknown;
