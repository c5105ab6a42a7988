import type { Command } from 'commander';
import { t } from '../speech';
import type { DoctorFlags } from './ollama-doctor';

export function addOllamaCommands(program: Command, exitWith: (status: number) => void): void {
  program
    .command('ollama')
    .description(t`models on this computer`)
    .command('doctor')
    .description(t`check the server, the hardware, the model and its window`)
    .option('-m, --model <model>', t`check this model, not the one in the settings`)
    .option('--prove', t`also have the model do a small task in a temporary folder`)
    .option('--json', t`print JSON`)
    .action(async (flags: DoctorFlags) => {
      exitWith(await (await import('./ollama-doctor')).doctor(flags));
    });
}
