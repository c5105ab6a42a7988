// Settings that have opencode ask wherever it would allow, and go on refusing what it would refuse.
// It lays them over the user's own, and the last rule that matches wins, so their refusals must be
// said again after the rule that asks.
import { dirname, join, resolve } from 'node:path';
import * as jsonc from 'jsonc-parser';
import { isNestedTooDeep, isObject, type JsonObject } from '../../core/json';
import type { Environment } from '../../platform/config/home';
import { readTextStart } from '../../platform/files/text-file';

interface Place {
  cwd: string;
  /** Of the repository. Without one, opencode looks in all the folders above. */
  top: string | undefined;
  userFolder: string;
}

const KINDS = ['read', 'grep', 'edit', 'bash', 'webfetch', 'websearch'];
const LARGEST_FILE = 2 ** 20;
/** Its own refusal of edits in this mode would give way to the rule that asks. */
const PLAN = { plan: { permission: { edit: 'deny' } } };
/** It passes on no request of a subagent's, which would then wait for ever. */
const NO_SUBAGENTS = { task: 'deny', 'tas?': 'deny' };

export async function askingConfig(environment: Environment, place: Place): Promise<JsonObject> {
  const given = parsed(environment.OPENCODE_CONFIG_CONTENT);
  const files = filesOf(environment, place).map(async (path) =>
    parsed((await readTextStart(path, LARGEST_FILE).catch(() => undefined))?.text),
  );
  const last = { permission: parsed(environment.OPENCODE_PERMISSION) };
  const own = rulesIn([...(await Promise.all(files)), given, last]);
  const permission = permissionIn(given);
  for (const kind of KINDS) {
    const rules = new Map([['*', 'ask']]);
    for (const [, pattern, action] of own.filter(([key]) => matches(key, kind))) {
      if (pattern === '*') rules.clear();
      rules.delete(pattern);
      rules.set(pattern, action === 'deny' ? 'deny' : 'ask');
    }
    const all = Object.fromEntries(rules);
    permission[kind] = kind.startsWith('web') ? all['*'] : all;
    // A key that the user has too would keep their place and order. This one is new, and comes last.
    if (own.length > 0) permission[`${kind.slice(0, -1)}?`] = all;
  }
  return {
    ...given,
    permission: { ...permission, ...NO_SUBAGENTS },
    agent: merged(PLAN, isObject(given.agent) ? given.agent : {}),
  };
}

/** In the order in which opencode reads them. */
function filesOf(environment: Environment, { cwd, top, userFolder }: Place): string[] {
  const { XDG_CONFIG_HOME, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR } = environment;
  const inside = (folder: string) =>
    ['opencode.json', 'opencode.jsonc'].map((name) => resolve(cwd, folder, name));
  const global = join(XDG_CONFIG_HOME || join(userFolder, '.config'), 'opencode');
  const upwards = [cwd];
  for (let folder = cwd; folder !== top && folder !== dirname(folder);)
    upwards.push((folder = dirname(folder)));
  return [
    join(global, 'config.json'),
    ...inside(global),
    ...(OPENCODE_CONFIG ? [resolve(cwd, OPENCODE_CONFIG)] : []),
    ...upwards.toReversed().flatMap(inside),
    ...[...upwards, userFolder].flatMap((folder) => inside(join(folder, '.opencode'))),
    ...(OPENCODE_CONFIG_DIR ? inside(OPENCODE_CONFIG_DIR) : []),
  ];
}

/** opencode itself reports a broken file. */
function parsed(text = ''): JsonObject {
  try {
    const value: unknown = jsonc.parse(text, [], { allowTrailingComma: true });
    return isObject(value) && !isNestedTooDeep(value) ? value : {};
  } catch {
    return {};
  }
}

function rulesIn(layers: JsonObject[]): [kind: string, pattern: string, action: unknown][] {
  const switches = layers.map(({ tools }) => (isObject(tools) ? tools : {})).reduce(merged);
  const switched = Object.entries(switches).map(
    ([tool, isOn]) =>
      [/^(write|patch)$/.test(tool) ? 'edit' : tool, isOn ? 'allow' : 'deny'] as const,
  );
  const all = merged(Object.fromEntries(switched), layers.map(permissionIn).reduce(merged));
  return Object.entries(all).flatMap(([kind, rule]) =>
    Object.entries(isObject(rule) ? rule : { '*': rule }).map(
      ([pattern, action]): [string, string, unknown] => [kind, pattern, action],
    ),
  );
}

function permissionIn({ permission }: JsonObject): JsonObject {
  if (typeof permission === 'string') return { '*': permission };
  return isObject(permission) ? { ...permission } : {};
}

function merged(under: JsonObject, over: JsonObject): JsonObject {
  const laid = Object.entries(over).map(([key, value]) => {
    const before = under[key];
    return [key, isObject(before) && isObject(value) ? merged(before, value) : value] as const;
  });
  return { ...under, ...Object.fromEntries(laid) };
}

function matches(wildcard: string, kind: string): boolean {
  if (!/^[\w*?]+$/.test(wildcard)) return false;
  return new RegExp(`^${wildcard.replaceAll('?', '.').replace(/\*+/g, '.*')}$`).test(kind);
}
