import type { Command } from 'commander';
import { wholeNumber } from './flags';

const ID = 'the start of its id will do';
const load = () => import('./sessions');

export function addSessionCommands(program: Command): void {
  const sessions = program.command('sessions').description("this project's sessions");
  const about = (name: string, description: string) =>
    sessions.command(name).description(description).argument('<id>', ID);

  sessions
    .command('list')
    .description('list them, newest first')
    .option('--archived', 'list the archived ones instead')
    .option('--json', 'print JSON')
    .action(async (flags: object) => (await load()).list(flags));
  sessions
    .command('search')
    .description('find those that hold all the words, newest first')
    .argument('<words...>', 'plain text; put -- before a word that starts with a dash')
    .option('--all', 'in all projects')
    .option('--limit <n>', 'at most that many sessions; 0 for 10,000', wholeNumber(10_000), 50)
    .option('--json', 'print JSON')
    .action(async (words: string[], flags: { limit: number }) =>
      (await import('./session-search')).search(words.join(' '), flags),
    );
  about('export', 'print the conversation as Markdown').action(async (id: string) =>
    (await load()).printMarkdown(id),
  );
  about('rename', 'give it another title')
    .argument('[title...]', '"" brings back the first line of the first message')
    .option('--by-model', "have the session's model write the title")
    .action(async (id: string, words: string[], flags: object) =>
      (await load()).rename(id, words, flags),
    );
  about('archive', 'put it away; it can still be searched and resumed').action(async (id: string) =>
    (await load()).archive(id, true),
  );
  about('unarchive', 'take it out of the archive').action(async (id: string) =>
    (await load()).archive(id, false),
  );
  about('delete', 'delete its log and its saved output for good')
    .option('-y, --yes', 'do not ask')
    .action(async (id: string, flags: object) => (await load()).remove(id, flags));
  sessions
    .command('prune')
    .description('delete those beyond history.keepDays or history.keepSessions')
    .option('--dry-run', 'only say what would be done')
    .option('--json', 'print JSON')
    .action(async (flags: object) => (await load()).prune(flags));
}
