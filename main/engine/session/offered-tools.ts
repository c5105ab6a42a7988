// Which tools a request offers, and which wait behind `tool_search`.
import { toolTokens } from '../../context/tokens';
import type { ToolSpec } from '../../core/models';
import type { SessionHandle } from '../../core/session-handle';
import type { Tool } from '../../core/tools';
import type { Workspace } from '../workspace';
import { sessionBehind } from './handles';

const SEARCH_TOOL = 'tool_search';
const LOADED_KEY = 'coppice.loadedTools';
const SMALL_WINDOW = 16_384;
const DEFAULT_LIMITS = { tools: 30, windowShare: 0.1 };

/** All that the session may call. */
export function usableTools(
  workspace: Workspace,
  session: SessionHandle,
): ReadonlyMap<string, Tool> {
  const allowed = sessionBehind(session).origin?.tools;
  if (!allowed) return workspace.tools;
  return new Map([...workspace.tools].filter(([name]) => allowed.includes(name)));
}

export function deferredTools(workspace: Workspace, session: SessionHandle): Set<Tool> {
  const tools = usableTools(workspace, session);
  const limits = { ...DEFAULT_LIMITS, ...workspace.configuration.settings.toolSearch };
  const window = session.info().contextWindow ?? 0;
  const optional = [...tools.values()].filter(({ alwaysLoad }) => !alwaysLoad);
  const isCrowded =
    window <= SMALL_WINDOW ||
    tools.size >= limits.tools ||
    toolTokens([...tools.values()].map(specOf)) >= limits.windowShare * window;
  if (!isCrowded || !tools.has(SEARCH_TOOL)) return new Set();
  const loaded = loadedNames(session);
  return new Set(optional.filter(({ name }) => !loaded.includes(name)));
}

export function loadTools(session: SessionHandle, names: string[]): void {
  const loaded = loadedNames(session);
  const added = names.filter((name) => !loaded.includes(name));
  if (added.length > 0) session.setState(LOADED_KEY, [...loaded, ...added]);
}

export function offeredTools(workspace: Workspace, session: SessionHandle): ToolSpec[] {
  const deferred = deferredTools(workspace, session);
  return [...usableTools(workspace, session).values()]
    .filter((tool) => !deferred.has(tool) && (tool.name !== SEARCH_TOOL || deferred.size > 0))
    .map(specOf);
}

function specOf({ name, description, parameters }: Tool): ToolSpec {
  return { name, description, parameters };
}

function loadedNames(session: SessionHandle): string[] {
  const names = session.getState(LOADED_KEY);
  return Array.isArray(names) ? (names as string[]) : [];
}
