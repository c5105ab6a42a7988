// A program that runs beside the sessions and is talked to, such as a server on stdio.
import type { ProcessOutcome } from './tools';

export interface LongProcessOptions {
  cwd: string;
  /** Added to what commands inherit, which holds no key. */
  variables?: Record<string, string>;
  /** Confines it like an agent's command, where the sandbox is on. */
  sandboxed?: boolean;
  /** Its stdout goes to the stream `stdout`, and no longer to `onOutput`. */
  binary?: boolean;
  onOutput?: (text: string, stream: 'stdout' | 'stderr') => void;
}

export interface LongProcess {
  /** What it can no longer read is dropped. */
  readonly stdin: WritableStream<Uint8Array>;
  /** Empty without `binary`. The program is held up while this is not read. */
  readonly stdout: ReadableStream<Uint8Array>;
  /** To its stdin. */
  write(text: string): void;
  /** Settles once it has exited, and what it started has been ended. */
  readonly ended: Promise<Pick<ProcessOutcome, 'exitCode' | 'signal'>>;
  /** Closes its stdin, and ends it if that is not enough. */
  stop(): Promise<void>;
}

export interface LongProcesses {
  /** It ends with all that it started when Coppice does, however that is. */
  startProcess(program: string, args: string[], options: LongProcessOptions): Promise<LongProcess>;
}
