import { CoppiceError, msg } from '../../core/text/phrase';
import { LONGEST_MESSAGE } from '../../engine/api/define';
import { printError } from './terminal-output';

// A parent process may leave stdin open without meaning to write to it.
const PATIENCE_MS = 5000;

/** What is piped in. Unless `wait` is set, a terminal or a silent pipe counts as nothing. */
export function readPipedInput(wait: boolean): Promise<string> {
  const { stdin } = process;
  if (stdin.isTTY && !wait) return Promise.resolve('');
  return new Promise((resolve, reject) => {
    let text = '';
    const giveUp = () => {
      printError(msg`Nothing was piped in for 5 s, so stdin is ignored. --stdin waits for it.`);
      stdin.destroy();
      resolve('');
    };
    const timer = wait ? undefined : setTimeout(giveUp, PATIENCE_MS);
    const finish = () => {
      clearTimeout(timer);
      resolve(text.replace(/^\ufeff/, ''));
    };
    stdin.setEncoding('utf8').on('end', finish).on('error', finish);
    stdin.on('data', (chunk: string) => {
      clearTimeout(timer);
      text += chunk;
      if (text.length <= LONGEST_MESSAGE) return;
      stdin.destroy();
      const remedy = msg`Save it to a file, and name the file in the prompt.`;
      reject(CoppiceError.usage`The piped input is over 4 million characters. ${remedy}`);
    });
  });
}
