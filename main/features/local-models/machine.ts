import { execFile } from 'node:child_process';
import { access, readdir, readFile } from 'node:fs/promises';
import { arch, release, totalmem } from 'node:os';
import type { Environment } from '../../platform/config/home';
import { succeeds } from '../../platform/files/entries';
import { findProgram } from '../../platform/processes/find-program';

/** What can be asked of a computer. A question that it cannot answer gives nothing. */
export interface Machine {
  platform: NodeJS.Platform;
  architecture: string;
  kernel: string;
  memoryBytes: number;
  environment: Environment;
  userFolder: string;
  find(program: string): Promise<string | undefined>;
  /** What the program prints. */
  run(program: string, args: string[]): Promise<string | undefined>;
  has(path: string): Promise<boolean>;
  read(path: string): Promise<string | undefined>;
  list(folder: string): Promise<string[]>;
}

const PROGRAM_TIMEOUT_MS = 5000;
const LARGEST_OUTPUT_BYTES = 16_000_000;
// WSL2 keeps the graphics driver's programs here, and not every shell has it on PATH.
const WSL_PROGRAMS = '/usr/lib/wsl/lib';

export function thisMachine(environment: Environment, userFolder: string): Machine {
  const find = async (program: string) =>
    (await findProgram(program, environment)) ?? findProgram(program, { PATH: WSL_PROGRAMS });
  return {
    platform: process.platform,
    architecture: arch(),
    kernel: release(),
    memoryBytes: totalmem(),
    environment,
    userFolder,
    find,
    async run(program, args) {
      const path = await find(program);
      if (!path) return undefined;
      const limits = { timeout: PROGRAM_TIMEOUT_MS, maxBuffer: LARGEST_OUTPUT_BYTES };
      return new Promise((resolve) => {
        execFile(path, args, { ...limits, env: environment, windowsHide: true }, (error, output) =>
          resolve(error ? undefined : output),
        );
      });
    },
    has: (path) => succeeds(access(path)),
    read: (path) => readFile(path, 'utf8').catch(() => undefined),
    list: (folder) => readdir(folder).catch(() => []),
  };
}
