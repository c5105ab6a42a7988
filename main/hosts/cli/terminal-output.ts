/** Text from models and tools must not be able to drive the user's terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

export function printProgress(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function printError(message: string): void {
  printProgress(`coppice: ${message}`);
}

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
