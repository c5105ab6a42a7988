import type { Environment } from '../config/home';
import type { ProcessOutcome } from '../core/tools';
import type { Invocation } from './platform';

/** The bash that would run a command line, and what it would be given. */
export interface ShellCommand extends Invocation {
  line: string;
  cwd: string;
  environment: Environment;
  unsandboxed?: boolean;
  /** A local port as `localhost:PORT`, or a host, that it wants opened first. */
  reach?: string;
}

export interface Launch extends Invocation {
  /** These replace the command's own. */
  variables?: Environment;
  /** Sees the output too. */
  onOutput?: (text: string) => void;
  /** Runs between the end of the first process and the reading of the last output. */
  onExit?: () => Promise<void>;
}

export type Start = (launch: Launch) => Promise<ProcessOutcome>;

/** Has `start` run the command, or something that wraps it. */
export type Confine = (command: ShellCommand, start: Start) => Promise<ProcessOutcome>;
