// Which tools a request offers, and which wait behind `tool_search`.
import type { ToolSpec } from '../../core/models';
import type { ToolListing } from '../../core/plugin';
import { remembered } from '../../core/remembered';
import type { SessionHandle } from '../../core/session-handle';
import type { Tool } from '../../core/tools';
import { sum, toolTokens } from '../../providers/tokens';
import type { Workspace } from '../workspace/workspace';
import { mayUse } from './profile';
import type { Session } from './session';

const SEARCH_TOOL = 'tool_search';
const LOADED_KEY = 'coppice.loadedTools';
const SMALL_WINDOW = 16_384;
const DEFAULT_LIMITS = { tools: 30, windowShare: 0.1 };
/** What the loaded tools may take. Some providers refuse more than 128 tools in all. */
const LOADED_LIMITS = { tools: 64, windowShare: 0.2, windowShareOfOne: 0.4 };
const SERVER_OF_TOOL = /^mcp__(.+?)__/;
const LONGEST_SERVER_LIST = 400;

const sizeOf = remembered((tool: Tool) => toolTokens([specOf(tool)]));

/** All that the session may call. */
export function usableTools(
  workspace: Workspace,
  { handle, origin }: Session,
): ReadonlyMap<string, Tool> {
  const usable = new Map<string, Tool>();
  workspace.tools.forEach((tool, name) => {
    if (isAvailable(tool, handle) && (!origin || mayUse(origin, tool))) usable.set(name, tool);
  });
  return usable;
}

/** A fork is shown its parent's tools, also those that it may not call, to keep the cached prefix. */
function shownTools(workspace: Workspace, session: Session): ReadonlyMap<string, Tool> {
  const { origin } = session;
  return usableTools(workspace, origin?.profile.isFork ? origin.parent : session);
}

function isAvailable(tool: Tool, session: SessionHandle): boolean {
  try {
    return tool.availableTo?.(session) ?? true;
  } catch {
    // A guard that fails denies.
    return false;
  }
}

function deferredTools(
  workspace: Workspace,
  session: SessionHandle,
  tools: ReadonlyMap<string, Tool>,
): Set<Tool> {
  const limits = { ...DEFAULT_LIMITS, ...workspace.configuration.settings.toolSearch };
  const window = session.info().contextWindow ?? 0;
  const isCrowded =
    window <= SMALL_WINDOW ||
    tools.size >= limits.tools ||
    sum([...tools.values()].map(sizeOf)) >= limits.windowShare * window;
  if (!tools.has(SEARCH_TOOL)) return new Set();
  const waits = ({ alwaysLoad, seldomUsed }: Tool) => !alwaysLoad && (isCrowded || seldomUsed);
  const deferred = new Set([...tools.values()].filter(waits));
  const loaded = loadedNames(session).flatMap((name) => tools.get(name) ?? []);
  for (const tool of newestThatFit(loaded, window || SMALL_WINDOW)) deferred.delete(tool);
  return deferred;
}

export function toolListings(workspace: Workspace, session: Session): ToolListing[] {
  const usable = usableTools(workspace, session);
  const shown = session.origin ? shownTools(workspace, session) : usable;
  const deferred = deferredTools(workspace, session.handle, shown);
  return Array.from(usable.values(), (tool) => ({
    name: tool.name,
    description: tool.description,
    parameters: tool.parameters,
    kind: tool.kind ?? 'other',
    deferred: deferred.has(tool),
  }));
}

/** Where not all fit, the first of `names` stay longest, and those of earlier calls give way. */
export function loadTools(workspace: Workspace, session: SessionHandle, names: string[]): void {
  const { tools } = workspace;
  const added = [...new Set(names)].filter((name) => !tools.get(name)?.alwaysLoad).reverse();
  const before = loadedNames(session);
  const after = [...before.filter((name) => !added.includes(name)), ...added];
  if (after.join() !== before.join())
    session.setState(LOADED_KEY, after.slice(-LOADED_LIMITS.tools));
}

export function offeredTools(workspace: Workspace, session: Session): ToolSpec[] {
  const shown = shownTools(workspace, session);
  const deferred = deferredTools(workspace, session.handle, shown);
  const tools = [...shown.values()];
  // Servers connect in any order, and another order of tools would cost the provider's cache.
  const rank = ({ name }: Tool) => (SERVER_OF_TOOL.test(name) ? name : '');
  return tools
    .filter((tool) => !deferred.has(tool) && (tool.name !== SEARCH_TOOL || deferred.size > 0))
    .sort((a, b) => Number(rank(a) > rank(b)) - Number(rank(a) < rank(b)))
    .map(specOf)
    .map((spec) =>
      spec.name === SEARCH_TOOL
        ? { ...spec, description: spec.description + whatWaits([...deferred], tools) }
        : spec,
    );
}

function newestThatFit(loaded: Tool[], window: number): Tool[] {
  const kept: Tool[] = [];
  let tokens = 0;
  for (const tool of loaded.toReversed()) {
    const share = kept.length === 0 ? LOADED_LIMITS.windowShareOfOne : LOADED_LIMITS.windowShare;
    if (tokens + sizeOf(tool) > share * window) continue;
    tokens += sizeOf(tool);
    kept.push(tool);
  }
  return kept;
}

/** A model does not search for what it cannot know to be there. */
function whatWaits(deferred: Tool[], all: Tool[]): string {
  if (!deferred.every(({ seldomUsed }) => seldomUsed)) return serverList(all);
  return ` It has ${deferred.map(({ name }) => name).join(', ')}.`;
}

function serverList(tools: Tool[]): string {
  const servers = [...new Set(tools.flatMap(({ name }) => SERVER_OF_TOOL.exec(name)?.[1] ?? []))];
  if (servers.length === 0) return '';
  let length = 0;
  const named = servers.sort().filter((name) => (length += name.length + 2) <= LONGEST_SERVER_LIST);
  const more = named.length < servers.length ? ' and more' : '';
  return ` It also finds those of the MCP servers ${named.join(', ')}${more}.`;
}

function specOf({ name, description, parameters }: Tool): ToolSpec {
  return { name, description, parameters };
}

function loadedNames(session: SessionHandle): string[] {
  const names = session.getState(LOADED_KEY);
  return Array.isArray(names) ? (names as string[]) : [];
}
