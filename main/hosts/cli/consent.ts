import { createInterface } from 'node:readline';
import { CoppiceError, type Words } from '../../core/text/phrase';
import { say } from '../speech';
import { printable } from './terminal-output';

/** `yes` is the flag that stands for the answer in a script. */
export async function consents(question: Words, yes: boolean | undefined): Promise<boolean> {
  if (yes) return true;
  if (!process.stdin.isTTY)
    throw CoppiceError.usage`${question} There is no terminal to ask in, so pass --yes.`;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.on('close', () => resolve('')).question(`${printable(say(question))} [y/N] `, resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
