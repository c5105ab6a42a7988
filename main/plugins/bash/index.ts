import type { Plugin, Tool } from '../../core/plugin';
import { textResult } from '../../core/text/results';
import { CommandOutput } from './output';

const DEFAULT_TIMEOUT_SECONDS = 120;
const LONGEST_TIMEOUT_SECONDS = 86_400;

// `&` at the end of a line or a group. Elsewhere it is more often part of an address or a script.
const IN_BACKGROUND = /[^&|>\\]&[ \t]*(?:$|\)|(?:echo|disown|sleep)\b)/m;
const SEES_TO_IT = /\b(?:wait|kill)\b/;
const JOB_ADVICE =
  '[For a server or whatever else should run on, use job_start, which keeps its output.]';

type Args = { command: string; timeout?: number; unsandboxed?: boolean; reach?: string };

const tool: Tool<Args> = {
  name: 'bash',
  description: 'Run a bash command in the working folder. Each call is a new shell with no stdin.',
  parameters: {
    type: 'object',
    properties: {
      command: { type: 'string', description: 'The command line' },
      description: { type: 'string', description: 'A few words on why, for the user' },
      timeout: { type: 'number', description: `Seconds, default ${DEFAULT_TIMEOUT_SECONDS}` },
      unsandboxed: { type: 'boolean', description: 'Only if the sandbox blocked it' },
      reach: { type: 'string', description: "localhost:PORT of the user's own server" },
    },
    required: ['command'],
  },
  kind: 'exec',
  alwaysLoad: true,
  summary: ({ command }) => command,
  preview: ({ command }) => ({ type: 'command', command }),

  async execute({ command, timeout = 0, unsandboxed, reach }, context) {
    const seconds = Math.min(
      timeout > 0 ? timeout : DEFAULT_TIMEOUT_SECONDS,
      LONGEST_TIMEOUT_SECONDS,
    );
    const output = new CommandOutput(context);
    let outcome, collected;
    try {
      const onOutput = (raw: string) => output.add(raw);
      const options = { timeoutMs: seconds * 1000, unsandboxed, reach, onOutput };
      outcome = await context.processes.shell(command, options);
    } finally {
      collected = await output.finish();
    }

    const { exitCode, signal, timedOut, blocked, notice } = outcome;
    let ending = '';
    if (context.signal.aborted) ending = 'The user stopped it.';
    else if (timedOut)
      ending = `Stopped after ${seconds} s. Give a longer timeout if it needs one.`;
    else if (exitCode !== 0) ending = signal ? `Ended by ${signal}.` : `Exit status ${exitCode}.`;
    const wantsJob =
      timedOut || (!blocked && IN_BACKGROUND.test(command) && !SEES_TO_IT.test(command));
    const advice = wantsJob && JOB_ADVICE;
    const parts = [collected.trimEnd(), ending && `[${ending}]`, advice, notice, blocked];
    const text = parts.filter(Boolean).join('\n') || '(succeeded, with no output)';
    return { ...textResult(text), isError: ending !== '' };
  },
};

const bash: Plugin = (api) => api.registerTool(tool);

export default bash;
