import { Option, type Command } from 'commander';
import { t } from '../speech';
import type { HandOverFlags } from './agents';
import { addRunFlags, jsonFlag, trustFlag } from './flags';
import type { CommonFlags } from './subcommands';

export function addAgentCommands(program: Command, exitWith: (status: number) => void): void {
  const load = () => import('./agents');
  const agents = program
    .command('agents')
    .description(t`list the other agents that are set up or installed, and whether each answers`)
    .enablePositionalOptions()
    .addOption(jsonFlag())
    .addOption(trustFlag())
    .action(async (flags: CommonFlags) => (await load()).list(flags));
  agents
    .command('fetch <name>')
    .description(t`fetch the adapter that an agent needs, with npm`)
    .action(async (name: string) => (await load()).fetchAdapter(name));
  addRunFlags(agents.command('hand-over <name> [prompt]'))
    .description(t`have that agent go on with a session's work, from a summary`)
    .option('-r, --resume <id>', t`in that session, not this folder's latest`)
    .option('-m, --model <model>', t`the model, as PROVIDER/MODEL or its name alone`)
    .addOption(new Option('--output <format>', t`the answer, or events`).choices(['text', 'jsonl']))
    .action(async (name: string, prompt: string | undefined, flags: HandOverFlags) =>
      exitWith(await (await load()).handOver(name, prompt, flags)),
    );
}
