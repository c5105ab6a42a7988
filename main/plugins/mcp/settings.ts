// Checks the entries of `mcpServers`, and works out how each server is reached.
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import type { JsonObject, PluginApi } from '../../core/plugin';
import { describeIssues, orSay } from '../../core/text/issues';
import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import { serverLine } from '../../core/text/server-line';
import { keptApart } from './apart';
import { messageOf } from './text';
import { expander, literal, type Expand } from './variables';

const MOST_SERVERS = 100;
/** Other agents write these, and nothing is lost without them. */
const FOREIGN_KEYS = /^(description|name|note|autoApprove|alwaysAllow|timeout|transport|[_$].*)$/;

const text = z.string().min(1);
const scalar = z
  .union([z.string(), z.number(), z.boolean()], orSay(msg`expected a text`))
  .transform(String);
const seconds = z.number().positive().max(86_400);
const oauthSchema = z.lazy(() =>
  z.object({
    clientId: text.optional(),
    clientSecret: text.optional(),
    clientMetadataUrl: text.optional(),
    scope: text.optional(),
    issuer: text.optional(),
    callbackPort: z.int().min(1).max(65_535).optional(),
    grant: z.enum(['authorization_code', 'client_credentials']).optional(),
    privateKey: text.optional(),
    algorithm: text.optional(),
  }),
);
const entrySchema = z.lazy(() =>
  z.object({
    type: z.enum(['stdio', 'http', 'streamable-http', 'streamableHttp', 'sse']).optional(),
    command: text.optional(),
    args: z.array(scalar).default([]),
    env: z.record(z.string(), scalar).default({}),
    cwd: text.optional(),
    url: text.optional(),
    headers: z.record(z.string(), scalar).default({}),
    oauth: oauthSchema.default({}),
    roots: z.boolean().default(false),
    alwaysLoad: z
      .union([z.boolean(), z.array(text)], orSay(msg`expected true or a list`))
      .default(false),
    connectTimeoutSeconds: seconds.default(30),
    callTimeoutSeconds: seconds.default(300),
    disabled: z.boolean().optional(),
    enabled: z.boolean().optional(),
  }),
);
type Entry = z.infer<typeof entrySchema>;

export type OAuthSettings = z.infer<typeof oauthSchema>;

export interface Program {
  type: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
  /** The folder is Coppice's own, and is made if it is missing. */
  makesFolder?: boolean;
}

export interface Endpoint {
  type: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
  oauth: OAuthSettings;
}

/** The parts of the API that outlast a workspace, as a shared server does. */
export type EngineAccess = Pick<PluginApi, 'host' | 'experimental'>;

/** All that a running server depends on. Workspaces whose launches are equal share it. */
export interface Launch {
  name: string;
  target: Program | Endpoint;
  /** The folder that it is told about. */
  root: string | undefined;
  connectMs: number;
  callMs: number;
  /** Keeps a server that a client has given from being shared with another's. */
  owner?: string;
}

/** Entries as in `mcpServers`, from a client that has filled in their variables and vouches for them. */
export interface GivenServers {
  /** Shown where a settings file would be. */
  source: string;
  owner: string;
  entries: Record<string, JsonObject>;
}

export interface Configured {
  name: string;
  file: string;
  /** Its command or address, as written: with variables filled in, it could show a secret. */
  line: string;
  /** A server that is turned off, or wrongly set up, has none. */
  launch?: Launch;
  alwaysLoad?: boolean | string[];
  problem?: Words;
}

interface Written {
  file: string;
  entry: JsonObject;
  owner?: string;
}

/** A later layer's entry takes the place of an earlier one whole. */
export function configuredServers(api: PluginApi, given?: GivenServers): Configured[] {
  const entries = new Map<string, Written>();
  for (const { file, settings } of api.host.settingsLayers()) {
    const servers = (settings.mcpServers ?? {}) as Record<string, JsonObject>;
    for (const [name, entry] of Object.entries(servers)) entries.set(name, { file, entry });
  }
  for (const [name, entry] of Object.entries(given?.entries ?? {}))
    entries.set(name, { file: given?.source ?? '', entry, owner: given?.owner });
  return [...entries].map(([name, written], position) => {
    const { file, entry } = written;
    const line = serverLine(entry);
    try {
      if (entry.disabled === true || entry.enabled === false) return { name, file, line };
      if (position >= MOST_SERVERS)
        throw new PhrasedError(msg`there are over ${MOST_SERVERS} servers`);
      return { ...configure(api, name, written), line };
    } catch (error) {
      const problem = msg`${file}: the MCP server "${name}" is left out: ${messageOf(error)}.`;
      return { name, file, line, problem };
    }
  });
}

