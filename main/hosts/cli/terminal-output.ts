import type { Words } from '../../core/text/phrase';
import { say } from '../speech';

/** Text from models and tools must not be able to drive the user's terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** For the words of a model, a tool or the user, which no language changes. */
export function printVerbatim(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function printProgress(line: Words): void {
  printVerbatim(say(line));
}

export function printError(message: Words): void {
  printVerbatim(`coppice: ${say(message)}`);
}

/** Coppice's own words, on stdout. */
export function printOutcome(text: Words): void {
  printAnswer(say(text));
}

/** Data, or a model's answer, on stdout. */
export function printAnswer(text: string): void {
  process.stdout.write(`${process.stdout.isTTY ? printable(text) : text}\n`);
}

/** Calls back when the process is asked to end. Asked again, it ends at once. */
export function onInterrupt(stop: () => void): void {
  let asked = false;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (asked && signal === 'SIGINT') process.exit(1);
      asked = true;
      stop();
    });
  }
}
