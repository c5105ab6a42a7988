// The launcher runs this file as it is in tests, so it takes nothing from the rest of the code.
import { execFile } from 'node:child_process';

export interface Execution {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  input?: string | Uint8Array;
  timeout: number | undefined;
  /** The program is ended once it has printed more. */
  maxBuffer?: number;
}

export interface Executed {
  stdout: Buffer;
  stderr: Buffer;
  /** `code` is the exit status, or the name of what kept it from running. */
  failure?: { message: string; code?: string | number | null; killed?: boolean };
}

const LARGEST_OUTPUT_BYTES = 128 * 2 ** 20;

export function execute(
  { program, args, input, maxBuffer = LARGEST_OUTPUT_BYTES, ...place }: Execution,
  signal?: AbortSignal,
): Promise<Executed> {
  const options = { ...place, signal, maxBuffer, windowsHide: true, encoding: 'buffer' as const };
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      const failure = error && { message: error.message, code: error.code, killed: error.killed };
      resolve({ stdout, stderr, failure: failure ?? undefined });
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}
