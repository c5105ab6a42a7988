import { Option, type Command } from 'commander';
import { APIS } from '../../platform/config/schema';
import { t } from '../speech';
import type { AddFlags } from './endpoints';
import { jsonFlag, trustFlag, wholeNumber } from './flags';
import type { DoctorFlags } from './ollama-doctor';
import type { CommonFlags } from './subcommands';

/** `coppice models`, `endpoint`, `login` and `usage`. */
export function addModelCommands(program: Command, exitWith: (status: number) => void): void {
  program
    .command('models')
    .description(t`list what the providers offer, favourites first`)
    .argument('[words...]', t`only the names that hold all of these`)
    .option('--refresh', t`ask every provider again`)
    .addOption(jsonFlag())
    .addOption(trustFlag())
    .action(async (words: string[], flags: CommonFlags & { refresh?: boolean }) =>
      exitWith(await (await import('./models')).listModels(words, flags)),
    );

  const endpoints = () => import('./endpoints');
  const endpoint = program.command('endpoint').description(t`your own servers and gateways`);
  endpoint
    .command('add <name> <url>')
    .description(t`find out which API it speaks, and save it`)
    .option('--key-env <variable>', t`the variable that holds its key`)
    .addOption(
      new Option('--api <api>', t`save it with this API, even if it is down`).choices(APIS),
    )
    .addOption(jsonFlag())
    .action(async (name: string, url: string, flags: AddFlags) =>
      (await endpoints()).add(name, url, flags),
    );
  endpoint
    .command('remove <name>')
    .description(t`remove one from your settings`)
    .action(async (name: string) => (await endpoints()).remove(name));
  endpoint
    .command('list')
    .description(t`list them, and whether they answer`)
    .addOption(jsonFlag())
    .addOption(trustFlag())
    .action(async (flags: CommonFlags) => (await endpoints()).list(flags));

  const logins = () => import('./login');
  const login = program
    .command('login')
    .description(t`sign in with a ChatGPT plan (unofficial)`)
    .option('--no-browser', t`only print the address`)
    .action(async (flags: { browser: boolean }) => (await logins()).logIn(flags));
  login
    .command('status')
    .description(t`who is signed in, and the plan's quota`)
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) => exitWith(await (await logins()).showStatus(flags)));
  login
    .command('logout')
    .description(t`remove the sign-in from this computer`)
    .action(async () => (await logins()).logOut());

  program
    .command('usage')
    .description(t`tokens and cost of all projects, by day, model and purpose`)
    .option('--days <n>', t`how many days, up to today`, wholeNumber(3660), 30)
    .addOption(jsonFlag())
    .addOption(trustFlag())
    .action(async (flags: CommonFlags & { days: number }) =>
      (await import('./usage')).showUsage(flags),
    );
}

export function addOllamaCommands(program: Command, exitWith: (status: number) => void): void {
  const ollama = program.command('ollama').description(t`models on this computer`);
  ollama
    .command('doctor')
    .description(t`check the server, the hardware, the model and its window`)
    .option('-m, --model <model>', t`check this model, not the one in the settings`)
    .option('--prove', t`also have the model do a small task in a temporary folder`)
    .addOption(jsonFlag())
    .action(async (flags: DoctorFlags) => {
      exitWith(await (await import('./ollama-doctor')).doctor(flags));
    });
}
