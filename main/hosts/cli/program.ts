import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { version } from '../../../package.json';
import { CoppiceError } from '../../core/text/phrase';
import { t } from '../speech';
import { addAgentCommands } from './agents-program';
import {
  addRunFlags,
  addSessionFlags,
  jsonFlag,
  launchFor,
  wholeNumber,
  windowLaunch,
  type RunFlags,
  type SessionFlags,
} from './flags';
import { runHeadless, type HeadlessFlags } from './headless';
import { addModelCommands, addOllamaCommands } from './models-program';
import { addPluginCommands } from './plugin-program';
import type { RaceFlags } from './race';
import { addServeFlags, type ServeFlags } from './serve-flags';
import { addSessionCommands } from './sessions-program';
import { withEngine } from './subcommands';
import { printAnswer } from './terminal-output';
import { translateHelp } from './translated-help';
import type { UndoFlags } from './undo';
import type { UpdateFlags } from './update';
import { addWorktreeCommands } from './worktree-program';

type RootFlags = SessionFlags & HeadlessFlags & { print?: string | true };

const HEADLESS_ONLY = ['output', 'control', 'stdin', 'worktree'] as const;

/** Returns the exit status. What only one subcommand needs is loaded by that subcommand. */
export async function runProgram(args: string[]): Promise<number> {
  let status = 0;
  const exitWith = (code: number) => void (status = code);
  const program = new Command('coppice')
    .description(t`A coding agent. Opens the desktop app, or with -p runs one task headless.`)
    .version(version)
    .exitOverride()
    .enablePositionalOptions()
    .showHelpAfterError(t`Run "coppice --help" for the flags.`);
  translateHelp(program);

  program
    .argument('[folder]', t`the project to open`)
    .option('-p, --print [prompt]', t`run headless in this folder; piped input is appended`);
  addSessionFlags(program)
    .addOption(
      new Option('--output <format>', t`with -p: the answer, or events`).choices(['text', 'jsonl']),
    )
    .addOption(
      new Option('--control <channel>', t`with -p: take approvals and messages as JSON lines`)
        .choices(['stdio'])
        .conflicts('stdin'),
    )
    .option('--worktree <name>', t`with -p: work in that worktree, which is made if it is missing`)
    .option('--stdin', t`with -p: wait for piped input, however long it takes`)
    .action(async (word: string | undefined, flags: RootFlags) => {
      status = flags.print === undefined ? await openWindow(word, flags) : await print(word, flags);
    });

  addServeFlags(addSessionFlags(program.command('serve')))
    .description(t`serve the same window to a browser`)
    .argument('[folder]', t`the project to open`)
    .action(async (folder: string | undefined, flags: SessionFlags & ServeFlags) => {
      // The invitation would be for the whole project.
      if (flags.resume === true && flags.invite?.length)
        throw CoppiceError.usage`With --invite, give -r the id of a session.`;
      const { serve } = await import('./serve');
      status = await serve(await windowLaunch(folder, flags), flags);
    });

  addRunFlags(
    program
      .command('acp')
      .option('-m, --model <model>', t`the model, as PROVIDER/MODEL or its name alone`),
  )
    .description(t`be the agent of an editor, over the Agent Client Protocol on stdin and stdout`)
    .action(async (flags: RunFlags & { model?: string }) => (await import('./acp')).acp(flags));

  addSessionCommands(program);

  program
    .command('import')
    .description(t`take over the MCP servers of other agents, and this project's conductor.json`)
    .option('--sessions', t`also the sessions of Claude Code and Codex`)
    .option('--dry-run', t`only say what would be done`)
    .addOption(jsonFlag())
    .action(async (flags: object) => (await import('./import')).takeOver(flags));

  const restoring = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option('-r, --resume <id>', t`in that session, not this folder's latest`)
      .option('--leave <file...>', t`go on without these files`)
      .option('--dry-run', t`only say what would be done`)
      .addOption(jsonFlag());
  restoring('undo', t`take back the last turn's file changes`)
    .argument('[file]', t`only this file`)
    .option('--all', t`also changes that may be someone else's`)
    .addOption(
      new Option('--keep', t`keep those for good, so the next undo goes further back`).conflicts(
        'all',
      ),
    )
    .action(async (file: string | undefined, flags: UndoFlags) => {
      const path = file && resolve(file);
      status = await (await import('./undo')).restore({ type: 'undo', path }, flags);
    });
  restoring('redo', t`take back the last undo`).action(async (flags: UndoFlags) => {
    status = await (await import('./undo')).restore({ type: 'redo' }, flags);
  });

  addWorktreeCommands(program);
  addRemoteCommands(program, exitWith);
  addModelCommands(program, exitWith);
  addAgentCommands(program, exitWith);
  addPluginCommands(program, exitWith);
  addOllamaCommands(program, exitWith);

  const collect = (model: string, earlier: string[] = []) => [...earlier, model];
  addRunFlags(program.command('race'))
    .description(t`try one task in a worktree for each model, and rank the attempts`)
    .requiredOption('-p, --print <prompt>', t`the task`)
    .option('-m, --model <model>', t`a model; give it once for each`, collect)
    .option('--agent <name>', t`another agent; give it once for each`, collect)
    .option('--attempts <n>', t`attempts for each model`, wholeNumber(12), 1)
    .option('--base <branch>', t`start from, and land on, this branch`)
    .option('--land', t`land the best, unless it touched the tests, and archive the rest`)
    .addOption(jsonFlag())
    .action(async (flags: RaceFlags) => exitWith(await (await import('./race')).race(flags)));

  addAppCommands(program);

  await program.parseAsync(withPromptAttached(args), { from: 'user' });
  return status;
}

async function print(word: string | undefined, flags: RootFlags): Promise<number> {
  if (typeof flags.print === 'string' && word !== undefined)
    throw CoppiceError.usage`"${word}" is one word too many. Put the prompt in quotes.`;
  if (flags.resume === true) {
    await (await import('./sessions')).list({ json: flags.output === 'jsonl' });
    throw CoppiceError.usage`Nothing was run. With -p, give -r the id of a session.`;
  }
  const prompt = typeof flags.print === 'string' ? flags.print : (word ?? '');
  return runHeadless(prompt, { ...(await launchFor('.', flags)), resetMode: true }, flags);
}

async function openWindow(folder: string | undefined, flags: RootFlags): Promise<number> {
  const misplaced = HEADLESS_ONLY.find((name) => flags[name] !== undefined);
  if (misplaced) throw CoppiceError.usage`--${misplaced} works only with -p.`;
  const { openDesktop } = await import('./open-desktop');
  return openDesktop(await windowLaunch(folder, flags));
}

/** A prompt such as "- fix this" would otherwise be taken for a flag. */
function withPromptAttached(args: string[]): string[] {
  const at = args.findIndex((argument) => argument === '-p' || argument === '--print');
  const next = args[at + 1] ?? '';
  return at >= 0 && /^-[^=]*\s/.test(next) ? args.toSpliced(at, 2, `--print=${next}`) : args;
}

/** The commands about Coppice itself. */
function addAppCommands(program: Command): void {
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

function addRemoteCommands(program: Command, exitWith: (status: number) => void): void {
  const remote = program
    .command('remote')
    .description(t`the Coppice on this machine that windows on others connect to`);
  const load = () => import('./remote');

  remote
    .command('status')
    .description(t`say whether it is running; the exit status is 1 if not`)
    .addOption(jsonFlag())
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
