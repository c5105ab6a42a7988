import { stripVTControlCharacters } from 'node:util';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Environment } from '../../platform/config/home';
import { createProcessAccess } from '../../platform/processes/access';
import type { Wish } from '../../platform/sandbox/access';
import { knownKeys, withoutKeys } from '../../platform/secrets/known-keys';
import { inEnvironment } from './python-environment';

export interface ScriptOptions {
  /** For an agent's code that runs without a click. Where there is no sandbox it runs all the same. */
  sandboxed: boolean;
  signal: AbortSignal;
  onOutput?: (text: string) => void;
  variables?: Environment;
  /** Leaves the checkout's virtual environment inactive. */
  isBare?: boolean;
  /** What the user can do about a block that no single setting lifts. */
  remedy?: string;
}

export interface ScriptResult {
  passed: boolean;
  exitCode: number | null;
  /** It failed, and the sandbox may be why. */
  blocked: boolean;
  /** The start and the end of what it printed, and how it ended if it failed. */
  output: string;
  durationMs: number;
}

/** A compiler's first error is at the start, and a test runner's summary at the end. */
const KEPT_CHARACTERS = { start: 8000, end: 16_000 };
const GAP = '\n[…]\n';
const TIMEOUT_MINUTES = 60;
const OPENED_BY = {
  domain: 'sandbox.allowedDomains',
  port: 'sandbox.localPorts',
  credential: 'sandbox.credentials',
};

export function keptOutput(all: string): string {
  const { start, end } = KEPT_CHARACTERS;
  return all.length <= start + GAP.length + end ? all : all.slice(0, start) + GAP + all.slice(-end);
}

/** Runs one of the project's `worktree` commands in a workspace. A stop rejects. */
export async function runScript(
  workspace: Workspace,
  command: string,
  options: ScriptOptions,
): Promise<ScriptResult> {
  const { cwd, sandbox, configuration, environment } = workspace;
  const { sandboxed, signal, onOutput } = options;
  const checkout = options.isBare ? undefined : workspace.checkout;
  const script = await inEnvironment(workspace.git, checkout, command);
  // Nobody can be asked, but the user is told afterwards.
  const refused = new Set<string>();
  const ask = (wish: Wish) => Promise.resolve(!refused.add(refusalOf(wish)));
  const processes = createProcessAccess({
    cwd,
    signal,
    environment: {
      ...withoutKeys(environment, configuration),
      ...script.variables,
      ...options.variables,
    },
    shellPath: configuration.settings.shell?.path,
    confine: sandbox.confining({ signal, ask }),
  });

  let output = '';
  const mask = knownKeys.stream();
  const add = (text: string) => {
    output = keptOutput(output + text);
    if (text) onOutput?.(text);
  };
  const startedAt = Date.now();
  const outcome = await processes.shell(script.command, {
    timeoutMs: TIMEOUT_MINUTES * 60_000,
    unsandboxed: !sandboxed,
    onOutput: (text) => add(mask.write(stripVTControlCharacters(text))),
  });
  add(mask.end());
  signal.throwIfAborted();
  const passed = outcome.exitCode === 0 && !outcome.timedOut;
  if (outcome.timedOut) add(`\n[Stopped after ${TIMEOUT_MINUTES} minutes.]\n`);
  else if (!passed) add(`\n[Exit status ${outcome.exitCode ?? outcome.signal}.]\n`);
  const blocked = !passed && !!outcome.blocked;
  const { remedy = '"worktree.sandbox": false runs it outside.' } = options;
  const said = refused.size > 0 ? [...refused] : [`The sandbox blocked something. ${remedy}`];
  if (blocked) add(`[${said.join(' ')}]\n`);
  return {
    passed,
    exitCode: outcome.exitCode,
    blocked,
    output: output.trim().toWellFormed(),
    durationMs: Date.now() - startedAt,
  };
}

function refusalOf({ kind, name }: Wish): string {
  return `The sandbox blocked ${name}, which ${OPENED_BY[kind]} does not name.`;
}
