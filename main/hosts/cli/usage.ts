import type { Totals, UsageReport } from '../../contract';
import { CoppiceError } from '../../core/errors';
import { dollars } from '../../providers/format-cost';
import { inThisProject, printTable, type ListingFlags } from './listing';
import { say } from './speech';
import { printAnswer, printOutcome } from './terminal-output';

const HEADINGS = ['Requests', 'In', 'Cached', 'Out', 'Cost', ''];
const LONGEST_BAR = 20;

export async function showUsage(flags: ListingFlags & { days: number }): Promise<void> {
  const { days } = flags;
  if (days < 1) throw new CoppiceError('usage', '--days takes 1 or more. 1 is today.');
  const report = await inThisProject(flags, (client, folder) =>
    client.call('usage/report', { folder, days }),
  );
  if (flags.json) return printAnswer(JSON.stringify(report));
  if (report.total.requests > 0) printTable(tableOf(report), [1, 2, 3, 4, 5]);
  else printOutcome(`No requests ${days === 1 ? 'today' : `in the last ${days} days`}.`);
  const notes = notesOn(report);
  if (notes.length > 0) printOutcome(`\n${notes.join('\n')}`);
}

function tableOf({ days, models, purposes, total }: UsageReport): string[][] {
  const size = (totals: Totals) =>
    total.cost ? totals.knownCost : inputOf(totals) + totals.output;
  const largest = Math.max(...days.map(size)) || 1;
  const bar = (totals: Totals) => '█'.repeat(Math.ceil((LONGEST_BAR * size(totals)) / largest));
  const headings = (first: string) => [first, ...HEADINGS].map((heading) => say(heading));
  return [
    headings('Day'),
    ...days.filter((day) => day.requests > 0).map((day) => [day.day, ...cellsOf(day), bar(day)]),
    [say('Total'), ...cellsOf(total)],
    [],
    headings('Model'),
    ...models.map((each) => [each.model, ...cellsOf(each)]),
    [],
    headings('Purpose'),
    ...purposes.map((each) => [each.purpose, ...cellsOf(each)]),
  ];
}

function cellsOf(totals: Totals): string[] {
  const input = inputOf(totals);
  const cached = `${Math.round((100 * totals.cacheRead) / (input || 1))}%`;
  const count = (amount: number) => amount.toLocaleString();
  return [count(totals.requests), count(input), cached, count(totals.output), say(costOf(totals))];
}

function notesOn({ total, days, budget }: UsageReport): string[] {
  const today = days.at(-1) ?? total;
  const share = (requests: number) => `${requests} of ${total.requests} requests`;
  return [
    total.unpriced > 0 && `No price is known for ${share(total.unpriced)}: see "modelOverrides".`,
    total.estimated > 0 && `Tokens are estimated for ${share(total.estimated)}.`,
    budget.perDay && `Daily budget: ${dollars(budget.perDay)}. Today: ${costOf(today)}.`,
    budget.perRun && `Budget for each run: ${dollars(budget.perRun)}.`,
  ].filter((note) => typeof note === 'string');
}

function inputOf({ input, cacheRead, cacheWrite }: Totals): number {
  return input + cacheRead + cacheWrite;
}

function costOf({ cost, knownCost }: Totals): string {
  if (cost !== null) return dollars(cost);
  return knownCost > 0 ? `${dollars(knownCost)} + unknown` : 'unknown';
}
