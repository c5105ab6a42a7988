import { Option, type Command } from 'commander';
import { t } from '../speech';
import { jsonFlag, trustFlag } from './flags';
import type { LandFlags } from './land';
import type { CommonFlags } from './subcommands';
import type { CreateFlags } from './worktree';

/** `coppice worktree …`. */
export function addWorktreeCommands(program: Command): void {
  const load = () => import('./worktree');
  const worktree = program
    .command('worktree')
    .description(t`worktrees, on the branches coppice/NAME`);
  worktree
    .command('create <name>')
    .description(t`make one and set it up`)
    .option('--base <branch>', t`start from, and land on, this branch`)
    .option('--fetch', t`start from the base as its remote has it now`)
    .option('--branch <branch>', t`go on with an existing branch`)
    .option('--with-changes', t`bring a copy of your uncommitted changes`)
    .addOption(jsonFlag())
    .addOption(trustFlag())
    .action(async (name: string, flags: CreateFlags) => (await load()).create(name, flags));
  worktree
    .command('list')
    .description(t`list them, with their disk use`)
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) => (await load()).list(flags));
  worktree
    .command('remove <name>')
    .description(t`remove one, unless it holds work; it can be restored for 14 days`)
    .option('--discard', t`even if it holds work`)
    .action(async (name: string, flags: { discard?: boolean }) =>
      (await load()).remove(name, flags),
    );
  worktree
    .command('archive <name>')
    .description(t`remove its folder, and keep its work`)
    .action(async (name: string) => (await load()).archive(name));
  worktree
    .command('restore <name>')
    .description(t`bring back one that was archived, removed or deleted, or set it up again`)
    .addOption(trustFlag())
    .action(async (name: string, flags: CommonFlags) => (await load()).restore(name, flags));
  worktree
    .command('files <name>')
    .description(t`list the work in one, also if it is archived or removed`)
    .addOption(jsonFlag())
    .action(async (name: string, flags: CommonFlags) => (await load()).files(name, flags));
  worktree
    .command('removed')
    .description(t`list the removed ones that can still be restored`)
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) => (await load()).removed(flags));
  worktree
    .command('empty [names...]')
    .description(t`delete these removed ones for good, or all of them`)
    .action(async (names: string[]) => (await load()).empty(names));
  worktree
    .command('conflicts')
    .description(t`trial-merge their current files with each other and with the base`)
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) => (await load()).conflicts(flags));
  addLandingCommands(worktree);
}

function addLandingCommands(worktree: Command): void {
  const load = () => import('./land');
  const message = ['-m, --message <text>', t`the commit message`] as const;
  worktree
    .command('land <names...>')
    .description(t`merge each onto its base, check the result, and then advance the base`)
    .addOption(new Option('--squash', t`as one commit`).conflicts('merge'))
    .option('--merge', t`with a merge commit (the default)`)
    .option('--pr', t`push the checked result and open a pull request instead`)
    .option(...message)
    .addOption(jsonFlag())
    .addOption(trustFlag())
    .action(async (names: string[], flags: LandFlags) => (await load()).land(names, flags));
  worktree
    .command('push <name>')
    .description(t`commit and push its branch, unchecked, and open a pull request`)
    .option(...message)
    .addOption(jsonFlag())
    .addOption(trustFlag())
    .action(async (name: string, flags: LandFlags) => (await load()).land([name], flags, true));
  worktree
    .command('revert <name>')
    .description(t`take its latest landing back, with a new commit`)
    .addOption(jsonFlag())
    .addOption(trustFlag())
    .action(async (name: string, flags: CommonFlags) => (await load()).revert(name, flags));
  worktree
    .command('update <name>')
    .description(t`commit its work and merge its base into it`)
    .addOption(trustFlag())
    .action(async (name: string, flags: CommonFlags) => (await load()).update(name, flags));
  worktree
    .command('landings')
    .description(t`show each one's latest landing, with the CI state of pull requests`)
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) => (await load()).landings(flags));
}
