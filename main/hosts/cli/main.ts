import { CommanderError } from 'commander';
import { wordsOf } from '../../core/text/phrase';
import { beforeV8FlagsChange } from '../../platform/processes/v8-flags';
import { startSpeaking } from '../speech';
import { restoreUserEnvironment } from '../user-environment';
import { runProgram } from './program';
import { exitStatusFor } from './subcommands';
import { printError } from './terminal-output';

function statusFor(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  printError(wordsOf(error));
  return exitStatusFor(error);
}

// Time limits do not keep Node running. Waiting for one alone, it would leave with status 0.
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export function main(saveCompiledCode: () => void): void {
  beforeV8FlagsChange(saveCompiledCode);

  const streams = [process.stdout, process.stderr];
  // A reader such as `head` may go away early. That is no reason to fail, or to leave work half done.
  for (const stream of streams) stream.on('error', () => undefined);
  setInterval(() => undefined, LONGEST_DELAY_MS);

  void restoreUserEnvironment()
    .then(() => startSpeaking(process.env))
    .then((warnings) => warnings.forEach(printError))
    .then(() => runProgram(process.argv.slice(2)))
    .catch(statusFor)
    .then(async (status) => {
      await Promise.all(
        streams.map((stream) => new Promise((drained) => stream.write('', drained))),
      );
      saveCompiledCode();
      // An open stdin, or a child that a command left in the background, would keep Node running.
      process.exit(status);
    });
}
