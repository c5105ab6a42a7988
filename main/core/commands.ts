import type { SessionHandle } from './session-handle';
import type { Words } from './text/phrase';
import type { View } from './views';

export interface Completion {
  value: string;
  label?: Words;
  description?: Words;
}

export type Screen = 'setup' | 'usage' | 'memory' | 'search' | 'plugins' | 'share';

/** Something that only the client can do. */
export type ClientAction =
  | { type: 'new_session' }
  | { type: 'open_session'; sessionId: string }
  | { type: 'copy'; text: string }
  /** Puts text in the composer, which then offers its completions. */
  | { type: 'compose'; text: string }
  /** These two show a preview first. */
  | { type: 'undo'; path?: string }
  | { type: 'redo' }
  | { type: 'fork' }
  | { type: 'open'; screen: Screen }
  /** About the session on screen, except for `search`. `text` is what to look for. */
  | { type: 'history'; task: 'rename' | 'export' | 'delete' | 'search' | 'find'; text?: string }
  | { type: 'exit' };

export interface CommandResult {
  view?: View<Words>;
  action?: ClientAction;
  /** Sent to the model as the user's message, in place of a view or an action. */
  prompt?: string;
  /** The command has set the agent to work itself. */
  isWorking?: boolean;
}

export interface CommandContext {
  session: SessionHandle;
}

export interface CommandSpec {
  /** Without the slash. */
  name: string;
  description: Words;
  /** Shown after the name, such as `[level]`. */
  argumentHint?: string;
}

export interface Command extends CommandSpec {
  /** Candidates for the argument. The engine filters and ranks them by what has been typed. */
  complete?(typed: string, context: CommandContext): Completion[] | Promise<Completion[]>;
  /** What it throws is shown to the user. */
  run(
    argument: string,
    context: CommandContext,
  ): CommandResult | undefined | Promise<CommandResult | undefined>;
}

/** `/name argument`. A path such as `/usr/bin/env`, or a line with a space in front, is text. */
export function parseCommandLine(text: string): { name: string; argument: string } | undefined {
  const match = /^\/([\p{L}\p{N}_:-]+)(?:\s+([^]*))?$/u.exec(text);
  return match?.[1]
    ? { name: match[1].toLowerCase(), argument: match[2]?.trim() ?? '' }
    : undefined;
}
