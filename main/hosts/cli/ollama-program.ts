import type { Command } from 'commander';
import type { DoctorFlags } from './ollama-doctor';

export function addOllamaCommands(program: Command, exitWith: (status: number) => void): void {
  program
    .command('ollama')
    .description('models on this computer')
    .command('doctor')
    .description('check the server, the hardware, the model and its window')
    .option('-m, --model <model>', 'check this model, not the one in the settings')
    .option('--prove', 'also have the model do a small task in a temporary folder')
    .option('--json', 'print JSON')
    .action(async (flags: DoctorFlags) => {
      exitWith(await (await import('./ollama-doctor')).doctor(flags));
    });
}
