// Which tools a request offers, and which wait behind `tool_search`.
import type { ToolSpec } from '../../core/models';
import type { SessionHandle } from '../../core/session-handle';
import type { Tool } from '../../core/tools';

type Tools = ReadonlyMap<string, Tool>;

const SEARCH_TOOL = 'tool_search';
const LOADED_KEY = 'coppice.loadedTools';
const SMALL_WINDOW = 16_384;
const MANY_TOOLS = 30;

export function isDeferred(tool: Tool, tools: Tools, session: SessionHandle): boolean {
  if (tool.alwaysLoad || !tools.has(SEARCH_TOOL)) return false;
  const crowded = tools.size >= MANY_TOOLS || (session.info().contextWindow ?? 0) <= SMALL_WINDOW;
  return crowded && !loadedNames(session).includes(tool.name);
}

export function loadTools(session: SessionHandle, names: string[]): void {
  const loaded = loadedNames(session);
  const added = names.filter((name) => !loaded.includes(name));
  if (added.length > 0) session.setState(LOADED_KEY, [...loaded, ...added]);
}

export function offeredTools(tools: Tools, session: SessionHandle): ToolSpec[] {
  const offered = [...tools.values()].filter((tool) => !isDeferred(tool, tools, session));
  return offered
    .filter(({ name }) => name !== SEARCH_TOOL || offered.length < tools.size)
    .map(({ name, description, parameters }) => ({ name, description, parameters }));
}

function loadedNames(session: SessionHandle): string[] {
  const names = session.getState(LOADED_KEY);
  return Array.isArray(names) ? (names as string[]) : [];
}
