// What a plugin may know about its surroundings, and do there outside a tool call.
import type { Dispose } from './emitter';
import type { JsonObject } from './json';
import type { ProcessOptions, ProcessOutcome } from './tools';

export interface SettingsLayer {
  file: string;
  settings: JsonObject;
}

export interface Folders {
  /** Coppice's home folder, and the user's own. */
  home: string;
  user: string;
  /** Of the project's own checkout: the same as `cwd` outside a worktree. */
  project: string;
  /** The project's `.coppice` folders, outermost first, whether or not they are there. */
  settings: string[];
  /** The plugin's own, the same for all projects. It is not made until the plugin makes it. */
  data: string;
}

export interface PluginHost {
  readonly folders: Folders;
  /** Whether the user has trusted the project. One that was never asked about is not trusted. */
  isProjectTrusted(): boolean;
  /** Weakest first. An untrusted project's holds only what counts without trust. */
  settingsLayers(): SettingsLayer[];
  /** The settings are read again before each run, and when trust changes. */
  onSettingsRead(listener: () => void): Dispose;
  /** What commands inherit, which holds no key. */
  environment(): Record<string, string | undefined>;
  /** From the environment, the home folder's `.env` or the keychain. */
  variable(name: string): string | undefined;
  /** From now on the value is masked in all that is logged, shown or sent to a model. */
  keepSecret(name: string, value: string): void;
  /** On Windows, it waits for the virus scanner that holds every new file for a moment. */
  rename(from: string, to: string): Promise<void>;
  /**
   * Honours the user's proxy and certificate settings. `mayConnect` is asked about each IP address
   * that the host's name leads to as the connection is made, unless a proxy makes it.
   */
  fetch(
    input: string | URL | Request,
    init?: RequestInit & { mayConnect?: (address: string) => boolean },
  ): Promise<Response>;
  /**
   * Runs a bash command line in `cwd`, unasked. It is sandboxed where a sandbox works, unless the
   * setting `worktree.sandbox` is false or `unsandboxed` is given.
   */
  shell(
    command: string,
    options: ProcessOptions & { unsandboxed?: boolean; variables?: Record<string, string> },
  ): Promise<ProcessOutcome>;
}

/** Where a browser comes back to at the end of a sign-in. */
export interface Loopback {
  readonly port: number;
  /** Gives a status and a plain text for a path and its query. What it throws is shown with a 400. */
  answer(handler: (address: string) => [number, string] | Promise<[number, string]>): void;
  /** An answer that is under way is still sent. */
  close(): void;
}

/**
 * Calls the default export of a module on another thread. The input and the result are copied, as by
 * `structuredClone`. An abort or the time limit ends the thread, and rejects with the signal's reason
 * or a `TimeoutError`.
 */
export type InWorker = <Job extends (input: never) => unknown>(
  module: URL,
  input: Parameters<Job>[0],
  options?: { signal?: AbortSignal; timeoutMs?: number },
) => Promise<Awaited<ReturnType<Job>>>;
