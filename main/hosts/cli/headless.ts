import { Console } from 'node:console';
import type { Client, CommandResult } from '../../contract';
import type { RunEnd } from '../../core/loop';
import { CoppiceError, joined, lines, msg, wordsOf, type Words } from '../../core/text/phrase';
import type { Launch } from '../launch';
import { say, startSpeaking } from '../speech';
import { Control } from './control';
import { EventTranslator } from './events';
import { exitStatusFor } from './exit-status';
import { readPipedInput } from './piped-input';
import { jsonReporter, textReporter, type Reporter } from './reporters';
import { onInterrupt } from './terminal-output';
import { withEngine } from './with-engine';

export interface HeadlessFlags {
  output?: 'text' | 'jsonl';
  control?: 'stdio';
  stdin?: boolean;
  worktree?: string;
}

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
    if (event.type === 'state' && event.changes.approvals)
      control.update(event.changes.approvals, cwd);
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

function commandText({ view, action }: CommandResult): Words {
  if (action?.type === 'copy') return action.text;
  if (action?.type === 'undo' || action?.type === 'redo')
    throw CoppiceError.usage`Without the window, use "coppice ${action.type}".`;
  if (action) throw CoppiceError.usage`That command needs the window, or an argument.`;
  if (view?.type === 'table') return lines(view.rows.map((cells) => joined(cells, '\t')));
  if (view?.type === 'shares') {
    const parts = view.parts.map(({ label, value }) => msg`${label}\t${value}`);
    return lines([view.title, ...parts, view.note].filter(Boolean));
  }
  return view?.type === 'text' ? view.text : '';
}
