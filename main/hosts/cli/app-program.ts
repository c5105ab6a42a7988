import { Option, type Command } from 'commander';
import { t } from '../speech';
import { printAnswer } from './terminal-output';
import type { UpdateFlags } from './update';
import { withEngine } from './with-engine';

/** The commands about Coppice itself. */
export function addAppCommands(program: Command): void {
  program
    .command('update')
    .description(t`install the latest release`)
    .option('--check', t`only say whether there is one`)
    .addOption(new Option('--json', t`only check, and print JSON`).implies({ check: true }))
    .action(async (flags: UpdateFlags) => (await import('./update')).update(flags));

  program
    .command('diagnostics')
    .description(t`print versions, settings and the end of the log, for a bug report`)
    .action(() =>
      withEngine(async (engine) =>
        printAnswer(await engine.connectHost().call('app/diagnostics', {})),
      ),
    );
}
