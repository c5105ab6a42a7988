// Reads the MCP servers of other agents as entries of `mcpServers`.
import { isObject, type JsonObject } from '../../core/json';
import { msg, sentences, type Words } from '../../core/text/phrase';
import { namesInBrief } from '../../platform/config/claude-code/settings';
import { fieldsOf, itemsOf, readOthersFile, textIn, type Search } from './candidate';

export interface FoundServer {
  from: string;
  name: string;
  entry: JsonObject;
  /** The project that it is for, if not for all. */
  folder?: string;
  note?: Words;
}

/** In the order in which they get a name that several have. */
export async function readServers({ places, problems }: Search): Promise<FoundServer[]> {
  const read = (file: string) => readOthersFile(file, problems);
  const [claude, codex] = [await read(places.claudeState), await read(places.codexSettings)];
  const [desktop, cursor] = [await read(places.claudeDesktop), await read(places.cursor)];
  const ofProjects = Object.entries(fieldsOf(claude.projects)).flatMap(([folder, project]) => {
    const { mcpServers, disabledMcpServers } = fieldsOf(project);
    return inJson('Claude Code', mcpServers).map((server) => {
      const isOff = itemsOf(disabledMcpServers).includes(server.name);
      return { ...server, folder, entry: { ...server.entry, ...(isOff && { disabled: true }) } };
    });
  });
  return [
    ...inJson('Claude Code', claude.mcpServers),
    ...Object.entries(fieldsOf(codex.mcp_servers)).map(([name, given]) =>
      ofCodex(name, fieldsOf(given)),
    ),
    ...inJson('Claude Desktop', desktop.mcpServers),
    ...inJson('Cursor', cursor.mcpServers),
    ...ofProjects,
  ];
}

function inJson(from: string, servers: unknown): FoundServer[] {
  return Object.entries(fieldsOf(servers)).map(([name, given]) => {
    const { type, command, args, env, cwd, url, headers, oauth, disabled, ...others } =
      fieldsOf(given);
    const entry = {
      type: type === 'stdio' ? undefined : type,
      command,
      args,
      env,
      cwd,
      url,
      headers,
      oauth,
      disabled,
    };
    return { from, name, entry: tidied(entry), note: aboutUnused(others) };
  });
}

function ofCodex(name: string, given: JsonObject): FoundServer {
  const { command, args, env, env_vars, cwd, url, enabled, ...rest } = given;
  const { http_headers, env_http_headers, bearer_token_env_var, bearer_token, ...more } = rest;
  const { startup_timeout_sec, startup_timeout_ms, tool_timeout_sec, ...limits } = more;
  const { enabled_tools, disabled_tools, ...others } = limits;
  const reference = (variable: unknown, fallback = '') => `\${${String(variable)}${fallback}}`;
  const passed = itemsOf(env_vars)
    .filter((each) => typeof each === 'string')
    .map((each) => [each, reference(each, ':-')]);
  const headers = Object.entries(fieldsOf(env_http_headers)).map(([header, variable]) => [
    header,
    reference(variable),
  ]);
  const token = bearer_token_env_var ? reference(bearer_token_env_var) : textIn(bearer_token);
  // Turned on, it would offer the tools that the user has kept from Codex.
  const isLimited = enabled_tools !== undefined || itemsOf(disabled_tools).length > 0;
  const entry = tidied({
    command,
    args,
    env: { ...(Object.fromEntries(passed) as JsonObject), ...fieldsOf(env) },
    cwd,
    url,
    headers: {
      ...fieldsOf(http_headers),
      ...(Object.fromEntries(headers) as JsonObject),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    connectTimeoutSeconds:
      secondsIn(startup_timeout_sec) ?? secondsIn(Number(startup_timeout_ms) / 1000),
    callTimeoutSeconds: secondsIn(tool_timeout_sec),
    disabled: enabled === false || isLimited,
  });
  const limited =
    isLimited &&
    msg`It comes turned off, since its list of tools is not taken over. "tools.disabled" can stand for that.`;
  return { from: 'Codex', name, entry, note: sentences(limited, aboutUnused(others)) || undefined };
}

function secondsIn(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 ? Math.min(value, 86_400) : undefined;
}

/** Without the fields that say nothing. */
function tidied(entry: JsonObject): JsonObject {
  const says = (value: unknown) =>
    isObject(value) || Array.isArray(value) ? Object.keys(value).length > 0 : Boolean(value);
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => says(value)));
}

function aboutUnused(others: JsonObject): Words | undefined {
  const names = Object.keys(tidied(others));
  return names.length > 0 ? msg`Not used: ${namesInBrief(names)}.` : undefined;
}
