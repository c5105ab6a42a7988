// Puts a policy and a command into the forms that sandbox-runtime takes.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import type { Variables } from '../config/keys';
import type { Environment } from '../config/home';
import { findProgram } from '../processes/find-program';
import { unpackedPath, type Invocation } from '../processes/platform';
import type { Policy } from './policy';

/** The programs that the sandbox is made of. */
export type Parts = Omit<SandboxRuntimeConfig, 'network' | 'filesystem'>;

const WORD = 'COPPICE_WORD_';

/** Throws why there can be no sandbox here, with the remedy. */
export async function findParts(
  environment: Environment,
  platform: NodeJS.Platform,
): Promise<Parts> {
  if (platform === 'darwin') return { javaAgentJarPath: javaAgent() };
  if (platform !== 'linux') throw new Error('There is a sandbox only on macOS and Linux.');
  const [bwrapPath, socatPath, { rgPath }] = await Promise.all([
    findProgram('bwrap', environment),
    findProgram('socat', environment),
    import('@vscode/ripgrep'),
  ]);
  if (!bwrapPath || !socatPath) {
    const missing = [!bwrapPath && 'bubblewrap', !socatPath && 'socat'].filter(Boolean);
    throw new Error(`Install ${missing.join(' and ')} with your package manager.`);
  }
  return {
    bwrapPath,
    socatPath,
    ripgrep: { command: unpackedPath(rgPath) },
    seccomp: { applyPath: vendored('seccomp', process.arch, 'apply-seccomp') },
    javaAgentJarPath: javaAgent(),
  };
}

export function runtimeConfig(
  parts: Parts,
  policy: Policy,
  variables: Variables,
): SandboxRuntimeConfig {
  const literal = (path: string) => ({ path, literal: true as const });
  const variable = (name: string) => variables.get(name.toLowerCase()) ?? variables.get(name);
  return {
    ...parts,
    network: {
      allowedDomains: policy.domains,
      deniedDomains: [],
      parentProxy: {
        http: variable('HTTP_PROXY'),
        https: variable('HTTPS_PROXY'),
        noProxy: variable('NO_PROXY'),
      },
    },
    filesystem: {
      allowWrite: policy.writable.map(literal),
      denyWrite: policy.readOnly.map(literal),
      denyRead: [...policy.hidden.map(literal), ...policy.hiddenGlobs],
    },
  };
}

export interface Inside {
  invocation: Invocation;
  temporaryFolder: string;
  /** Settings for git, as `name=value`. */
  gitSettings: string[];
}

/**
 * The script to be wrapped, and how to start its wrapper. The command's words travel in variables,
 * so that they are never part of a shell line and no layer of quoting makes them longer.
 */
export function launchOf({ invocation, temporaryFolder, gitSettings }: Inside) {
  const settings = gitSettings.map((setting) => `'${setting.replaceAll("'", "'\\''")}'`).join(' ');
  const words = [temporaryFolder, settings, invocation.program, ...invocation.args];
  const names = words.map((_, index) => WORD + index);
  const script = [
    `set -- ${names.map((name) => `"$${name}"`).join(' ')}`,
    `unset ${names.join(' ')}`,
    'export TMPDIR="$1" TMPPREFIX="$1/zsh" GIT_CONFIG_PARAMETERS="$2 $GIT_CONFIG_PARAMETERS"',
    // Node's own fetch would not go through the proxy otherwise.
    'export NODE_USE_ENV_PROXY=1',
    'shift 2',
    'exec "$@"',
  ].join('; ');
  const assignments = words.map((word, index) => `${WORD}${index}=${word}`);
  const start = (line: string): Invocation => ({
    program: '/usr/bin/env',
    // With `exec`, bubblewrap is the engine's own child, and ends when the engine does.
    args: [...assignments, '/bin/sh', '-c', `exec ${line}`],
  });
  return { script, start };
}

function javaAgent(): string {
  return vendored('java-proxy-agent', 'srt-proxy-agent.jar');
}

function vendored(...names: string[]): string {
  const main = createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime');
  return unpackedPath(join(main, '..', '..', 'vendor', ...names));
}
