// `coppice import`
import type { ImportItem } from '../../contract';
import { joined, msg, type Words } from '../../core/text/phrase';
import { inProject } from './subcommands';
import { printAnswer, printError, printOutcome, printProgress } from './terminal-output';

export async function takeOver({ sessions = false, dryRun = false, json = false }): Promise<void> {
  const report = await inProject({}, (client, folder) =>
    client.call(dryRun ? 'import/preview' : 'import/run', { folder, sessions }),
  );
  if (json) return printAnswer(JSON.stringify(report));
  const { items, problems } = report;
  for (const item of items) printOutcome(lineOf(item));
  problems.forEach(printError);
  if (!items.some(({ state }) => state === 'new' || state === 'imported'))
    printProgress(msg`There is nothing new to import.`);
  if (!sessions) printProgress(msg`--sessions also imports the sessions of Claude Code and Codex.`);
}

function lineOf({ kind, from, name, detail, folder, state, count, note }: ImportItem): Words {
  const thing = {
    server: folder
      ? msg`the server ${name} of ${from}, for ${folder}`
      : msg`the server ${name} of ${from}`,
    script: msg`the script ${name} of ${from}`,
    sessions: msg`sessions of ${from} in ${folder}: ${count}`,
  }[kind];
  const line = {
    new: msg`Would import ${thing}`,
    imported: msg`Imported ${thing}`,
    present: msg`Already here: ${thing}`,
    left_out: msg`Left out: ${thing}`,
  }[state];
  return joined([line, state !== 'present' && detail, note].filter(Boolean), '\n    ');
}
