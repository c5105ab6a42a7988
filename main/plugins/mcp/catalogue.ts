// What a server offers. Each entry is read by itself, so that a bad one costs only itself.
import { setImmediate } from 'node:timers/promises';
import { isObject, type JsonObject } from '../../core/plugin';
import { msg, type Words } from '../../core/text/phrase';
import { toolSchema, type ToolSchema } from './schema';
import { clip, listOf } from './text';

export interface RemoteTool extends ToolSchema {
  name: string;
  description: string;
  isReadOnly: boolean;
}

export interface RemotePrompt {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
}

export interface Catalogue {
  tools: RemoteTool[];
  prompts: RemotePrompt[];
  hasResources: boolean;
  instructions: string;
}

export const NOTHING: Catalogue = { tools: [], prompts: [], hasResources: false, instructions: '' };

type Named = JsonObject & { name: string };
type Log = (line: Words) => void;

const MOST_ENTRIES = 10_000;
const MOST_PAGES = 1000;
const LONGEST_DESCRIPTION = 2000;
const TOOLS_BETWEEN_PAUSES = 50;

/** The entries under `key`, of all pages. */
export async function allPages(
  request: (params: JsonObject) => Promise<JsonObject>,
  key: string,
  log: Log,
): Promise<unknown[]> {
  let entries: unknown[] = [];
  const cursors = new Set<unknown>();
  for (let params = {}; ;) {
    const { nextCursor: cursor, [key]: page } = await request(params);
    entries = entries.concat(listOf(page));
    const isLast = !cursor || cursors.has(cursor);
    if (entries.length > MOST_ENTRIES || cursors.size >= MOST_PAGES)
      log(msg`Its list of ${key} is too long, and the rest is left out.`);
    else if (!isLast) {
      cursors.add(cursor);
      params = { cursor };
      continue;
    }
    return entries.slice(0, MOST_ENTRIES);
  }
}

export async function toolsFrom(entries: unknown[], log: Log): Promise<RemoteTool[]> {
  const tools: RemoteTool[] = [];
  for (const entry of named(entries, 'tool', log)) {
    const { name, title, description, inputSchema, annotations, execution } = entry;
    if (isObject(execution) && execution.taskSupport === 'required') {
      log(msg`The tool ${name} is left out: it runs only as a task.`);
      continue;
    }
    tools.push({
      name,
      description: clip(description || title || name, LONGEST_DESCRIPTION),
      isReadOnly: isObject(annotations) && annotations.readOnlyHint === true,
      ...toolSchema(inputSchema),
    });
    if (tools.length % TOOLS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  return tools;
}

export function promptsFrom(entries: unknown[], log: Log): RemotePrompt[] {
  return named(entries, 'prompt', log).map((entry) => ({
    name: entry.name,
    description: clip(entry.description ?? entry.title, 200),
    arguments: named(listOf(entry.arguments), 'argument', log).map((each) => ({
      name: each.name,
      description: clip(each.description, 200),
      required: each.required === true,
    })),
  }));
}

function named(entries: unknown[], kind: string, log: Log): Named[] {
  const found = new Map<string, Named>();
  for (const entry of entries) {
    if (!isObject(entry) || typeof entry.name !== 'string' || entry.name === '')
      log(msg`One ${kind} is left out: it has no name.`);
    else if (found.has(entry.name)) log(msg`The ${kind} ${entry.name} is listed twice.`);
    else found.set(entry.name, entry as Named);
  }
  return [...found.values()];
}
