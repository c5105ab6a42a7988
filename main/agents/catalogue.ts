// Which agents there are, and how each is started.
import { basename, dirname, join, parse } from 'node:path';
import { CoppiceError, msg, type Words } from '../core/text/phrase';
import { commandIn, shownAgentName } from '../engine/log/agent-names';
import { noAgent } from '../engine/session/agent';
import type { Obstacle } from '../engine/session/hosting';
import type { Configuration } from '../platform/config/configuration';
import type { Environment, Home } from '../platform/config/home';
import type { AgentKind, AgentSettings } from '../platform/config/schema';
import { asShellWord } from '../platform/processes/command-line';
import { findProgram, isProgram, programCandidates } from '../platform/processes/find-program';
import { interactiveShell } from '../platform/processes/platform';
import { withoutKeys } from '../platform/secrets/known-keys';
import { FAMILIES, KNOWN_AGENTS, type Family, type KnownAgent } from './known';

export interface AgentEntry {
  name: string;
  title: string;
  kind: AgentKind;
  /** The known agent that it is, also under another name. */
  family?: Family;
  settings: AgentSettings;
}

export interface AgentLaunch {
  program: string;
  args: string[];
  /** The user's install, which `program` may be only the adapter of. */
  own?: string;
  /** All that it gets. */
  environment: Environment;
}

/** An agent cannot start, for a reason that the window can offer a remedy for. */
export class Hindrance extends CoppiceError {
  constructor(readonly obstacle: Obstacle) {
    super(obstacle.type === 'failure' ? 'failed' : 'settings', obstacle.text);
  }
}

/** The known ones come first, installed or not. */
export function agentsIn({ layers }: Configuration): AgentEntry[] {
  // Not from the merged settings, in which the arguments of two layers would add up.
  const set = new Map<string, AgentSettings>(FAMILIES.map((name) => [name, {}]));
  for (const [name, entry] of layers.flatMap(({ settings }) =>
    Object.entries(settings.agents ?? {}),
  ))
    set.set(name, { ...set.get(name), ...entry, env: { ...set.get(name)?.env, ...entry.env } });
  return [...set].map(([name, settings]) => {
    const known = FAMILIES.find((family) => family === name);
    const title = known ? KNOWN_AGENTS[known].title : name;
    if (settings.kind === 'terminal') {
      const command = settings.command ?? (known && KNOWN_AGENTS[known].program);
      return { name, title, kind: settings.kind, settings: { ...settings, command } };
    }
    return {
      name,
      title,
      kind: settings.kind ?? 'acp',
      family: known ?? familyOf(settings),
      settings,
    };
  });
}

export function findAgent(name: string, configuration: Configuration): AgentEntry | undefined {
  const line = commandIn(name);
  if (!line) return agentsIn(configuration).find((each) => each.name === name);
  const shell = interactiveShell(configuration.variables.environment, process.platform);
  const settings = { command: shell.program, args: [...shell.args, '-c', line] };
  return { name, title: shownAgentName(name), kind: 'terminal', settings };
}

export function agentNamed(name: string, configuration: Configuration): AgentEntry {
  const found = findAgent(name, configuration);
  if (found) return found;
  if (configuration.trust.items.some((item) => item.name === `agents.${name}`))
    throw CoppiceError.settings`The agent "${name}" comes with this project, which is not trusted. Trust it in the window, or pass --trust-project.`;
  const names = agentsIn(configuration)
    .map((each) => each.name)
    .join(', ');
  throw CoppiceError.usage`${noAgent(name).words} There are ${names}, and those that you add under "agents" in the settings.`;
}

/** Also in a terminal, and behind the adapter's earlier name. */
export function isClaudeCode({ kind, family, title, settings }: AgentEntry): boolean {
  const words = namesIn(settings);
  if (kind === 'acp') return family === 'claude' || words.includes('claude-code-acp');
  return title === 'claude' || words[0] === 'claude' || words.includes('claude-code');
}

/** Each word of its command, without folder, version and ending. */
function namesIn({ command = '', args = [] }: AgentSettings): string[] {
  return [command, ...args].map((word) =>
    word.replace(/^.*[\\/]/, '').replace(/(@.*|\.(exe|cmd))$/, ''),
  );
}

function familyOf(settings: AgentSettings): Family | undefined {
  const words = namesIn(settings);
  return FAMILIES.find((family) => {
    const { program, adapter }: KnownAgent = KNOWN_AGENTS[family];
    return adapter ? words.includes(adapter.program) : words[0] === program;
  });
}

/** Where Coppice keeps an adapter that it has fetched. */
export function adapterFolder(
  home: Home,
  { program, version }: NonNullable<KnownAgent['adapter']>,
) {
  return join(home.root, 'adapters', `${program}-${version}`);
}

