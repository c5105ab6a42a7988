import type { Command } from 'commander';
import type { CreateFlags, WorktreeFlags } from './worktree';

const TRUST = ['--trust-project', "trust the project's own settings for this run"] as const;

/** `coppice worktree …`. Returns the command, for others to add to. */
export function addWorktreeCommands(program: Command): Command {
  const load = () => import('./worktree');
  const worktree = program
    .command('worktree')
    .description('worktrees, on the branches coppice/NAME');
  worktree
    .command('create <name>')
    .description('make one and set it up')
    .option('--base <branch>', 'start from, and land on, this branch')
    .option('--fetch', 'start from the base as its remote has it now')
    .option('--branch <branch>', 'go on with an existing branch')
    .option('--with-changes', 'bring a copy of your uncommitted changes')
    .option('--json', 'print JSON')
    .option(...TRUST)
    .action(async (name: string, flags: CreateFlags) => (await load()).create(name, flags));
  worktree
    .command('list')
    .description('list them, with their disk use')
    .option('--json', 'print JSON')
    .action(async (flags: WorktreeFlags) => (await load()).list(flags));
  worktree
    .command('remove <name>')
    .description('remove one, unless it holds work')
    .option('--discard', 'even if it holds work')
    .action(async (name: string, flags: { discard?: boolean }) =>
      (await load()).remove(name, flags),
    );
  worktree
    .command('archive <name>')
    .description('remove its folder, and keep its work')
    .action(async (name: string) => (await load()).archive(name));
  worktree
    .command('restore <name>')
    .description('bring back one that was archived or deleted, or set it up again')
    .option(...TRUST)
    .action(async (name: string, flags: WorktreeFlags) => (await load()).restore(name, flags));
  return worktree;
}
