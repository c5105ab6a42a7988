// The plugin API. Bundled plugins import this file and nothing else of Coppice.
import type { Command, CommandSpec } from './commands';
import type { Dispose } from './emitter';
import type { HookEvent, HookHandler, HookName } from './hooks';
import type { JsonObject } from './json';
import type { Listings } from './listings';
import type { LongProcesses } from './long-process';
import type { ModelRequest, StreamEvent, ThinkingLevel, ToolSpec } from './models';
import type { Mode } from './permissions';
import type { InWorker, Loopback, PluginHost } from './plugin-host';
import type { SessionHandle } from './session-handle';
import type { SideAnswer, SideRequest } from './side-request';
import type { Plain, Words } from './text/phrase';
import type { Tool, ToolKind, ToolResult } from './tools';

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
  TextSource,
  Tool,
  ToolContext,
  ToolResult,
} from './tools';
export type { Dispose } from './emitter';
export type { EndCause, HookChange, HookEvent, HookName } from './hooks';
export type { ListedServer } from './listings';
export type { LongProcess, LongProcesses } from './long-process';

export type { Content, Message, TextBlock, Usage } from './messages';
export type { ModelRequest, StreamEvent } from './models';
export type { Mode } from './permissions';
export type { Loopback, PluginHost, SettingsLayer } from './plugin-host';
export type { SubagentOrder, SubagentReport } from './subagents';
export type { View } from './views';

export { isObject } from './json';
export { hasAnswer, madeUpId } from './messages';

export type Verdict = HookEvent<'permission'>['verdict'];

export const PLUGIN_API_VERSION = '1.1';

export interface ToolListing extends ToolSpec {
  kind: ToolKind;
  /** Not offered to the model until it is loaded. */
  deferred: boolean;
}

/** May change in any release. */
export interface ExperimentalApi extends LongProcesses {
  readonly modes: readonly Mode[];
  readonly thinkingLevels: readonly ThinkingLevel[];
  /** In a view, `label` shows as the description in the user's language. */
  listCommands(): (Plain<CommandSpec> & { label: Words })[];
  /** `provider/model` for all that the usable providers offer. */
  listModels(): Promise<string[]>;
  /** The project's saved sessions, newest first. */
  listSessions(): Promise<{ id: string; title: string; updatedAt: number }[]>;
  listTools(session: SessionHandle): ToolListing[];
  /** Offers deferred tools from the next request on. */
  loadTools(session: SessionHandle, names: string[]): void;
  /** Whether the provider of the session's model has a web search of its own. */
  canSearchWeb(session: SessionHandle): boolean;
  /** Like the session's `ask`, with that search. */
  askWithSearch(session: SessionHandle, request: SideRequest): Promise<SideAnswer>;
  /** What a call of the current reply changed, by its checkpoint. Ignored files may be missing. */
  changedFiles(session: SessionHandle, callId: string): string[];
  /**
   * In `before_request`: makes a call as the model would, under the same hooks, rules, approvals and
   * checkpoints. Neither the call nor its result enters the conversation.
   */
  callTool(session: SessionHandle, name: string, args: JsonObject): Promise<ToolResult>;
  /** What stands behind the session. Claude Code runs its own hooks and commands. */
  agentOf(session: SessionHandle): 'coppice' | 'claude-code' | 'other';
  /** The user's folder for Claude Code, unless the settings turn other agents' files off. */
  claudeFolder(): string | undefined;
  /** The files and folders of the running plugins that are not bundled. */
  pluginFolders(): string[];
  /**
   * Says now, and on each change, whether agents work here: from the first session until the folder
   * is about to be deleted. Many workspaces are opened only for the board, or to run a check.
   */
  onOccupancy(listener: (isOccupied: boolean) => void): Dispose;
  /** Settings shows this, until it is replaced or the plugin goes. */
  setListing<Kind extends keyof Listings>(kind: Kind, listing: Listings[Kind]): void;
  /** On 127.0.0.1, for a sign-in. Port 0 is any free one. */
  listenOnLoopback(port: number): Promise<Loopback>;
  readonly inWorker: InWorker;
}

export type RuleLists = Partial<Record<'allow' | 'ask' | 'softDeny' | 'deny', string[]>>;

/** A JSON Schema for one value. */
export interface SettingSpec extends JsonObject {
  description?: string;
  default?: unknown;
}

export interface ProvidedModel {
  id: string;
  contextWindow: number;
  maxOutputTokens?: number;
  /** Default: false. */
  images?: boolean;
}

export interface PluginProvider {
  /** Its models are `name/id`. */
  name: string;
  models(): ProvidedModel[] | Promise<ProvidedModel[]>;
  /** Must end with an `end` event. An error with `transient: true` is tried again. */
  stream(modelId: string, request: ModelRequest, signal: AbortSignal): AsyncIterable<StreamEvent>;
}

/** One instance for each plugin and workspace. What it registers goes when the plugin does. */
export interface PluginApi {
  /** `major.minor`. Within a major version the API only grows. */
  readonly version: string;
  /** The plugin's own. */
  readonly name: string;
  /** The workspace's folder. */
  readonly cwd: string;
  readonly host: PluginHost;
  readonly experimental: ExperimentalApi;
  /** What `plugins.settings` holds under the plugin's name, as of the latest run. */
  settings(): JsonObject;
  /** From now on `settings()` has defaults, and holds nothing that does not fit. */
  registerSettings(specs: Record<string, SettingSpec>): void;
  /** Hides an earlier tool of the same name. */
  registerTool<Args = JsonObject>(tool: Tool<Args>): Dispose;
  /** Hides an earlier command of the same name. */
  registerCommand(command: Command): Dispose;
  registerProvider(provider: PluginProvider): Dispose;
  /** The rules count beside the user's own, and the strictest wins. */
  registerRules(rules: RuleLists): Dispose;
  /** Agents read this folder as they do their workspace. */
  allowReading(folder: string): Dispose;
  on<Name extends HookName>(name: Name, handler: HookHandler<Name>): Dispose;
  /** A headless run waits for this for up to a minute, and one in the window for two seconds. */
  waitFor(work: Promise<unknown>): void;
  /** A warning in every session of the workspace, until it is replaced or `null`. */
  warn(key: string, text: Words | null): void;
  /** The same for a few words in the status bar. */
  setStatus(key: string, text: Words | null): void;
  /** For ending processes and timers, within five seconds. */
  onClose(closer: () => unknown): void;
}

export type Plugin = (api: PluginApi) => unknown;
