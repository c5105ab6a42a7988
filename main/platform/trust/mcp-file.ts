// `.mcp.json`, in which other agents keep a project's MCP servers. All of it waits for trust.
import { stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import * as jsonc from 'jsonc-parser';
import { isObject, type JsonObject } from '../../core/json';
import { msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import type { Settings } from '../config/schema';
import { ignoreMissing } from '../files/entries';
import { readTextFile } from '../files/text-file';
import type { Layout } from '../git/layout';
import { digestOf } from './record';

const FILE_NAME = '.mcp.json';
const LARGEST_BYTES = 1_000_000;

/**
 * The file at the top of the repository, then that of the subfolder that was opened. The main
 * checkout's stands in for one that a worktree lacks.
 */
export async function readMcpFiles(cwd: string, layout: Layout | undefined) {
  const { root = cwd, mainRoot = cwd } = layout ?? {};
  const found = await Promise.all(
    [...new Set([root, cwd])].map(async (place) => {
      const inMain = join(mainRoot, relative(root, place));
      return (await readIn(place)) ?? (inMain === place ? undefined : readIn(inMain));
    }),
  );
  return found.filter((part) => part !== undefined);
}

async function readIn(folder: string) {
  const file = join(folder, FILE_NAME);
  try {
    const found = await stat(file).catch(ignoreMissing);
    if (!found) return undefined;
    // It may be a link to a pipe or a device, which would never end.
    if (!found.isFile()) throw new PhrasedError(msg`it is not a regular file`);
    if (found.size > LARGEST_BYTES) throw new PhrasedError(msg`it is over 1 MB`);
    const entries = Object.entries(serversIn(await readTextFile(file)));
    const warnings = entries
      .filter(([, value]) => !isObject(value))
      .map(([name]) => msg`${file}: the server "${name}" must be { ... }. It is ignored.`);
    const servers = entries.filter((entry): entry is [string, JsonObject] => isObject(entry[1]));
    return partOf(file, servers, warnings);
  } catch (error) {
    const warning =
      error instanceof RangeError
        ? msg`Cannot read ${file}: it is nested too deeply. Its servers are left out.`
        : msg`Cannot read ${file}: ${wordsOf(error)}. Its servers are left out.`;
    return partOf(file, [], [warning]);
  }
}

function serversIn(text: string): JsonObject {
  const errors: jsonc.ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const value: unknown = jsonc.parse(text, errors, options) ?? {};
  const [first] = errors;
  if (first)
    throw new PhrasedError(
      msg`line ${text.slice(0, first.offset).split('\n').length} is not valid JSON`,
    );
  // Editors call the key `servers`, and some files have none.
  const servers = isObject(value) ? (value.mcpServers ?? value.servers ?? value) : undefined;
  if (!isObject(servers)) throw new PhrasedError(msg`expected ${'{ "mcpServers": { … } }'}`);
  return Object.fromEntries(Object.entries(servers).filter(([name]) => name !== '$schema'));
}

function partOf(file: string, servers: [string, JsonObject][], warnings: Words[]) {
  const all: Settings = { mcpServers: Object.fromEntries(servers) };
  const harmless: Settings = {};
  const items = servers
    .map(([name, value]) => ({ name: `mcpServers.${name}`, value }))
    .map((setting) => ({ ...setting, source: file, digest: digestOf(setting) }));
  return { file, all, harmless, items, warnings };
}
