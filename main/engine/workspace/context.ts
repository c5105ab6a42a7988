import type { ConnectOverCDPTransport } from 'playwright-core';
import type { Plugin } from '../../core/plugin';
import { loadConfiguration } from '../../platform/config/configuration';
import type { Environment, Home } from '../../platform/config/home';
import type { LogFile } from '../../platform/diagnostics/log-file';
import type { Availability } from '../../platform/sandbox/availability';
import type { Models } from '../../providers/models';

export interface InstalledCommand {
  file: string;
  /** The folder that the user must still add to PATH. */
  missingFromPath: string | null;
}

export interface PageSize {
  width: number;
  height: number;
}

/** A web page that the host draws in its window. */
export interface HostedPage {
  /** Speaks Chromium's debugging protocol, as a browser that has this page alone. Closing it ends the page. */
  transport: ConnectOverCDPTransport;
  /** `null` is the size of the place where it is shown. */
  resize(size: PageSize | null): Promise<void>;
}

/** An HTTP proxy on the loopback, which takes that password under any name. */
export interface ProxyLogin {
  port: number;
  password: string;
}

export interface PageHost {
  /** The page connects only through that proxy. Its cookies and storage are kept under `id`, on disk if `isLasting`. */
  open(id: string, proxy: ProxyLogin, isLasting: boolean): Promise<HostedPage>;
  /** Deletes its cookies and storage. */
  forget(id: string): Promise<void>;
}

/** What only the program around the engine can do. */
export interface Host {
  installCommand?: () => Promise<InstalledCommand>;
  installUpdate?: (releaseAddress: string) => Promise<void>;
  pages?: PageHost;
}

/** What all workspaces of an engine share. */
export interface EngineContext {
  home: Home;
  host: Host;
  log: LogFile;
  environment: Environment;
  models: Models;
  plugins: Record<string, Plugin>;
  /** The ids of the projects that `--trust-project` has vouched for. */
  trustedForNow: Set<string>;
  sandboxAvailability: Availability;
}

export function configurationOf(engine: EngineContext, projectId: string, cwd: string) {
  const project = { id: projectId, cwd, trustedForNow: engine.trustedForNow.has(projectId) };
  return loadConfiguration(engine.home, engine.environment, project);
}
