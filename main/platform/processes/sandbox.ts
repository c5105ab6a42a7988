import type { ProcessOutcome } from '../../core/tools';
import type { Invocation } from './platform';
import type { RunOptions } from './run';

/** The bash that would run a command line, and all that it would be given. */
export interface ShellCommand extends Invocation, RunOptions {
  line: string;
  unsandboxed?: boolean;
  /** A local port as `localhost:PORT`, or a host, that it wants opened first. */
  reach?: string;
}

/** Runs the command, in a sandbox if there is one. */
export type Confine = (command: ShellCommand) => Promise<ProcessOutcome>;
