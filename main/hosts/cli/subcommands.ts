// What the subcommands share.
import { resolve } from 'node:path';
import type { Client } from '../../contract';
import { padded, widthOf } from './columns';
import { printable, printAnswer } from './terminal-output';
import { withEngine } from './with-engine';

export interface CommonFlags {
  json?: boolean;
  trustProject?: boolean;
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
