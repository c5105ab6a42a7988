import type { Command } from 'commander';

export function addRemoteCommands(program: Command, exitWith: (status: number) => void): void {
  const remote = program
    .command('remote')
    .description('the Coppice on this machine that windows on others connect to');
  const load = () => import('./remote');

  remote
    .command('status')
    .description('say whether it is running; the exit status is 1 if not')
    .option('--json', 'print JSON')
    .action(async (flags: { json?: boolean }) => exitWith(await (await load()).status(flags)));
  remote
    .command('stop')
    .description('end it, with its agents and terminals')
    .action(async () => (await load()).stop());
  remote
    .command('run')
    .description('run it in the foreground, as a service manager would')
    .action(async () => (await load()).run());
  remote
    .command('attach')
    .description('find or start it, and join it to stdin and stdout; a window runs this over SSH')
    .action(async () => (await load()).attach());
}
