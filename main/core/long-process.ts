// A program that runs beside the sessions and is talked to, such as a server on stdio.
import type { ProcessOutcome } from './tools';

export interface LongProcessOptions {
  cwd: string;
  /** Added to what commands inherit, which holds no key. */
  variables?: Record<string, string>;
  onOutput: (text: string, stream: 'stdout' | 'stderr') => void;
}

export interface LongProcess {
  /** To its stdin. What it can no longer read is dropped. */
  write(text: string): void;
  /** Settles once it has exited, and what it started has been ended. */
  readonly ended: Promise<Pick<ProcessOutcome, 'exitCode' | 'signal'>>;
  /** Closes its stdin, and ends it if that is not enough. */
  stop(): Promise<void>;
}

export interface LongProcesses {
  /** Outside the sandbox. It ends with all that it started when Coppice does, however that is. */
  startProcess(program: string, args: string[], options: LongProcessOptions): Promise<LongProcess>;
}
