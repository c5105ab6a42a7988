// How bash is given a command.
import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Environment } from '../config/home';

export const TOO_LONG = msg`The command is too long for the system. Write it to a file, and run that.`;
export const NO_NUL = msg`A command cannot hold a NUL character. Use an escape for it.`;

// The file is emptied at once, so that a Coppice that is killed leaves no command behind.
const FROM_FILE = [
  'IFS= read -r -d "" COPPICE_COMMAND < "$COPPICE_COMMAND_FILE"',
  ': > "$COPPICE_COMMAND_FILE"',
  'eval "unset COPPICE_COMMAND COPPICE_COMMAND_FILE; ${COPPICE_COMMAND:?could not be read}"',
].join('; ');

/**
 * Calls `start` with the arguments and variables that make bash run the command. Git Bash parses
 * its arguments once more, which halves backslashes and cuts them at 8,186 characters. So on Windows
 * the command goes in a file. Stdin will not do, since that is the command's own.
 */
export async function withCommandLine<Result>(
  command: string,
  platform: NodeJS.Platform,
  start: (args: string[], variables: Environment) => Promise<Result>,
): Promise<Result> {
  if (command.includes('\0')) throw new PhrasedError(NO_NUL);
  // One pipe for both streams keeps their lines in the order in which they were written.
  const script = `exec 2>&1; ${command}`;
  if (platform !== 'win32') return start(['-c', script], {});

  const file = join(tmpdir(), `coppice-${randomBytes(8).toString('hex')}.sh`);
  try {
    await writeFile(file, script, { flag: 'wx', mode: 0o600 });
    return await start(['-c', FROM_FILE], { COPPICE_COMMAND_FILE: file });
  } finally {
    await rm(file, { force: true }).catch(() => undefined);
  }
}

/** One word of a shell line, or of git's list of settings. */
export function shellQuoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** The same, with quotes only where a person would write them. */
export function asShellWord(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : shellQuoted(word);
}