/** Throws a `Hindrance` if something is not installed. `inherited` is what commands get there. */
export async function launchOf(
  entry: AgentEntry,
  configuration: Configuration,
  inherited: Environment,
): Promise<AgentLaunch> {
  const { name, title, settings } = entry;
  const known: KnownAgent | undefined = entry.family && KNOWN_AGENTS[entry.family];
  const environment = environmentOf(entry, configuration, inherited);
  const missing = (text: Words, command?: string) =>
    new Hindrance({ type: 'missing', text, command });
  const args = settings.args ?? [];
  if (settings.command !== undefined) {
    const command = configuration.home.expand(settings.command);
    const program = /[\\/]/.test(command) ? command : await findInstalled(command, environment);
    if (program)
      return { program, own: known && !known.adapter ? program : undefined, args, environment };
    throw missing(msg`The program "${command}" of the agent ${name} is not on the PATH.`);
  }
  if (!known) throw missing(msg`The agent ${name} has no "command" in the settings.`);

  const { adapter } = known;
  const own =
    (adapter && environment[adapter.variable]) || (await findInstalled(known.program, environment));
  const onPath = adapter && (await findInstalled(adapter.program, environment));
  if (adapter && own) environment[adapter.variable] = own;
  if (onPath) return { program: onPath, own, args, environment };
  if (!own)
    throw missing(
      msg`${title} is not installed. This installs it: ${known.install}`,
      known.install,
    );
  if (!adapter) return { program: own, own, args: [...(known.args ?? []), ...args], environment };
  const programs = join(adapterFolder(configuration.home, adapter), 'node_modules', '.bin');
  const fetched = await findInstalled(adapter.program, { PATH: programs });
  if (fetched) return { program: fetched, own, args, environment };
  const text = msg`${title} needs the adapter ${adapter.package}. Fetch it in the window, or run "coppice agents fetch ${name}".`;
  throw new Hindrance({ type: 'adapter', text, adapter: adapter.package });
}

/** Coppice only names the command. `offered` are the arguments that the agent itself gives for it. */
export function signInObstacle(
  { title, family, settings }: AgentEntry,
  launch: AgentLaunch,
  offered?: string[],
): Obstacle {
  const { own, program, args, environment } = launch;
  const words =
    own && family
      ? [own, ...KNOWN_AGENTS[family].signIn]
      : Array.isArray(offered) && [program, ...args, ...offered];
  if (!words)
    return {
      type: 'sign_in',
      text: msg`${title} is not signed in. Sign in with its own command in a terminal, and try again.`,
    };
  // These say which account is meant.
  const homes = Object.keys(settings.env ?? {}).filter((name) => /_(DIR|HOME)$/.test(name));
  const [first = '', ...rest] = words.map(String);
  const isOnPath = programCandidates(parse(first).name, environment, process.platform).some(
    (path) => dirname(path) === dirname(first),
  );
  const command = [
    ...(process.platform === 'win32'
      ? []
      : homes.map((name) => `${name}=${asShellWord(environment[name] ?? '')}`)),
    ...[isOnPath ? basename(first) : first, ...rest].map(asShellWord),
  ]
    .join(' ')
    .replace(/\p{C}/gu, '');
  return {
    type: 'sign_in',
    command,
    text: msg`${title} is not signed in. Run this in a terminal, and try again: ${command}`,
  };
}

/** An agent gets its own keys as the user's shell would give them, and none that Coppice keeps. */
function environmentOf(
  { kind, family, settings }: AgentEntry,
  configuration: Configuration,
  inherited: Environment,
): Environment {
  const own = Object.entries(inherited).filter(
    ([name]) => kind === 'terminal' || (family && KNOWN_AGENTS[family].keys.test(name)),
  );
  const added = Object.entries(settings.env ?? {}).map(
    ([name, value]) =>
      [
        name,
        value.replace(
          /\$\{(\w+)\}/g,
          (_, other: string) => inherited[other] ?? configuration.variables.get(other) ?? '',
        ),
      ] as const,
  );
  return { ...withoutKeys(inherited, configuration), ...Object.fromEntries([...own, ...added]) };
}

/** On Windows, what npm installs is a script. */
async function findInstalled(name: string, environment: Environment) {
  const found = await findProgram(name, environment);
  if (found || process.platform !== 'win32') return found;
  const scripts = programCandidates(name, environment, 'win32').map((path) =>
    path.replace(/exe$/, 'cmd'),
  );
  return scripts[(await Promise.all(scripts.map(isProgram))).indexOf(true)];
}