function configure(api: PluginApi, name: string, { file, entry: given, owner }: Written) {
  const { data: entry, error } = entrySchema.safeParse(given);
  if (!entry) throw new PhrasedError(describeIssues(error));
  if (!entry.command === !entry.url)
    throw new PhrasedError(msg`it needs either "command" or "url"`);
  if (entry.type && (entry.type === 'stdio') === !entry.command)
    throw new PhrasedError(
      entry.command
        ? msg`the type "${entry.type}" needs "url"`
        : msg`the type "${entry.type}" needs "command"`,
    );
  const expand = owner ? literal(api.host) : expander(api.host, api.cwd);
  const program = () => {
    const found = programOf(entry, expand, api, file);
    return owner || api.host.isProjectTrusted()
      ? found
      : keptApart(found, entry.cwd !== undefined, api);
  };
  const launch = {
    name,
    target: entry.url ? endpointOf(entry, expand) : program(),
    owner,
    root: entry.roots ? api.cwd : undefined,
    connectMs: entry.connectTimeoutSeconds * 1000,
    callMs: entry.callTimeoutSeconds * 1000,
  };
  const unknown = Object.keys(given).filter(
    (key) => !Object.hasOwn(entrySchema.unwrap().shape, key) && !FOREIGN_KEYS.test(key),
  );
  const problem =
    unknown.length > 0
      ? msg`${file}: "${unknown.join('", "')}" of the MCP server "${name}" is unknown, and ignored.`
      : undefined;
  return { name, file, launch, alwaysLoad: entry.alwaysLoad, problem };
}

function programOf(entry: Entry, expand: Expand, api: PluginApi, file: string): Program {
  const path = (given: string) =>
    expand(given).replace(/^~(?=[\\/]|$)/, () => api.host.folders.user);
  return {
    type: 'stdio',
    command: path(entry.command ?? ''),
    args: entry.args.map(path),
    env: expandAll(entry.env, expand),
    cwd: resolve(startingFolder(api, file), path(entry.cwd ?? '.')),
  };
}

/** Paths in `.mcp.json` start where the file is, or at the same place in this worktree. */
function startingFolder({ cwd, host }: PluginApi, file: string): string {
  if (basename(file) !== '.mcp.json') return cwd;
  const folder = dirname(file);
  const isAbove = (cwd + sep).startsWith(join(folder, sep));
  return isAbove ? folder : resolve(cwd, relative(host.folders.project, folder));
}

function endpointOf(entry: Entry, expand: Expand): Endpoint {
  const url = expand(entry.url ?? '');
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new PhrasedError(msg`"url" must be an address that starts with https:// or http://`);
  const headers = expandAll(entry.headers, expand);
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t\x20-\xff]/.test(value.trim()))
      throw new PhrasedError(msg`the header "${name}" has characters that a header cannot hold`);
  }
  const oauth = expandAll(entry.oauth, expand);
  const canProve = oauth.clientId && (oauth.clientSecret ?? oauth.privateKey);
  if (oauth.grant === 'client_credentials' && !canProve)
    throw new PhrasedError(msg`"oauth" needs "clientId", and "clientSecret" or "privateKey"`);
  // Other agents' files often leave the type out, and servers of the older kind end so.
  const isOlder = entry.type ? entry.type === 'sse' : /\/sse\/?$/.test(new URL(url).pathname);
  return { type: isOlder ? 'sse' : 'http', url, headers, oauth };
}

function expandAll<Values extends object>(values: Values, expand: Expand): Values {
  const entries = Object.entries(values).map(([key, value]: [string, unknown]) => [
    key,
    typeof value === 'string' ? expand(value, key) : value,
  ]);
  return Object.fromEntries(entries) as Values;
}
