// What each system's way of confining commands is given.
import type { Words } from '../../core/text/phrase';
import type { ProcessOutcome } from '../../core/tools';
import type { Environment } from '../config/home';
import type { ShellCommand } from '../processes/run';
import type { Policy } from './policy';
import type { Proxy } from './proxy';
import type { SandboxFolder } from './sandbox-folder';

/** A server in the sandbox, and the port of the user's loopback that leads to it. */
export interface Forward {
  port: number;
  outerPort: number;
}

/** A place to hide, or to show the copy `from` at. */
export interface Cover {
  path: string;
  from?: string;
}

export interface Confinement {
  command: ShellCommand;
  policy: Policy;
  /** Ports of the user's loopback that it may reach. */
  localPorts: number[];
  /** The places of credentials, which may become more while it runs. */
  secretsNow: () => Promise<Cover[]>;
  /** What differs from the command's own environment, given the port at which it finds the proxy. */
  variables(proxyPort: number): Promise<Environment>;
  /** Its servers are forwarded only if someone wants to hear of them. */
  onForwards?: (forwards: Forward[]) => void;
  /** It is being ended, since it can no longer be kept from that path. */
  onUnguarded(path: Words): void;
}

/** Holds the commands of one workspace. */
export interface Enclosure {
  run(confinement: Confinement): Promise<ProcessOutcome>;
  close(): Promise<void>;
}

export type MakeEnclosure = (folder: SandboxFolder, proxy: Proxy) => Enclosure;

/** How long what was set up for one command is kept for the next. */
export const LINGER_MS = 60_000;
