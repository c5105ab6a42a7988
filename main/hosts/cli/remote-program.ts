import type { Command } from 'commander';
import { t } from '../speech';

export function addRemoteCommands(program: Command, exitWith: (status: number) => void): void {
  const remote = program
    .command('remote')
    .description(t`the Coppice on this machine that windows on others connect to`);
  const load = () => import('./remote');

  remote
    .command('status')
    .description(t`say whether it is running; the exit status is 1 if not`)
    .option('--json', t`print JSON`)
    .action(async (flags: { json?: boolean }) => exitWith(await (await load()).status(flags)));
  remote
    .command('stop')
    .description(t`end it, with its agents and terminals`)
    .action(async () => (await load()).stop());
  remote
    .command('run')
    .description(t`run it in the foreground, as a service manager would`)
    .action(async () => (await load()).run());
  remote
    .command('attach')
    .description(t`find or start it, and join it to stdin and stdout; a window runs this over SSH`)
    .action(async () => (await load()).attach());
}
