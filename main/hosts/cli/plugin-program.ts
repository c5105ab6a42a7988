import type { Command } from 'commander';
import { t } from '../speech';
import { jsonFlag, yesFlag } from './flags';
import type { PublishFlags } from './publish';
import type { CommonFlags } from './subcommands';

export function addPluginCommands(program: Command, exitWith: (status: number) => void): void {
  const load = () => import('./plugins');
  const plugin = program.command('plugin').description(t`find, install and publish plugins`);
  plugin
    .command('list')
    .description(t`list those that are bundled, yours and those of this project`)
    .addOption(jsonFlag())
    .option('--trust-project', t`trust the project's own plugins for this run`)
    .action(async (flags: CommonFlags) => (await load()).list(flags));
  plugin
    .command('search [words...]')
    .description(t`search npm`)
    .addOption(jsonFlag())
    .action(async (words: string[], flags: CommonFlags) => (await load()).search(words, flags));
  plugin
    .command('install <source>')
    .description(t`from npm (NAME or NAME@VERSION), a git URL (URL#BRANCH) or a path (./FOLDER)`)
    .addOption(yesFlag())
    .action(async (source: string, { yes }: { yes?: boolean }) =>
      exitWith(await (await load()).install(source, yes)),
    );
  plugin
    .command('update [names...]')
    .description(t`fetch them, or all, again from where they came`)
    .addOption(yesFlag())
    .action(async (names: string[], { yes }: { yes?: boolean }) =>
      exitWith(await (await load()).update(names, yes)),
    );
  plugin
    .command('remove <name>')
    .description(t`remove one that was installed`)
    .action(async (name: string) => (await load()).remove(name));
  plugin
    .command('publish [path]')
    .description(t`check a plugin's folder or file, show what it holds and publish it with npm`)
    .option('--name <name>', t`for one file: the package (default coppice-plugin-FILE)`)
    .option('--version <version>', t`for one file: 1.0.0 at first, then the next patch by default`)
    .option('--description <text>', t`for one file: what a search shows`)
    .option('--license <id>', t`for one file: its licence, such as MIT`)
    .addOption(yesFlag())
    .action(async (path: string | undefined, flags: PublishFlags) => {
      exitWith(await (await import('./publish')).publish(path ?? '.', flags));
    });
}
