// Slash commands, in an editor.
import type * as acp from '@agentclientprotocol/sdk';
import { parseCommandLine, type CommandResult } from '../../core/commands';
import { CoppiceError, wordsOf, type Words } from '../../core/text/phrase';
import { commandText } from '../cli/headless';
import { restoreIn } from '../cli/undo';
import { say } from '../speech';
import type { Link } from './editor';
import { fenced } from './tool-calls';

/** These do nothing but open a part of the window, or another session in it. */
const OF_THE_WINDOW = new Set(
  'clear copy delete exit export find fork plugins quit resume search setup share usage worktree'
    .split(' ')
    .map((name) => `/${name}`),
);

export async function commandsOf({ client, sessionId }: Link): Promise<acp.AvailableCommand[]> {
  const { items = [] } = (await client.call('session/complete', { sessionId, text: '/' })) ?? {};
  return items
    .filter(({ value }) => !OF_THE_WINDOW.has(value))
    .map(({ value, label = value, description = '' }) => {
      const hint = String(label).slice(value.length).trim();
      return { name: value.slice(1), description: say(description), input: hint ? { hint } : null };
    });
}

/** `/worktree` would have moved the conversation before it asked for the window. */
export function refuseWindowCommand(text: string): void {
  const line = parseCommandLine(text);
  if (line && OF_THE_WINDOW.has(`/${line.name}`))
    throw CoppiceError.usage`/${line.name} works only in Coppice's own window.`;
}

/** Does what the command leaves to its client, and returns the answer as Markdown. */
export async function answerTo(
  result: CommandResult,
  { client, sessionId }: Link,
): Promise<string> {
  const { action, view } = result;
  if (action?.type === 'undo' || action?.type === 'redo') {
    const said: string[] = [];
    const print = (words: Words) => void said.push(say(words));
    const printers = { printAnswer: print, printError: print, printProgress: print };
    const target = action.type === 'undo' ? action : { type: action.type };
    await restoreIn(client, { sessionId, target }, {}, printers).catch((error: unknown) =>
      print(wordsOf(error)),
    );
    return fenced(said.join('\n'));
  }
  if (action?.type === 'compose') {
    const offered = await client.call('session/complete', { sessionId, text: action.text });
    const choices = offered?.items.map(({ value }) => action.text.slice(0, offered.from) + value);
    if (choices?.length) return fenced(choices.join('\n'));
  }
  const text = say(commandText(result));
  return text && (view?.type === 'text' && !text.includes('\n') ? text : fenced(text));
}
