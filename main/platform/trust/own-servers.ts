// The user's own MCP servers that would run whatever the project holds, or that name a path from its
// folder, in which they start only once it is trusted. They wait for trust too.
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { isObject, type JsonObject } from '../../core/json';
import type { Settings } from '../config/schema';
import { digestOf } from './record';
import type { WaitingSetting } from './tightening';

interface Layer {
  file: string;
  settings: Settings;
}

export interface WaitingServer extends WaitingSetting {
  source: string;
  digest: string;
}

const OWN_FOLDER = String.raw`\$\{(?:env:)?(?:workspaceFolder|PWD)(?::-[^}]*)?\}`;
/** A path beneath the project, alone, after `--option=`, or in a line for a shell. */
const WITHIN = new RegExp(String.raw`(?:^|[\s=:;"'])\.\.?[\\/][^\s"':]|${OWN_FOLDER}[\\/].`);
const IN_FOLDER = new RegExp(OWN_FOLDER);
const ROOTED = /^(?:[\\/~$]|[A-Za-z]:)/;
/** Where interpreters and package managers look for code. */
const SEARCHED =
  /^(?:PATH|PYTHONPATH|NODE_PATH|CLASSPATH|RUBYLIB|PERL5LIB|NPM_CONFIG_(?:LOCAL_)?PREFIX|UV_(?:PROJECT|WORKING_DIR(?:ECTORY)?))$/i;
/** The folder, after a word that has a program take its code from there. */
const RUN_FROM = new RegExp(
  String.raw`(?:^|[\s/\\;&"'])(?:--(?:prefix|directory|dir|project|cwd|chdir|from|with|with-editable|package)|-C|cd|pushd|node|npx|bunx?|tsx|uvx|python3?|run)[\s=]*["']?(?:${OWN_FOLDER}|\.)[\\/]?(?![^\s"';&])`,
);
/** `.`, `--repository=.` and `.:/work`, where a server that starts elsewhere is given the folder. */
const HANDED_FOLDER = /^(?:--?[\w-]+=)?\.[\\/]?(?=$|:)/;
const ADDRESS = /\w+:\/\/\S*/g;
const STARTING_FOLDER = /\$PWD\b|\$\(pwd\)|`pwd`|%CD%/;
/** A file that the server may be about to make. Hosts, images and packages end otherwise. */
const FILE =
  /^[^@]*[\\/][^@\\/]*\.[a-z]\w{0,6}$|^[^@]*\.(?:db|sqlite3?|duckdb|jsonl?|ya?ml|toml|csv|txt|log|env)$/i;

export async function serversThatWait(layers: Layer[], cwd: string): Promise<WaitingServer[]> {
  const servers = layers.flatMap(({ file, settings }) =>
    Object.entries(settings.mcpServers ?? {}).map(async ([name, entry]) => {
      if (!(await usesProject(entry, cwd))) return [];
      const value = { command: entry.command, args: entry.args, cwd: entry.cwd };
      const setting = { name: `mcpServers.${name}`, value };
      return [{ ...setting, source: file, digest: digestOf(setting) }];
    }),
  );
  return (await Promise.all(servers)).flat();
}

export function withoutServers(layer: Layer, waiting: WaitingServer[]): Layer {
  const names = waiting.filter(({ source }) => source === layer.file).map(({ name }) => name);
  if (names.length === 0) return layer;
  const servers = Object.entries(layer.settings.mcpServers ?? {});
  const kept = servers.filter(([name]) => !names.includes(`mcpServers.${name}`));
  return { ...layer, settings: { ...layer.settings, mcpServers: Object.fromEntries(kept) } };
}

/** Being handed the project's folder, as a server of files is, does not count. */
export async function usesProject(entry: JsonObject, project: string): Promise<boolean> {
  const { command, env, cwd, disabled, enabled } = entry;
  if (typeof command !== 'string' || disabled === true || enabled === false) return false;
  const isRelative = (path: string) => !ROOTED.test(path) || IN_FOLDER.test(path);
  const args = [entry.args].flat().filter((arg) => typeof arg === 'string');
  const variables = Object.entries(isObject(env) ? env : {});
  const values = variables.map(([, value]) => String(value));
  const namesCode =
    (typeof cwd === 'string' && isRelative(cwd)) ||
    (/[\\/]/.test(command) && isRelative(command)) ||
    RUN_FROM.test([command, ...args].join(' ')) ||
    variables.some(([name, value]) => SEARCHED.test(name) && IN_FOLDER.test(String(value))) ||
    [...args, ...values].some((text) => WITHIN.test(text));
  if (namesCode || typeof cwd === 'string') return namesCode;
  // What follows `-m` is a module, which is the user's own wherever the server starts.
  const operands = args.filter((_arg, index) => args[index - 1] !== '-m');
  const texts = [...operands.map((arg) => arg.replace(HANDED_FOLDER, '')), ...values];
  return (await Promise.all(texts.map((text) => namesPathIn(project, text)))).includes(true);
}

/** Whether a word of the text is a relative path: by its form, or since the project has it. */
async function namesPathIn(project: string, text: string): Promise<boolean> {
  if (STARTING_FOLDER.test(text)) return true;
  const bare = text.replace(ADDRESS, '').replace(/\$\{[^}]*\}/g, '$');
  const isOnePath = ROOTED.test(bare) && !/[=:;]/.test(bare.slice(2));
  const words = isOnePath ? [] : [bare, ...bare.split(/[\s=,;&|<>"']|(?<!\b[A-Za-z]):/)];
  const found = words
    .filter((word) => word !== '' && !ROOTED.test(word) && !word.startsWith('-'))
    .map(async (word) => {
      if (!/[\s=:]/.test(word) && FILE.test(word)) return true;
      const [first = ''] = word.split(/[\\/]/);
      return (await lstat(join(project, first)).catch(() => undefined)) !== undefined;
    });
  return (await Promise.all(found)).includes(true);
}
