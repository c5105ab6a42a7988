import type { Command } from 'commander';
import { t } from '../speech';
import { jsonFlag, wholeNumber, yesFlag } from './flags';

const load = () => import('./sessions');

export function addSessionCommands(program: Command): void {
  const sessions = program.command('sessions').description(t`this project's sessions`);
  const about = (name: string, description: string) =>
    sessions
      .command(name)
      .description(description)
      .argument('<id>', t`the start of its id will do`);

  sessions
    .command('list')
    .description(t`list them, newest first`)
    .option('--archived', t`list the archived ones instead`)
    .addOption(jsonFlag())
    .action(async (flags: object) => (await load()).list(flags));
  sessions
    .command('search')
    .description(t`find those that hold all the words, newest first`)
    .argument('<words...>', t`plain text; put -- before a word that starts with a dash`)
    .option('--all', t`in all projects`)
    .option('--limit <n>', t`at most that many sessions; 0 for 10,000`, wholeNumber(10_000), 50)
    .addOption(jsonFlag())
    .action(async (words: string[], flags: { limit: number }) =>
      (await import('./session-search')).search(words.join(' '), flags),
    );
  about('export', t`print the conversation as Markdown`).action(async (id: string) =>
    (await load()).printMarkdown(id),
  );
  about('rename', t`give it another title`)
    .argument('[title...]', t`"" brings back the title from the first message`)
    .option('--by-model', t`have the session's model write the title`)
    .action(async (id: string, words: string[], flags: object) =>
      (await load()).rename(id, words, flags),
    );
  about('archive', t`put it away; it can still be searched and resumed`).action(
    async (id: string) => (await load()).archive(id, true),
  );
  about('unarchive', t`take it out of the archive`).action(async (id: string) =>
    (await load()).archive(id, false),
  );
  about('delete', t`delete its log and its saved output for good`)
    .addOption(yesFlag())
    .action(async (id: string, flags: object) => (await load()).remove(id, flags));
  sessions
    .command('prune')
    .description(t`delete those beyond history.keepDays or history.keepSessions`)
    .option('--dry-run', t`only say what would be done`)
    .addOption(jsonFlag())
    .action(async (flags: object) => (await load()).prune(flags));
}
