import type { Command } from 'commander';

export function addModelCommands(program: Command, _exitWith: (status: number) => void): void {
  program.command('models').description('list what the providers offer');
}
