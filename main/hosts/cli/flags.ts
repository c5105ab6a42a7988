import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { THINKING_LEVELS, type ThinkingLevel } from '../../core/models';
import { modeNamed, MODES, type Mode } from '../../core/permissions';
import { CoppiceError, wordsOf } from '../../core/text/phrase';
import { readTextFile } from '../../platform/files/text-file';
import type { Launch } from '../launch';
import { t } from '../speech';

export interface RunFlags {
  permission?: Mode;
  thinking?: ThinkingLevel;
  maxTurns?: number;
  trustProject?: boolean;
}

/** The flags that choose a session and how it runs, headless or in the window. */
export interface SessionFlags extends RunFlags {
  model?: string;
  agent?: string;
  continue?: boolean;
  /** `true` without an id. */
  resume?: string | true;
  plan?: boolean;
  session: boolean;
  appendSystemPromptFile?: string;
}

/** Flags of many subcommands. Functions, since the language is chosen only after loading. */
export const jsonFlag = () => new Option('--json', t`print JSON`);
export const yesFlag = () => new Option('-y, --yes', t`do not ask`);
export const trustFlag = () =>
  new Option('--trust-project', t`trust the project's own settings for this run`);

export function wholeNumber(largest = Number.MAX_SAFE_INTEGER) {
  return (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) <= largest) return Number(text);
    throw new InvalidArgumentError(
      largest < Number.MAX_SAFE_INTEGER
        ? t`Give a whole number from 0 to ${largest}.`
        : t`Give a whole number from 0 up.`,
    );
  };
}

/** Also takes the names that other agents have for the modes. */
function mode(name: string): Mode {
  const found = modeNamed(name);
  if (found) return found;
  throw new InvalidArgumentError(t`Allowed choices are ${MODES.join(', ')}.`);
}

/** How an agent runs, whichever way it was started. */
export function addRunFlags(command: Command): Command {
  return command
    .addOption(
      new Option('--permission <mode>', t`what runs without asking`).choices(MODES).argParser(mode),
    )
    .addOption(
      new Option('--thinking <level>', t`how hard the model thinks`).choices(THINKING_LEVELS),
    )
    .option(
      '--max-turns <n>',
      t`model requests in one turn (default 200, 0 for no limit)`,
      wholeNumber(),
    )
    .option('--trust-project', t`use all of the project's own settings, for this run`);
}

export function addSessionFlags(command: Command): Command {
  return addRunFlags(
    command
      .option('-m, --model <model>', t`the model, as PROVIDER/MODEL or its name alone`)
      .option(
        '--agent <name>',
        t`another agent, such as claude or codex; "coppice agents" lists them`,
      ),
  )
    .addOption(
      new Option('--plan', t`start in the plan mode, which changes nothing`).conflicts(
        'permission',
      ),
    )
    .addOption(
      new Option('-c, --continue', t`continue this folder's latest session`).conflicts('resume'),
    )
    .option('-r, --resume [id]', t`resume a session by the start of its id, or pick one`)
    .addOption(
      new Option(
        '--no-session',
        t`do not save the session; it cannot be undone afterwards`,
      ).conflicts(['continue', 'resume']),
    )
    .option('--append-system-prompt-file <file>', t`add the file's text to the system prompt`);
}

export async function launchFor(folder: string, flags: SessionFlags): Promise<Launch> {
  const promptFile = flags.appendSystemPromptFile;
  return {
    folder: resolve(folder),
    latest: flags.continue,
    agent: flags.agent,
    ...(flags.resume === true ? { pick: true } : { resume: flags.resume }),
    choices: {
      model: flags.model,
      thinking: flags.thinking,
      mode: flags.plan ? 'plan' : flags.permission,
    },
    appendedPrompt: promptFile === undefined ? undefined : await readPromptFile(promptFile),
    maxRequests: flags.maxTurns,
    unsaved: !flags.session,
    trustProject: flags.trustProject,
  };
}

/** With no folder and no flag, the window opens as it was left. */
export async function windowLaunch(folder: string | undefined, flags: SessionFlags) {
  const { model, permission, thinking, maxTurns, trustProject } = flags;
  const ofRun = [model, flags.agent, permission, flags.plan, thinking, maxTurns, trustProject];
  const ofSession = [folder, flags.continue, flags.resume, flags.appendSystemPromptFile];
  if (flags.session && [...ofRun, ...ofSession].every((value) => value === undefined))
    return undefined;
  return { ...(await launchFor(folder ?? '.', flags)), focus: true };
}

async function readPromptFile(file: string): Promise<string> {
  try {
    return await readTextFile(file);
  } catch (error) {
    throw CoppiceError.usage`Cannot read --append-system-prompt-file: ${wordsOf(error)}`;
  }
}
