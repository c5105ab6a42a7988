// Which language servers there are: those that need no entry, and those of the settings.
import { basename } from 'node:path';
import type { JsonObject } from '../../core/json';
import type { Workspace } from '../../engine/workspace/workspace';

export interface ServerSpec {
  name: string;
  command: string;
  args: string[];
  extensions: string[];
  env?: Record<string, string>;
  languageId?: string;
  initializationOptions?: JsonObject;
  settings?: JsonObject;
  waitSeconds: number;
  /** It is known to run code of the project's, such as its compiler or its build script. */
  runsProject?: boolean;
  /** The command that installs it. */
  install?: string;
  /** It serves the outermost folder that has one of these. */
  rootMarkers?: string[];
  /** It also reports on files that it has not been shown. */
  checksProject?: boolean;
  /** The token of the work in which it runs a compiler on the saved files. */
  checksOnSave?: RegExp;
  /** How it says, in its status or as work without end, that it cannot check the project. */
  alarm?: RegExp;
}

const WAIT_SECONDS = 5;
const GOPLS = { diagnosticsDelay: '0s', verboseWorkDoneProgress: true };

const BUILT_IN: Record<string, Partial<ServerSpec> | undefined> = {
  typescript: {
    command: 'typescript-language-server',
    args: ['--stdio'],
    extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
    install: 'npm install -g typescript-language-server typescript',
    rootMarkers: ['node_modules/typescript'],
    initializationOptions: {
      disableAutomaticTypingAcquisition: true,
      // While the project loads, the syntax server would answer from one file alone.
      tsserver: { useSyntaxServer: 'never' },
    },
  },
  pyright: {
    command: 'pyright-langserver',
    args: ['--stdio'],
    extensions: ['.py', '.pyi'],
    install: 'npm install -g pyright',
    rootMarkers: ['pyrightconfig.json', 'pyproject.toml', '.venv', 'venv'],
  },
  gopls: {
    command: 'gopls',
    extensions: ['.go'],
    install: 'go install golang.org/x/tools/gopls@latest',
    rootMarkers: ['go.work', 'go.mod'],
    checksProject: true,
    initializationOptions: GOPLS,
    alarm: /^Error loading workspace[^]*/,
  },
  'rust-analyzer': {
    command: 'rust-analyzer',
    extensions: ['.rs'],
    install: 'rustup component add rust-analyzer rust-src',
    rootMarkers: ['Cargo.toml'],
    checksProject: true,
    checksOnSave: /flycheck/,
    alarm: /^(?:cargo check failed|Failed to (?:load|discover) workspace)[^]*/m,
    initializationOptions: { cachePriming: { enable: false } },
  },
};

/** `incomplete` names the entries that lack a command or extensions. */
export function serversOf({ configuration, environment }: Workspace) {
  const entries = new Map<string, Partial<ServerSpec> & { enabled?: boolean }>();
  // Merged settings would add one layer's arguments to those of the other.
  for (const { settings } of configuration.layers) {
    for (const [name, entry] of Object.entries(settings.languageServers ?? {}))
      entries.set(name, { ...entries.get(name), ...entry });
  }
  if (environment.COPPICE_FIND_LANGUAGE_SERVERS !== 'off')
    for (const name of Object.keys(BUILT_IN)) entries.set(name, entries.get(name) ?? {});

  const specs: ServerSpec[] = [];
  const incomplete: string[] = [];
  for (const [name, { enabled = true, ...entry }] of entries) {
    const named = Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : undefined;
    // What is known of a program holds under any name, and not for another program under its name.
    const known = entry.command === undefined ? named : builtInFor(entry.command);
    const spec = { args: [], waitSeconds: WAIT_SECONDS, ...known, ...entry, name };
    const { command, extensions = named?.extensions } = spec;
    const runsProject = known !== undefined || spec.args.some(builtInFor);
    if (!enabled) continue;
    if (!command || !extensions) incomplete.push(name);
    else {
      const initializationOptions = {
        ...known?.initializationOptions,
        ...entry.initializationOptions,
      };
      specs.push({ ...spec, command, extensions, initializationOptions, runsProject });
    }
  }
  return { specs, incomplete };
}

function builtInFor(command: string) {
  const program = basename(command).replace(/\.(exe|cmd)$|@.*/i, '');
  return Object.values(BUILT_IN).find((each) => each?.command === program);
}

/** The settings' servers come first. */
export function specFor(workspace: Workspace, path: string): ServerSpec | undefined {
  return serversOf(workspace).specs.find((spec) => serves(spec, path));
}

/** An extension without its dot is also a whole name, such as `Dockerfile`. */
export function serves({ extensions }: Pick<ServerSpec, 'extensions'>, path: string): boolean {
  const name = `.${basename(path)}`;
  return extensions.some((each) => name.endsWith(each.startsWith('.') ? each : `.${each}`));
}
