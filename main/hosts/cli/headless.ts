import { Console } from 'node:console';
import type { Client, CommandResult } from '../../contract';
import type { RunEnd } from '../../core/loop';
import { CoppiceError, joined, lines, msg, wordsOf, type Words } from '../../core/text/phrase';
import { LONGEST_MESSAGE } from '../../engine/api/define';
import type { Launch } from '../launch';
import { say, startSpeaking } from '../speech';
import { Control } from './control';
import { EventTranslator } from './events';
import { jsonReporter, textReporter, type Reporter } from './reporters';
import { exitStatusFor, withEngine } from './subcommands';
import { onInterrupt, printError } from './terminal-output';

export interface HeadlessFlags {
  output?: 'text' | 'jsonl';
  control?: 'stdio';
  stdin?: boolean;
  worktree?: string;
}

// A parent process may leave stdin open without meaning to write to it.
const STDIN_PATIENCE_MS = 5000;

/** Returns the exit status. */
export async function runHeadless(prompt: string, launch: Launch, flags: HeadlessFlags) {
  if (flags.control && flags.output !== 'jsonl')
    throw CoppiceError.usage`--control stdio needs --output jsonl.`;
  const piped = flags.control ? '' : await readPipedInput(flags.stdin === true);
  const text = [prompt, piped].filter((part) => part.trim()).join('\n\n');
  if (!text) throw CoppiceError.usage`Give -p a prompt, or pipe one in.`;

  // What a plugin prints must not get among the answer or the events.
  globalThis.console = new Console(process.stderr);
  const report = flags.output === 'jsonl' ? jsonReporter() : textReporter();
  // The engine closes first, so that nothing can follow the last event.
  const { cause, error, status } = await withEngine(async (engine) => {
    const client = engine.connectHost();
    const folder = await folderFor(client, launch, flags.worktree);
    const { sessionId, path } = await client.call('session/start', {
      ...launch,
      folder,
      unattended: true,
      piped: piped.trim() !== '',
    });
    report({ type: 'session', id: sessionId, path });
    return run(client, sessionId, text, flags, report).then(
      (end) => ({ ...end, status: end.cause === 'done' ? 0 : 1 }),
      (failure: unknown) => ({
        cause: 'error' as const,
        error: wordsOf(failure),
        status: exitStatusFor(failure),
      }),
    );
  });
  report({ type: 'agent_end', cause, error });
  return status;
}

async function folderFor(
  client: Client,
  { folder, trustProject }: Launch,
  worktree: string | undefined,
) {
  if (worktree === undefined) return folder;
  if (trustProject) await client.call('project/vouch', { folder });
  return (await (await import('./worktree')).enter(client, folder, worktree)).folder;
}

async function run(
  client: Client,
  sessionId: string,
  text: string,
  flags: HeadlessFlags,
  report: Reporter,
): Promise<RunEnd> {
  const control = new Control(client, sessionId, report, flags.control !== undefined);
  const translator = new EventTranslator();
  let cwd = '';
  let finish: (end: RunEnd) => void;
  const ended = new Promise<RunEnd>((resolve) => (finish = resolve));
  await client.subscribe('session', { sessionId }, (event) => {
    for (const translated of translator.translate(event)) report(translated);
    if (event.type === 'snapshot') cwd = event.state.cwd;
    if (event.type === 'state') control.update(event.changes, cwd);
    if (event.type === 'run_end') finish(event.end);
  });

  onInterrupt(() => void client.call('session/stop', { sessionId }));
  const sent = await client.call('session/send', { sessionId, text });
  if (sent.outcome === 'command') {
    // It may have been /language.
    await startSpeaking(process.env);
    report({
      type: 'reply',
      text: (flags.output === 'jsonl' ? String : say)(commandText(sent)),
    });
    return { cause: 'done' };
  }
  if (flags.control) void control.listen();
  return ended;
}

export function commandText({ view, action }: CommandResult): Words {
  if (action?.type === 'copy') return action.text;
  if (action?.type === 'undo' || action?.type === 'redo')
    throw CoppiceError.usage`Without the window, use "coppice ${action.type}".`;
  if (action) throw CoppiceError.usage`That command needs the window, or an argument.`;
  if (view?.type === 'table') return lines(view.rows.map((cells) => joined(cells, '\t')));
  if (view?.type === 'shares') {
    const parts = view.parts.map(({ label, value }) => msg`${label}\t${value}`);
    const rows = (view.rows ?? []).map((cells) => joined(cells, '\t'));
    return lines([view.title, ...parts, view.note, ...rows].filter(Boolean));
  }
  return view?.type === 'text' ? view.text : '';
}

/** What is piped in. Unless `wait` is set, a terminal or a silent pipe counts as nothing. */
function readPipedInput(wait: boolean): Promise<string> {
  const { stdin } = process;
  if (stdin.isTTY && !wait) return Promise.resolve('');
  return new Promise((resolve, reject) => {
    let text = '';
    const giveUp = () => {
      printError(msg`Nothing was piped in for 5 s, so stdin is ignored. --stdin waits for it.`);
      stdin.destroy();
      resolve('');
    };
    const timer = wait ? undefined : setTimeout(giveUp, STDIN_PATIENCE_MS);
    const finish = () => {
      clearTimeout(timer);
      resolve(text.replace(/^\ufeff/, ''));
    };
    stdin.setEncoding('utf8').on('end', finish).on('error', finish);
    stdin.on('data', (chunk: string) => {
      clearTimeout(timer);
      text += chunk;
      if (text.length <= LONGEST_MESSAGE) return;
      stdin.destroy();
      const remedy = msg`Save it to a file, and name the file in the prompt.`;
      reject(CoppiceError.usage`The piped input is over 4 million characters. ${remedy}`);
    });
  });
}
