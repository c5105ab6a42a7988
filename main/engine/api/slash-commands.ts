import type { Command, CommandResult, Screen } from '../../core/commands';
import type { Words } from '../../core/text/phrase';

export function saying(text: Words): CommandResult {
  return { view: { type: 'text', text } };
}

/** A command that only has the window open a screen. */
export function opening(screen: Screen, name: string, description: Words): Command {
  return { name, description, run: () => ({ action: { type: 'open', screen } }) };
}
