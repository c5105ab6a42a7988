// The user's own MCP servers that would run whatever the project holds. They wait for trust too.
import type { Settings } from '../config/schema';
import { isObject, type JsonObject } from '../core/json';
import { digestOf } from './record';

interface Layer {
  file: string;
  settings: Settings;
}

const OWN_FOLDER = String.raw`\$\{(?:env:)?(?:workspaceFolder|PWD)(?::-[^}]*)?\}`;
/** A path beneath the project, alone, after `--option=`, or in a line for a shell. */
const WITHIN = new RegExp(String.raw`(?:^|[\s=:;"'])\.\.?[\\/][^\s"']|${OWN_FOLDER}[\\/].`);
const IN_FOLDER = new RegExp(OWN_FOLDER);
const ROOTED = /^(?:[\\/~$]|[A-Za-z]:)/;

export function serversThatWait(layers: Layer[]) {
  return layers.flatMap(({ file, settings }) =>
    Object.entries(settings.mcpServers ?? {})
      .filter(([, entry]) => usesProject(entry))
      .map(([name, { command, args, cwd }]) => {
        const setting = { name: `mcpServers.${name}`, value: { command, args, cwd } };
        return { ...setting, source: file, digest: digestOf(setting) };
      }),
  );
}

export function withoutWaitingServers<Own extends Layer>(layer: Own): Own {
  const servers = Object.entries(layer.settings.mcpServers ?? {});
  if (!servers.some(([, entry]) => usesProject(entry))) return layer;
  const mcpServers = Object.fromEntries(servers.filter(([, entry]) => !usesProject(entry)));
  return { ...layer, settings: { ...layer.settings, mcpServers } };
}

/** Being handed the project's folder, as a server of files is, does not count. */
function usesProject({ command, args, env, cwd, disabled, enabled }: JsonObject): boolean {
  if (typeof command !== 'string' || disabled === true || enabled === false) return false;
  const isRelative = (path: string) => !ROOTED.test(path) || IN_FOLDER.test(path);
  const variables = Object.entries(isObject(env) ? env : {});
  return (
    (typeof cwd === 'string' && isRelative(cwd)) ||
    (/[\\/]/.test(command) && isRelative(command)) ||
    variables.some(([name, value]) => SEARCHED.test(name) && IN_FOLDER.test(String(value))) ||
    [args, variables.map(([, value]) => value)].flat().some((text) => WITHIN.test(String(text)))
  );
}

/** Where interpreters look for code. */
const SEARCHED = /^(?:PATH|PYTHONPATH|NODE_PATH|CLASSPATH|RUBYLIB|PERL5LIB)$/i;
