import type { Totals, UsageReport } from '../../contract';
import { CoppiceError, isPhrase, lines, msg, type Words } from '../../core/text/phrase';
import { dollars } from '../../providers/prices';
import { say } from '../speech';
import { inProject, printTable, type CommonFlags } from './subcommands';
import { printAnswer, printOutcome } from './terminal-output';

const HEADINGS = [msg`Requests`, msg`In`, msg`Cached`, msg`Out`, msg`Cost`, ''];
const LONGEST_BAR = 20;

export async function showUsage(flags: CommonFlags & { days: number }): Promise<void> {
  const { days } = flags;
  if (days < 1) throw CoppiceError.usage`--days takes 1 or more. 1 is today.`;
  const report = await inProject(flags, (client, folder) =>
    client.call('usage/report', { folder, days }),
  );
  if (flags.json) return printAnswer(JSON.stringify(report));
  if (report.total.requests > 0) printTable(tableOf(report), [1, 2, 3, 4, 5]);
  else
    printOutcome(days === 1 ? msg`No requests today.` : msg`No requests in the last ${days} days.`);
  const notes = notesOn(report);
  if (notes.length > 0) printOutcome(msg`\n${lines(notes)}`);
}

function tableOf({ days, models, purposes, total }: UsageReport): string[][] {
  const size = (totals: Totals) =>
    total.cost ? totals.knownCost : inputOf(totals) + totals.output;
  const largest = Math.max(...days.map(size)) || 1;
  const bar = (totals: Totals) => '█'.repeat(Math.ceil((LONGEST_BAR * size(totals)) / largest));
  const headings = (first: Words) => [first, ...HEADINGS].map((heading) => say(heading));
  return [
    headings(msg`Day`),
    ...days.filter((day) => day.requests > 0).map((day) => [day.day, ...cellsOf(day), bar(day)]),
    [say(msg`Total`), ...cellsOf(total)],
    [],
    headings(msg`Model`),
    ...models.map((each) => [each.model, ...cellsOf(each)]),
    [],
    headings(msg`Purpose`),
    ...purposes.map((each) => [each.purpose, ...cellsOf(each)]),
  ];
}

function cellsOf(totals: Totals): string[] {
  const input = inputOf(totals);
  const cached = `${Math.round((100 * totals.cacheRead) / (input || 1))}%`;
  const count = (amount: number) => amount.toLocaleString();
  return [count(totals.requests), count(input), cached, count(totals.output), say(costOf(totals))];
}

function notesOn({ total, days, budget }: UsageReport): Words[] {
  const today = days.at(-1) ?? total;
  const share = (requests: number) => msg`${requests} of ${total.requests} requests`;
  return [
    total.unpriced > 0 &&
      msg`No price is known for ${share(total.unpriced)}: see "modelOverrides".`,
    total.estimated > 0 && msg`Tokens are estimated for ${share(total.estimated)}.`,
    budget.perDay && msg`Daily budget: ${dollars(budget.perDay)}. Today: ${costOf(today)}.`,
    budget.perRun && msg`Budget for each run: ${dollars(budget.perRun)}.`,
  ].filter(isPhrase);
}

function inputOf({ input, cacheRead, cacheWrite }: Totals): number {
  return input + cacheRead + cacheWrite;
}

function costOf({ cost, knownCost }: Totals): Words {
  if (cost !== null) return dollars(cost);
  return knownCost > 0 ? msg`${dollars(knownCost)} + unknown` : msg`unknown`;
}
