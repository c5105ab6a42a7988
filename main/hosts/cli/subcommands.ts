// What the subcommands share.
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Engine } from '../../compose';
import type { Client } from '../../contract';
import { CoppiceError, type ErrorCode, type Words } from '../../core/text/phrase';
import { setV8Flags } from '../../platform/processes/v8-flags';
import { commonHost } from '../host';
import { say } from '../speech';
import { padded, widthOf } from './columns';
import { printable, printAnswer } from './terminal-output';

export interface CommonFlags {
  json?: boolean;
  trustProject?: boolean;
}

const START_IS_OVER_MS = 2000;
const USAGE_ERRORS: ErrorCode[] = ['usage', 'settings', 'no_model'];

export async function withEngine<T>(
  work: (engine: Engine) => Promise<T>,
  environment = { ...process.env },
): Promise<T> {
  // On a large machine V8 lets the heap grow to four times what is in use before it collects.
  setTimeout(() => setV8Flags('--heap-growing-percent=30'), START_IS_OVER_MS).unref();
  const engine = await Engine.start({ environment, host: commonHost(environment) });
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}

/** Runs `work` on the project in the current folder. */
export function inProject<Result>(
  { trustProject }: CommonFlags,
  work: (client: Client, folder: string) => Promise<Result>,
): Promise<Result> {
  return withEngine(async (engine) => {
    const [client, folder] = [engine.connectHost(), resolve('.')];
    if (trustProject) await client.call('project/vouch', { folder });
    return work(client, folder);
  });
}

/** Starts the engine for one command, and closes it before the answer is printed. */
export const callOnce: Client['call'] = (name, params) =>
  inProject({}, (client) => client.call(name, params));

/** The columns in `figures` are aligned to the right. */
export function printTable(given: string[][], figures: number[] = []): void {
  const rows = given.map((cells) => cells.map((cell) => printable(cell).replace(/\s/g, ' ')));
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, cells) => Math.max(widest, widthOf(cells[column] ?? '')), 0),
  );
  for (const cells of rows) {
    const aligned = cells.map((cell, column) =>
      padded(cell, widths[column] ?? 0, figures.includes(column) ? 'start' : 'end'),
    );
    printAnswer(aligned.join('  ').trimEnd());
  }
}

/** 2 for wrong usage or unusable settings, 1 for any other failure. */
export function exitStatusFor(error: unknown): number {
  return error instanceof CoppiceError && USAGE_ERRORS.includes(error.code) ? 2 : 1;
}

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
