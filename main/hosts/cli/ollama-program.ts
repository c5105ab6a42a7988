import type { Command } from 'commander';

export function addOllamaCommands(program: Command, _exitWith: (status: number) => void): void {
  program.command('ollama').description('models on this computer');
}
