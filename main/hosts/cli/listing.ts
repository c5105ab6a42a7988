// What the subcommands about models and spending share.
import { resolve } from 'node:path';
import type { Client } from '../../contract';
import { padded, widthOf } from './columns';
import { printable, printAnswer } from './terminal-output';
import { withEngine } from './with-engine';

export interface ListingFlags {
  json?: boolean;
  trustProject?: boolean;
}

export function inThisProject<Result>(
  { trustProject }: ListingFlags,
  work: (client: Client, folder: string) => Promise<Result>,
): Promise<Result> {
  return withEngine(async (engine) => {
    const [client, folder] = [engine.connectHost(), resolve('.')];
    if (trustProject) await client.call('project/vouch', { folder });
    return work(client, folder);
  });
}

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
